/* One stream of frames through a network, a block at a time.
 *
 *     fill ws_pass_input(pass, input, i) for each i < count;
 *     ws_pass_run(pass, count);
 *     read ws_pass_output(pass, output, i), which belongs to the frame that came in
 *         ws_pass_delay(pass) frames before input i.
 *
 * After the last frame, ws_pass_drain brings out the rest. The results equal PyTorch's with zero
 * padding, to within rounding, and do not depend on how the frames are cut into blocks. */
#ifndef WS_NN_PASS_H
#define WS_NN_PASS_H

#include "nn/network.h"

enum {
    WS_PASS_BLOCK = 32
}; /* the most frames in one call */

typedef struct ws_pass ws_pass;

/* Runs only the layers that `outputs` depend on. The network must outlast the pass. */
int ws_pass_new(const ws_network *network, const size_t *outputs, size_t output_count,
                ws_pass **pass, ws_error *error);
void ws_pass_free(ws_pass *pass);
/* Starts a new stream. */
void ws_pass_reset(ws_pass *pass);

/* How many later and earlier input frames an output depends on. */
size_t ws_pass_delay(const ws_pass *pass);
size_t ws_pass_memory(const ws_pass *pass);

uint8_t *ws_pass_input(ws_pass *pass, size_t layer, size_t frame);
void ws_pass_run(ws_pass *pass, size_t frame_count);
void ws_pass_drain(ws_pass *pass, size_t frame_count);
/* Lasts until the next run. */
const float *ws_pass_output(const ws_pass *pass, size_t layer, size_t frame);

#endif
