#include "classifiers/mfcc_front_end.h"

#include "dsp/mfcc.h"
#include "singer/loudness.h"

#include <string.h>

typedef struct {
    ws_mfcc *mfcc;
    ws_floats *rows;
} analysis;

[[nodiscard]] static int take_voice(void *context, const float *, const float *voice, size_t count,
                                    ws_error *error) {
    const analysis *state = context;
    return ws_mfcc_push(state->mfcc, voice, count, state->rows, error);
}

/* Drops, in place, the quiet rows and every row's zeroth coefficient. */
static void keep_voiced(ws_features *features, double heard_s) {
    const size_t width = features->width;
    float *values = features->values.items;
    ws_loudness loudness = {};
    for (size_t i = 0; i < features->values.count; i += width + 1) {
        ws_loudness_add(&loudness, ws_mfcc_level_db(values + i));
    }
    const float limit_db = ws_loudness_limit_db(&loudness);
    size_t kept = 0;
    for (size_t i = 0; i < features->values.count; i += width + 1) {
        if (ws_mfcc_level_db(values + i) >= limit_db) {
            memmove(values + kept++ * width, values + i + 1, width * sizeof *values);
        }
    }
    const double loud_s = (double)kept * WS_MFCC_HOP_SIZE / WS_SAMPLE_RATE;
    features->voice_s = ws_voice_seconds(heard_s, loud_s);
    features->row_count = features->voice_s > 0 ? kept : 0;
    features->values.count = features->row_count * width;
}

[[nodiscard]] static int describe(const ws_feature_extractor *extractor, ws_reader *reader,
                                  ws_features *features, ws_error *error) {
    features->width = extractor->coefficient_count;
    analysis state = {.rows = &features->values};
    WS_TRY(ws_mfcc_new(features->width + 1, &state.mfcc, error));
    double heard_s = 0;
    const int status = ws_separate_sung(&extractor->separator, reader,
                                        (ws_stem_sink){take_voice, &state}, &heard_s, error);
    ws_mfcc_free(state.mfcc);
    keep_voiced(features, heard_s);
    return status;
}

const ws_front_end ws_mfcc_front_end = {.describe = describe};
