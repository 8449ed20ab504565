/* A recording as the embedding network hears it: a vector for each half second that has voice.
 * The vectors add, so the embedding of any stretch is the direction of its cells' sum. */
#ifndef WS_SINGER_VOICEPRINT_H
#define WS_SINGER_VOICEPRINT_H

#include "base/array.h"
#include "nn/network.h"
#include "singer/embedding.h"
#include "voice/frame.h"

/* Three hours of voice. A print that reaches this joins its cells into ones twice as long. */
constexpr int WS_MOST_CELLS = 22000;

typedef struct {
    ws_embedding embedding;
    uint32_t first_frame, end_frame;
} ws_voice_cell;

static inline double ws_cell_start_s(const ws_voice_cell *cell) {
    return cell->first_frame * WS_VOICE_HOP_S;
}

/* The centre of its last frame, which is never past the end of the sound. */
static inline double ws_cell_end_s(const ws_voice_cell *cell) {
    return (cell->end_frame - 1) * WS_VOICE_HOP_S;
}

/* A zeroed one is empty; ws_array_free releases it. */
typedef WS_ARRAY(ws_voice_cell) ws_voiceprint;

ws_embedding ws_cells_sum(const ws_voice_cell *cells, size_t count);

typedef struct ws_embedder ws_embedder;

typedef struct {
    ws_network *encoder;
    ws_network *embedding; /* which reads the encoder's traits, beside each frame's timbre */
} ws_embedder_networks;

/* Checks that they are of those kinds. */
[[nodiscard]] int ws_embedder_check(const ws_embedder_networks *networks, ws_error *error);

/* Appends to `print` as frames come. */
[[nodiscard]] int ws_embedder_new(const ws_embedder_networks *networks, ws_voiceprint *print,
                                  ws_embedder **embedder, ws_error *error);
void ws_embedder_free(ws_embedder *embedder);
/* Takes every frame, the voiced ones with their masks. */
[[nodiscard]] int ws_embedder_take(ws_embedder *embedder, const ws_voice_frame *frame,
                                   ws_error *error);
/* Completes the print, and starts afresh. */
[[nodiscard]] int ws_embedder_finish(ws_embedder *embedder, ws_error *error);

#endif
