/* A recording as the embedding network hears it: a vector for each half second that has voice.
 * The vectors add, so the embedding of any stretch is the direction of its cells' sum. */
#ifndef WS_SINGER_VOICEPRINT_H
#define WS_SINGER_VOICEPRINT_H

#include "base/array.h"
#include "nn/network.h"
#include "voice/frame.h"

constexpr int WS_EMBEDDING_SIZE = 512;
/* Three hours of voice. A print that reaches this joins its cells into ones twice as long. */
constexpr int WS_MOST_CELLS = 22000;

/* A sum of the network's vectors, and how much voice went into it. */
typedef struct {
    float values[WS_EMBEDDING_SIZE];
    float voice_s;
    float clear_s; /* the same time, weighted by the voice's share of the sound */
} ws_embedding;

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

void ws_embedding_add(ws_embedding *sum, const ws_embedding *part);
/* Scales the part's amount of voice too. */
void ws_embedding_add_scaled(ws_embedding *sum, const ws_embedding *part, float gain);
/* From 0 for a voice that its band drowns, to 1 for a voice alone. */
double ws_embedding_clarity(const ws_embedding *embedding);
/* The same direction at this length, or zeros. */
ws_embedding ws_embedding_resized(const ws_embedding *embedding, float length);
ws_embedding ws_embedding_unit(const ws_embedding *embedding);
ws_embedding ws_cells_sum(const ws_voice_cell *cells, size_t count);
/* Adds a recording to a singer's sum. A long recording counts for more, but not in proportion. */
void ws_singer_add(ws_embedding *singer, const ws_embedding *recording);

typedef struct ws_embedder ws_embedder;

/* Checks that a network is an embedding network. */
[[nodiscard]] int ws_embedder_check(const ws_network *network, ws_error *error);

/* Appends to `print` as frames come. */
[[nodiscard]] int ws_embedder_new(const ws_network *network, ws_voiceprint *print,
                                  ws_embedder **embedder, ws_error *error);
void ws_embedder_free(ws_embedder *embedder);
/* Takes every frame, the voiced ones with their masks. */
[[nodiscard]] int ws_embedder_take(ws_embedder *embedder, const ws_voice_frame *frame,
                                   ws_error *error);
/* Completes the print, and starts afresh. */
[[nodiscard]] int ws_embedder_finish(ws_embedder *embedder, ws_error *error);

#endif
