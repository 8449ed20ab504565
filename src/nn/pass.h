/* One stream of frames through a network, a block at a time.
 *
 * Frames are numbered from the start of the stream. Fill ws_pass_input for each in turn, and call
 * ws_pass_run when ws_pass_is_full or sooner. It returns the frames whose ws_pass_output is ready,
 * which lag behind the input. After the last run, ws_pass_drain brings out the rest. The results
 * equal PyTorch's with zero padding, to within rounding, and do not depend on how the frames are
 * cut into blocks. */
#ifndef WS_NN_PASS_H
#define WS_NN_PASS_H

#include "nn/network.h"

constexpr int WS_PASS_BLOCK = 32; /* the most frames in one call */

typedef struct ws_pass ws_pass;

typedef struct {
    size_t first, end;
} ws_pass_span;

/* Runs only the layers that `outputs` depend on. The network must outlast the pass. */
[[nodiscard]] int ws_pass_new(const ws_network *network, const size_t *outputs, size_t output_count,
                              ws_pass **pass, ws_error *error);
void ws_pass_free(ws_pass *pass);
/* Starts a new stream. */
void ws_pass_reset(ws_pass *pass);

/* Says that no output before frame `first` will be read, until the next reset. */
void ws_pass_skip(ws_pass *pass, size_t first);

/* How many later and earlier input frames an output depends on. */
size_t ws_pass_delay(const ws_pass *pass);
size_t ws_pass_memory(const ws_pass *pass);

uint8_t *ws_pass_input(ws_pass *pass, size_t layer, size_t frame);
/* `end` is the number of frames that have been filled since the start. */
bool ws_pass_is_full(const ws_pass *pass, size_t end);
ws_pass_span ws_pass_run(ws_pass *pass, size_t end);
/* False once every frame has come out. */
bool ws_pass_drain(ws_pass *pass, ws_pass_span *ready);
/* Floats or bytes, as the layer has them, until the next frame is filled or the next run. Work that
 * only this output needs is left until now where it can be, so a frame that is not asked for costs
 * less. */
const void *ws_pass_output(ws_pass *pass, size_t layer, size_t frame);

#endif
