#include "singer/loudness.h"

#include "base/array.h"

#include <math.h>

/* Under the noise of 24-bit audio: digital silence, and what a separation has taken out. */
constexpr float SILENCE_DB = -150;
constexpr float BIN_WIDTH_DB = 0.25F;
/* The loud level is the one that this share of the frames exceeds, so a click does not set it. */
constexpr double LOUD_SHARE = 0.05;
constexpr float RANGE_DB = 30;

void ws_loudness_add(ws_loudness *loudness, float level_db) {
    if (level_db >= SILENCE_DB) {
        const float bin = (level_db - SILENCE_DB) / BIN_WIDTH_DB;
        loudness->counts[(size_t)WS_MIN(bin, WS_LOUDNESS_BIN_COUNT - 1)]++;
        loudness->total_count++;
    }
}

static size_t lowest_voiced_bin(const ws_loudness *loudness) {
    size_t bin = WS_LOUDNESS_BIN_COUNT;
    for (size_t louder = 0; bin && (double)louder <= LOUD_SHARE * (double)loudness->total_count;) {
        louder += loudness->counts[--bin];
    }
    const size_t range = (size_t)(RANGE_DB / BIN_WIDTH_DB);
    return bin > range ? bin - range : 0;
}

float ws_loudness_limit_db(const ws_loudness *loudness) {
    return SILENCE_DB + (float)lowest_voiced_bin(loudness) * BIN_WIDTH_DB;
}

size_t ws_loudness_voiced_count(const ws_loudness *loudness) {
    size_t count = 0;
    for (size_t bin = lowest_voiced_bin(loudness); bin < WS_LOUDNESS_BIN_COUNT; bin++) {
        count += loudness->counts[bin];
    }
    return count;
}

double ws_voice_seconds(double heard_s, double loud_s) {
    const double least_s = 0.3;
    return loud_s < least_s ? 0 : (isnan(heard_s) ? loud_s : heard_s);
}
