#include "eval/singer_trial.h"

#include "base/parallel.h"

#include <math.h>

typedef struct {
    ws_singer_trial *trial;
    WS_ARRAY(ws_example) examples;
    /* For each singer who is enrolled in this fold. */
    WS_ARRAY(const char *) names;
    WS_ARRAY(size_t) singers;
    WS_ARRAY(size_t) tested_songs; /* by their first clips */
    void *model;
} fold_run;

[[nodiscard]] static int split(fold_run *run, size_t fold, ws_error *error) {
    const ws_singer_trial *trial = run->trial;
    const ws_clip *clips = trial->folds->clips.items;
    for (size_t i = 0; i < trial->folds->clips.count; i++) {
        if (clips[i].fold == fold) {
            if (i == 0 || clips[i - 1].song != clips[i].song) {
                WS_TRY(ws_array_push(&run->tested_songs, i, error));
            }
        } else if (!trial->is_unreadable[i] && trial->enrolled_features[i].row_count) {
            const size_t singer = clips[i].singer;
            if (!run->singers.count || run->singers.items[run->singers.count - 1] != singer) {
                WS_TRY(ws_array_push(&run->singers, singer, error));
                WS_TRY(
                    ws_array_push(&run->names, trial->folds->singers.names.items[singer], error));
            }
            const ws_example example = {&trial->enrolled_features[i], run->singers.count - 1,
                                        clips[i].song};
            WS_TRY(ws_array_push(&run->examples, example, error));
        }
    }
    return run->examples.count ? 0
                               : ws_fail(error, WHOSINGS_ERROR_MODEL,
                                         "no voice can be heard in what fold %zu enrols", fold + 1);
}

[[nodiscard]] static int decide(const fold_run *run, const ws_features *const *recordings,
                                size_t count, ws_score *scores, ws_decision *decision,
                                ws_error *error) {
    *decision = (ws_decision){true, WS_NOBODY, {NAN, NAN, 0}};
    if (!count) {
        return 0;
    }
    WS_TRY(run->trial->method->score(run->model, recordings, count, scores, error));
    size_t best = 0;
    for (size_t i = 1; i < run->singers.count; i++) {
        best = scores[i].score > scores[best].score ? i : best;
    }
    *decision = (ws_decision){true, run->singers.items[best], scores[best]};
    return 0;
}

[[nodiscard]] static int decide_song(const fold_run *run, size_t first, size_t end,
                                     const ws_features **voiced, ws_score *scores,
                                     ws_error *error) {
    const ws_singer_trial *trial = run->trial;
    ws_decision *song = &trial->song_decisions[trial->folds->clips.items[first].song];
    size_t voiced_count = 0;
    for (size_t i = first; i < end; i++) {
        if (trial->is_unreadable[i]) {
            continue;
        }
        const ws_features *features = &trial->tested_features[i];
        const bool has_voice = features->row_count > 0;
        WS_TRY(decide(run, &features, has_voice, scores, &trial->clip_decisions[i], error));
        if (has_voice || !voiced_count) {
            *song = trial->clip_decisions[i];
        }
        voiced[voiced_count] = features;
        voiced_count += has_voice;
    }
    return voiced_count > 1 ? decide(run, voiced, voiced_count, scores, song, error) : 0;
}

[[nodiscard]] static int test_song(void *context, size_t index, ws_error *error) {
    const fold_run *run = context;
    const size_t first = run->tested_songs.items[index];
    const size_t end = ws_folds_song_end(run->trial->folds, first);
    const ws_features **voiced = calloc(end - first, sizeof *voiced);
    ws_score *scores = calloc(run->singers.count, sizeof *scores);
    const int status = voiced && scores ? decide_song(run, first, end, voiced, scores, error)
                                        : ws_fail_memory(error);
    free(voiced);
    free(scores);
    return status;
}

[[nodiscard]] static int run_fold(ws_singer_trial *trial, size_t fold, ws_error *error) {
    fold_run run = {.trial = trial};
    int status = split(&run, fold, error);
    const ws_training_set set = {run.examples.items, run.examples.count, run.names.items,
                                 run.names.count,    trial->extractor,   trial->thread_count,
                                 trial->cancel};
    status = status ? status : trial->method->fit(&set, &run.model, error);
    const ws_tasks tasks = {run.tested_songs.count, trial->thread_count, trial->cancel, &run,
                            .work = test_song};
    status = status ? status : ws_run_tasks(&tasks, error);
    trial->method->free(run.model);
    free(run.examples.items);
    free(run.names.items);
    free(run.singers.items);
    free(run.tested_songs.items);
    return status;
}

static void count_answers(ws_singer_trial *trial) {
    const ws_folds *folds = trial->folds;
    for (size_t first = 0, end; first < folds->clips.count; first = end) {
        end = ws_folds_song_end(folds, first);
        const ws_clip *clip = &folds->clips.items[first];
        size_t right_count = 0;
        size_t count = 0;
        for (const ws_decision *next = trial->clip_decisions + first;
             next < trial->clip_decisions + end; next++) {
            count += next->was_tested;
            right_count += next->was_tested && next->singer == clip->singer;
        }
        if (count) {
            ws_tally_add_group(&trial->clips, right_count, count);
            ws_tally_add_group(&trial->songs,
                               trial->song_decisions[clip->song].singer == clip->singer, 1);
        }
    }
}

int ws_singer_trial_run(ws_singer_trial *trial, ws_error *error) {
    trial->clip_decisions = calloc(trial->folds->clips.count, sizeof(ws_decision));
    trial->song_decisions = calloc(trial->folds->song_count, sizeof(ws_decision));
    if (!trial->clip_decisions || !trial->song_decisions) {
        return ws_fail_memory(error);
    }
    for (size_t fold = 0; fold < trial->folds->fold_count; fold++) {
        WS_TRY(run_fold(trial, fold, error));
    }
    count_answers(trial);
    return 0;
}

void ws_singer_trial_free(ws_singer_trial *trial) {
    free(trial->clip_decisions);
    free(trial->song_decisions);
    trial->clip_decisions = trial->song_decisions = nullptr;
}
