#include "eval/svm_experiments.h"

#include "base/random.h"

#include <math.h>

/* The work of one set grows with the square of its size. */
constexpr int MOST_SETS = 100;
constexpr int LEAST_SETS = 5;
constexpr int SETS_TIMES_SQUARED_SIZE = 2500;

[[nodiscard]] static int measure(ws_singer_trial trial, double *share, ws_error *error) {
    const int status = ws_singer_trial_run(&trial, error);
    *share = status ? NAN : ws_tally_accuracy(&trial.clips).share;
    ws_singer_trial_free(&trial);
    return status == WHOSINGS_ERROR_MODEL ? 0 : status;
}

int ws_accuracy_with_features(const ws_singer_trial *setup, ws_feature_set set,
                              size_t coefficient_count, double *share, ws_error *error) {
    const size_t count = setup->folds->clips.count;
    ws_features *rows = calloc(2 * count, sizeof *rows);
    float *vectors = calloc(2 * count, WS_MAX_SUMMARY_WIDTH * sizeof *vectors);
    int status = rows && vectors ? 0 : ws_fail_memory(error);
    for (size_t i = 0; i < 2 * count && !status; i++) {
        const ws_features *mfccs =
            i < count ? &setup->enrolled_features[i] : &setup->tested_features[i - count];
        if (mfccs->row_count) {
            rows[i].values.items = vectors + i * WS_MAX_SUMMARY_WIDTH;
            rows[i].width = ws_summarise(mfccs, set, coefficient_count, rows[i].values.items);
            rows[i].row_count = 1;
        }
    }
    if (!status) {
        ws_singer_trial trial = *setup;
        trial.method = &ws_method_svm_of_rows;
        trial.enrolled_features = rows;
        trial.tested_features = rows + count;
        status = measure(trial, share, error);
    }
    free(rows);
    free(vectors);
    return status;
}

size_t ws_trial_singer_count(const ws_singer_trial *setup) {
    const ws_clip *clips = setup->folds->clips.items;
    size_t count = 1;
    for (size_t i = 1; i < setup->folds->clips.count; i++) {
        count += clips[i].singer != clips[i - 1].singer;
    }
    return count;
}

/* Clips come in order of singer, so one pass can draw the singers (Knuth's selection sampling). */
static void draw_singers(const ws_singer_trial *setup, size_t wanted, ws_random *random,
                         bool *is_left_out) {
    const ws_folds *folds = setup->folds;
    size_t remaining = ws_trial_singer_count(setup);
    bool is_drawn = false;
    for (size_t i = 0; i < folds->clips.count; i++) {
        const size_t singer = folds->clips.items[i].singer;
        if (!i || singer != folds->clips.items[i - 1].singer) {
            is_drawn = ws_random_below(random, remaining--) < wanted;
            wanted -= is_drawn;
        }
        is_left_out[i] = !is_drawn || setup->is_unreadable[i];
    }
}

int ws_accuracy_among_singers(const ws_singer_trial *setup, size_t singer_count, double *share,
                              ws_error *error) {
    if (singer_count >= ws_trial_singer_count(setup)) {
        return measure(*setup, share, error);
    }
    bool *is_left_out = calloc(setup->folds->clips.count, sizeof *is_left_out);
    ws_singer_trial trial = *setup;
    trial.is_unreadable = is_left_out;
    ws_random random = {singer_count};
    const size_t affordable = SETS_TIMES_SQUARED_SIZE / WS_MAX(singer_count * singer_count, 1);
    double sum = 0;
    double measured_count = 0;
    int status = is_left_out ? 0 : ws_fail_memory(error);
    for (size_t i = 0; i < WS_MIN(WS_MAX(affordable, LEAST_SETS), MOST_SETS) && !status; i++) {
        draw_singers(setup, singer_count, &random, is_left_out);
        status = measure(trial, share, error);
        sum += isnan(*share) ? 0 : *share;
        measured_count += !isnan(*share);
    }
    *share = measured_count ? sum / measured_count : NAN;
    free(is_left_out);
    return status;
}
