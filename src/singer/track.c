#include "singer/track.h"

#include <libavutil/intreadwrite.h>
#include <math.h>

constexpr int QUALITIES_AT = 4;
constexpr int VALUES_AT = QUALITIES_AT + WS_QUALITY_COUNT;
constexpr int VOICE_SIZE = VALUES_AT + WS_EMBEDDING_SIZE;
constexpr int SEGMENT_SIZE = 9;

static uint32_t frames_in(double seconds) {
    return (uint32_t)lround(seconds / WS_VOICE_HOP_S);
}

[[nodiscard]] static int encode_voice(const ws_scorer *scorer, const ws_embedding *sum,
                                      ws_bytes *bytes, ws_error *error) {
    const ws_profile profile = ws_profile_of(scorer, sum);
    const ws_embedding *voice = &profile.centred;
    unsigned char packed[VOICE_SIZE];
    AV_WL32(packed, frames_in(voice->voice_s));
    for (ws_quality i = 0; i < WS_QUALITY_COUNT; i++) {
        packed[QUALITIES_AT + i] =
            (unsigned char)lroundf(UINT8_MAX * ws_embedding_quality(voice, i));
    }
    const float peak = scorer->dsp->peak(voice->values, WS_EMBEDDING_SIZE);
    for (size_t i = 0; i < WS_EMBEDDING_SIZE; i++) {
        packed[VALUES_AT + i] =
            (unsigned char)(peak > 0 ? lrintf(INT8_MAX * voice->values[i] / peak) : 0);
    }
    return ws_array_append(bytes, packed, sizeof packed, error);
}

int ws_track_encode(const ws_scorer *scorer, const ws_voice_cell *cells, size_t cell_count,
                    ws_bytes *voices, ws_bytes *segments, ws_error *error) {
    WS_SCOPED(ws_voices_free) ws_voices found = {};
    WS_FREED ws_segments stretches = {};
    WS_TRY(ws_voices_find(scorer, cells, cell_count, WS_TRACK_MAX_VOICES, &found, error));
    WS_TRY(ws_segments_find(cells, found.labels.items, cell_count, &stretches, error));
    for (size_t v = 0; v < found.count; v++) {
        WS_TRY(encode_voice(scorer, &found.sums[v], voices, error));
    }
    for (size_t i = 0; i < stretches.count; i++) {
        unsigned char packed[SEGMENT_SIZE];
        AV_WL32(packed, frames_in(stretches.items[i].start_s));
        AV_WL32(packed + 4, frames_in(stretches.items[i].end_s));
        packed[8] = (unsigned char)stretches.items[i].label;
        WS_TRY(ws_array_append(segments, packed, sizeof packed, error));
    }
    return 0;
}

bool ws_track_decode_voices(const ws_scorer *scorer, const void *bytes, size_t size,
                            ws_track_voices *voices) {
    voices->count = size / VOICE_SIZE;
    if (size % VOICE_SIZE || !size || voices->count > WS_TRACK_MAX_VOICES) {
        return false;
    }
    for (size_t v = 0; v < voices->count; v++) {
        const int8_t *packed = (const int8_t *)bytes + v * VOICE_SIZE;
        ws_embedding *voice = &voices->items[v].centred;
        voice->voice_s = (float)(WS_MAX(AV_RL32(packed), 1) * WS_VOICE_HOP_S);
        for (size_t i = 0; i < WS_QUALITY_COUNT; i++) {
            voice->quality_s[i] =
                voice->voice_s * (float)(uint8_t)packed[QUALITIES_AT + i] / UINT8_MAX;
        }
        for (size_t i = 0; i < WS_EMBEDDING_SIZE; i++) {
            voice->values[i] = packed[VALUES_AT + i];
        }
        const float gain = 1 / sqrtf(fmaxf(ws_cosine(scorer, voice, voice), 1));
        for (size_t i = 0; i < WS_EMBEDDING_SIZE; i++) {
            voice->values[i] *= gain;
        }
    }
    return true;
}

int ws_track_decode_segments(const void *bytes, size_t size, uint64_t wanted, ws_segments *segments,
                             ws_error *error) {
    bool follows_wanted = false;
    for (size_t at = 0; at + SEGMENT_SIZE <= size; at += SEGMENT_SIZE) {
        const unsigned char *packed = (const unsigned char *)bytes + at;
        const ws_segment segment = {AV_RL32(packed) * WS_VOICE_HOP_S,
                                    AV_RL32(packed + 4) * WS_VOICE_HOP_S, packed[8]};
        const bool is_wanted = segment.label < WS_TRACK_MAX_VOICES && wanted >> segment.label & 1;
        if (is_wanted && follows_wanted &&
            segment.start_s - segments->items[segments->count - 1].end_s <= WS_LONGEST_BREATH_S) {
            segments->items[segments->count - 1].end_s = segment.end_s;
        } else if (is_wanted) {
            WS_TRY(ws_array_push(segments, segment, error));
        }
        follows_wanted = is_wanted;
    }
    return 0;
}

ws_profile ws_track_pool(const ws_track_voices *voices, uint64_t bits) {
    ws_embedding pool = {};
    for (size_t v = 0; v < voices->count; v++) {
        const ws_embedding *voice = &voices->items[v].centred;
        if (bits >> v & 1) {
            ws_embedding_add_weighted(&pool, voice, voice->voice_s);
        }
    }
    return ws_profile_of_pool(&pool);
}

ws_profile ws_track_act(const ws_track_voices *voices) {
    return ws_track_pool(voices, UINT64_MAX);
}

double ws_track_evidence(const ws_scorer *scorer, const ws_track_voices *voices,
                         const ws_profile *singer, uint64_t *matching) {
    double best = -INFINITY;
    uint64_t possible = 0;

    for (size_t v = 0; v < voices->count; v++) {
        const double score = ws_evidence(scorer, singer, &voices->items[v]);
        possible |= (uint64_t)(score > 0) << v;
        *matching = score > best ? (uint64_t)1 << v : *matching;
        best = fmax(best, score);
    }
    if (possible & (possible - 1)) {
        const ws_profile pool = ws_track_pool(voices, possible);
        const double score = ws_evidence(scorer, singer, &pool);
        *matching = score > best ? possible : *matching;
        best = fmax(best, score);
    }
    if (voices->count == 1) {
        return best;
    }
    /* The voices are as likely to be one singer's verses and choruses. */
    const ws_profile act = ws_track_act(voices);
    return log((exp(best) + exp(ws_evidence(scorer, singer, &act))) / 2);
}

ws_profile ws_track_lead(const ws_scorer *scorer, const ws_track_voices *voices) {
    uint64_t same = 1;
    for (size_t v = 1; v < voices->count; v++) {
        const double evidence = ws_evidence(scorer, &voices->items[0], &voices->items[v]);
        same |= (uint64_t)(evidence > WS_USUAL_STRANGER_EVIDENCE) << v;
    }
    return ws_track_pool(voices, same);
}

int ws_cells_lead(const ws_scorer *scorer, const ws_voice_cell *cells, size_t cell_count,
                  ws_profile *lead, ws_error *error) {
    WS_SCOPED(ws_voices_free) ws_voices found = {};
    WS_TRY(ws_voices_find(scorer, cells, cell_count, WS_TRACK_MAX_VOICES, &found, error));
    ws_track_voices voices = {.count = found.count};
    for (size_t v = 0; v < found.count; v++) {
        voices.items[v] = ws_profile_of(scorer, &found.sums[v]);
    }
    *lead = ws_track_lead(scorer, &voices);
    return 0;
}
