#include "singer/embedding.h"

#include <math.h>
#include <stdcountof.h>

static void add(ws_embedding *sum, const ws_embedding *part, float weight, float gain) {
    for (size_t i = 0; i < WS_EMBEDDING_SIZE; i++) {
        sum->values[i] += weight * part->values[i];
    }
    sum->voice_s += gain * part->voice_s;
    for (size_t i = 0; i < WS_QUALITY_COUNT; i++) {
        sum->quality_s[i] += gain * part->quality_s[i];
    }
}

void ws_embedding_add_scaled(ws_embedding *sum, const ws_embedding *part, float gain) {
    add(sum, part, gain, gain);
}

void ws_embedding_add_weighted(ws_embedding *sum, const ws_embedding *part, float weight) {
    add(sum, part, weight, 1);
}

void ws_embedding_add(ws_embedding *sum, const ws_embedding *part) {
    ws_embedding_add_scaled(sum, part, 1);
}

/* Summed in lanes, which the compiler may not do unasked. */
static float energy_of(const float *values) {
    float lanes[16] = {};
    for (size_t i = 0; i < WS_EMBEDDING_SIZE; i += countof(lanes)) {
        for (size_t lane = 0; lane < countof(lanes); lane++) {
            lanes[lane] += values[i + lane] * values[i + lane];
        }
    }
    float energy = 0;
    for (size_t lane = 0; lane < countof(lanes); lane++) {
        energy += lanes[lane];
    }
    return energy;
}

ws_embedding ws_embedding_resized(const ws_embedding *embedding, float length) {
    const float energy = energy_of(embedding->values);
    const float gain = energy > 0 ? length / sqrtf(energy) : 0;
    ws_embedding resized = *embedding;
    for (size_t i = 0; i < WS_EMBEDDING_SIZE; i++) {
        resized.values[i] *= gain;
    }
    return resized;
}

ws_embedding ws_embedding_unit(const ws_embedding *embedding) {
    return ws_embedding_resized(embedding, 1);
}

void ws_singer_add(ws_embedding *singer, const ws_embedding *recording) {
    /* Past this much voice, more of one recording says little more about its singer. */
    constexpr float AMPLE_RECORDING_S = 20;
    const float weight = recording->voice_s / (recording->voice_s + AMPLE_RECORDING_S);
    const ws_embedding part = ws_embedding_resized(recording, weight);
    ws_embedding_add(singer, &part);
}

bool ws_embedding_is_sound(const ws_embedding *embedding) {
    constexpr float LIMIT = 1e9F;
    bool is_sound = embedding->voice_s >= 0 && embedding->voice_s < LIMIT &&
                    energy_of(embedding->values) < LIMIT * LIMIT;
    for (size_t i = 0; i < WS_QUALITY_COUNT; i++) {
        is_sound &= fabsf(embedding->quality_s[i]) < LIMIT;
    }
    return is_sound;
}
