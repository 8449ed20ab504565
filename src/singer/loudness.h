/* Tells the frames of a voice from the pauses between them, by level. The limit follows the
 * recording's own loud frames, so its volume does not matter. */
#ifndef WS_SINGER_LOUDNESS_H
#define WS_SINGER_LOUDNESS_H

#include <stddef.h>

constexpr int WS_LOUDNESS_BIN_COUNT = 2048;

/* How much voice a recording has, or 0, given what ws_separate_sung heard and the length of its
 * loud frames. */
double ws_voice_seconds(double heard_s, double loud_s);

/* A histogram of frame levels. Starts zeroed. */
typedef struct {
    unsigned counts[WS_LOUDNESS_BIN_COUNT];
    size_t total_count;
} ws_loudness;

void ws_loudness_add(ws_loudness *loudness, float level_db);
/* Frames at or above this level are voiced. */
float ws_loudness_limit_db(const ws_loudness *loudness);
size_t ws_loudness_voiced_count(const ws_loudness *loudness);

#endif
