/* Each range's feature is the root of its variance, in semitones: one octave error would otherwise
 * outweigh all else. It is NaN for a range with no notes, and for singing that does not follow the
 * tune; the SVM takes that as the enrolment's mean. */
#include "classifiers/svm_error.h"

#include "base/scope.h"
#include "classifiers/mfcc_front_end.h"
#include "classifiers/svm.h"
#include "grading/performance.h"
#include "hum/index.h"
#include "score/sheet.h"

#include <math.h>

/* The sound is heard twice, so it is held in memory, and only its start is. */
constexpr int BLOCK_SIZE = WS_SAMPLE_RATE;
constexpr int MOST_SAMPLES = 600 * WS_SAMPLE_RATE;

typedef struct {
    ws_transcriber transcriber;
    ws_tune_index index;
    WS_ARRAY(ws_notes) tunes; /* in the order of the index */
    bool requires_tune;
} error_state;

[[nodiscard]] static int load(ws_feature_extractor *extractor, ws_models *models, ws_error *error) {
    error_state *own = extractor->state = calloc(1, sizeof *own);
    return own ? ws_models_transcriber(models, &own->transcriber, error) : ws_fail_memory(error);
}

static void unload(void *state) {
    error_state *own = state;
    ws_tune_index_free(&own->index);
    for (size_t i = 0; i < own->tunes.count; i++) {
        free(own->tunes.items[i].items);
    }
    free(own->tunes.items);
    free(own);
}

int ws_svm_error_add_tune(const ws_feature_extractor *extractor, const char *name,
                          const ws_notes *notes, ws_error *error) {
    error_state *own = extractor->state;
    WS_TRY(ws_array_append(&own->tunes, nullptr, 1, error));
    ws_notes *copy = &own->tunes.items[own->tunes.count - 1];
    WS_TRY(ws_array_append(copy, notes->items, notes->count, error));
    /* A tune from a recording has fractional pitches, and the error model takes written ones. */
    for (size_t i = 0; i < copy->count; i++) {
        copy->items[i].midi = roundf(copy->items[i].midi);
    }
    return ws_tune_index_add(&own->index, name, notes, error);
}

int ws_svm_error_prepare_tunes(const ws_feature_extractor *extractor, ws_error *error) {
    error_state *own = extractor->state;
    return own->tunes.count ? ws_tune_index_prepare(&own->index, WS_MATCHER_CONTOUR, error) : 0;
}

void ws_svm_error_require_tune(const ws_feature_extractor *extractor) {
    ((error_state *)extractor->state)->requires_tune = true;
}

static float *errors_of(const ws_features *features) {
    return features->values.items + features->width - WS_RANGE_COUNT;
}

void ws_svm_error_set_errors(ws_features *features, const ws_error_model *model) {
    if (ws_error_model_tally(model, WS_LOWEST_NOTE, WS_HIGHEST_NOTE).count > 0) {
        double variances[WS_RANGE_COUNT];
        ws_error_model_ranges(model, variances);
        for (int i = 0; i < WS_RANGE_COUNT; i++) {
            errors_of(features)[i] = (float)sqrt(variances[i]);
        }
    }
}

[[nodiscard]] static int judge_by_best_tune(const error_state *own, ws_performance *performance,
                                            ws_error *error) {
    const ws_hum hum = {&performance->heard.pitch, &performance->heard.notes, nullptr};
    WS_FREED ws_tune_matches matches = {};
    WS_TRY(ws_tune_index_search(&own->index, &hum, 1, &matches, nullptr, error));
    if (!matches.count) {
        return 0;
    }
    ws_score_line line = {.notes = own->tunes.items[matches.items[0].tune]};
    return ws_performance_judge(performance, &(ws_sheet){.lines = {&line, 1, 0}}, &(ws_marking){},
                                error);
}

[[nodiscard]] static int judge(const error_state *own, const ws_input *sound,
                               ws_performance *performance, ws_features *features,
                               ws_error *error) {
    WS_SCOPED(ws_sheet_free) ws_sheet sheet = {};
    if (sound->score) {
        WS_TRY(ws_sheet_read_written(&own->transcriber, &(ws_input){.name = sound->score}, nullptr,
                                     &sheet, error));
    } else if (!own->tunes.count) {
        return !own->requires_tune ? 0
                                   : ws_fail(error, WHOSINGS_ERROR_INPUT,
                                             "svm-error needs the tune of %s: give --score, or add "
                                             "tunes with `whosings tunes add`",
                                             sound->name);
    }
    WS_TRY(ws_transcribe(&own->transcriber, sound, &performance->heard, error));
    WS_TRY(sound->score ? ws_performance_judge(performance, &sheet, &(ws_marking){}, error)
                        : judge_by_best_tune(own, performance, error));
    if (ws_performance_follows_score(performance)) {
        ws_error_model model = {};
        ws_error_model_add(&model, &performance->intonation);
        ws_svm_error_set_errors(features, &model);
    }
    return 0;
}

/* Makes the one row, with its errors unknown. */
[[nodiscard]] static int summarise(const ws_feature_extractor *extractor, const ws_input *sound,
                                   ws_features *features, ws_error *error) {
    const ws_feature_extractor plain = {extractor->separator, &ws_mfcc_front_end,
                                        .coefficient_count = WS_REPORT_MFCC_COUNT};
    WS_TRY(ws_extract_features(&plain, sound, features, nullptr, error));
    if (!features->row_count) {
        return 0;
    }
    float vector[WS_MAX_SUMMARY_WIDTH];
    size_t width = ws_summarise(features, WS_DEFAULT_FEATURE_SET, WS_REPORT_MFCC_COUNT, vector);
    for (int i = 0; i < WS_RANGE_COUNT; i++) {
        vector[width++] = NAN;
    }
    ws_array_free(&features->values);
    features->width = width;
    features->row_count = 1;
    return ws_array_append(&features->values, vector, width, error);
}

[[nodiscard]] static int read_start(ws_reader *reader, ws_floats *samples, ws_error *error) {
    for (size_t count = BLOCK_SIZE; count == BLOCK_SIZE;) {
        WS_TRY(ws_array_reserve(samples, BLOCK_SIZE, error));
        WS_TRY(ws_reader_read(reader, samples->items + samples->count, BLOCK_SIZE, &count, error));
        samples->count = WS_MIN(samples->count + count, MOST_SAMPLES);
    }
    return 0;
}

[[nodiscard]] static int describe(const ws_feature_extractor *extractor, ws_reader *reader,
                                  ws_features *features, ws_error *error) {
    WS_FREED ws_floats samples = {};
    WS_SCOPED(ws_performance_free) ws_performance performance = {};
    WS_TRY(read_start(reader, &samples, error));
    const ws_reader_info *info = ws_reader_about(reader);
    ws_input sound = ws_input_from_samples(info->name, samples.items, samples.count);
    sound.score = info->score;
    WS_TRY(summarise(extractor, &sound, features, error));
    return features->row_count ? judge(extractor->state, &sound, &performance, features, error) : 0;
}

[[nodiscard]] static int fit(const ws_training_set *set, void **model, ws_error *error) {
    for (size_t i = 0; i < set->example_count * WS_RANGE_COUNT; i++) {
        if (!isnan(errors_of(set->examples[i / WS_RANGE_COUNT].features)[i % WS_RANGE_COUNT])) {
            return ws_method_svm_of_rows.fit(set, model, error);
        }
    }
    return ws_fail(error, WHOSINGS_ERROR_MODEL,
                   "no enrolled recording follows a known tune, so there are no errors to learn: "
                   "give scores, or add their tunes with `whosings tunes add`");
}

static const ws_front_end FRONT_END = {.load = load, .unload = unload, .describe = describe};

const ws_method ws_method_svm_error = {.name = "svm-error",
                                       .front_end = &FRONT_END,
                                       .fit = fit,
                                       .score = ws_svm_score,
                                       .free = ws_svm_free};
