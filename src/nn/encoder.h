/* A transformer in the form of the start of Whisper's encoder (Radford et al., 2022): two
 * convolutions, one block, and the attention of a second. A frame's traits are what the two
 * attentions gather, which tells more of the singer than the blocks' outputs do.
 * training/transformer.py defines it. */
#ifndef WS_NN_ENCODER_H
#define WS_NN_ENCODER_H

#include "kernels/transformer_kernels.h"
#include "nn/network.h"

constexpr size_t WS_ENCODER_BANDS = 80;
constexpr size_t WS_ENCODER_TRAITS = 1024;
constexpr size_t WS_ENCODER_WINDOW = WS_ATTENTION_FRAMES;

/* Two spectra, 10 ms apart: the natural logs of the bands' powers, at any level. */
typedef struct {
    float bands[2][WS_ENCODER_BANDS];
} ws_encoder_frame;

typedef struct ws_encoder ws_encoder;

/* Checks that a network is an encoder. */
[[nodiscard]] int ws_encoder_check(const ws_network *network, ws_error *error);
/* The network must outlast it. */
[[nodiscard]] int ws_encoder_new(const ws_network *network, ws_encoder **encoder, ws_error *error);
void ws_encoder_free(ws_encoder *encoder);

/* With this many frames waiting, the next window is whole, however many follow. */
constexpr size_t WS_ENCODER_BACKLOG = WS_ENCODER_WINDOW * 3 / 2;

/* How many of the frames that are left go in the next window, so that the last is not short. */
static inline size_t ws_encoder_next_window(size_t left) {
    if (left >= WS_ENCODER_BACKLOG) {
        return WS_ENCODER_WINDOW;
    }
    return left / 2 * 2 > WS_ENCODER_WINDOW ? left / 4 * 2 : left / 2 * 2;
}

/* Takes an even count of frames, from 2 to WS_ENCODER_WINDOW. Returns WS_ENCODER_TRAITS values for
 * each two, of at most WS_VALUE_LIMIT, which last until the next call. */
const uint8_t *ws_encoder_run(ws_encoder *encoder, const ws_encoder_frame *frames, size_t count);

#endif
