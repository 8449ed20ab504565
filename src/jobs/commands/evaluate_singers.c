#include "eval/open_set.h"
#include "jobs/evaluation/paper_figures.h"
#include "jobs/evaluation/trial_files.h"

#include <stdcountof.h>

typedef struct {
    ws_job *job;
    const char *manifest;
    ws_folds folds;
    ws_trial_features heard;
    ws_sar_tables tables;
    ws_trial_files files;
} evaluation;

static void put_accuracy(ws_object result, const char *level, const ws_tally *tally) {
    const ws_accuracy accuracy = ws_tally_accuracy(tally);
    const char *const suffixes[] = {"accuracy", "low", "high"};
    const double values[] = {accuracy.share, accuracy.low, accuracy.high};
    char key[32];
    snprintf(key, sizeof key, "%s_count", level);
    ws_put_integer(result, key, (long long)tally->count);
    for (size_t i = 0; i < countof(values); i++) {
        snprintf(key, sizeof key, "%s_%s", level, suffixes[i]);
        ws_put_number(result, key, values[i], 4);
    }
}

static void put_open_measures(ws_object result, const char *prefix, const char *level,
                              const ws_open_measures *found) {
    const char *const suffixes[] = {"strangers_named", "enrolled_named", "surest_stranger",
                                    "equal_error_rate", "calibration_error"};
    const double values[] = {found->strangers_named, found->enrolled_named, found->surest_stranger,
                             found->equal_error_rate, found->calibration_error};
    for (size_t i = 0; i < countof(values); i++) {
        char key[48];
        snprintf(key, sizeof key, "%s%s_%s", prefix, level, suffixes[i]);
        ws_put_number(result, key, values[i], 4);
    }
}

/* For a method that can say "unknown". */
[[nodiscard]] static int try_strangers(const ws_job *job, const ws_singer_trial *setup,
                                       ws_object result, ws_error *error) {
    if (setup->method->default_threshold == 0) {
        return 0;
    }
    const double threshold =
        ws_threshold_or(job->options.threshold, setup->method->default_threshold);
    static const struct {
        const char *prefix;
        size_t enrolled_count;
    } TRIALS[] = {{"", WS_HALF_ENROLLED}, {"alone_", 1}, {"threes_", 3}};
    for (size_t i = 0; i < countof(TRIALS); i++) {
        ws_open_measures clips;
        ws_open_measures songs;
        WS_TRY(ws_open_set_run(setup, TRIALS[i].enrolled_count, threshold, &clips, &songs, error));
        put_open_measures(result, TRIALS[i].prefix, "clip", &clips);
        put_open_measures(result, TRIALS[i].prefix, "song", &songs);
    }
    return 0;
}

[[nodiscard]] static int put_results(evaluation *run, const ws_condition *condition,
                                     const ws_singer_trial *setup, const ws_singer_trial *trial,
                                     ws_object result, ws_error *error) {
    ws_put_integer(result, "singer_count", (long long)run->folds.singers.names.count);
    put_accuracy(result, "clip", &trial->clips);
    put_accuracy(result, "song", &trial->songs);
    WS_TRY(ws_trial_files_add(&run->files, run->job, condition, trial, error));
    WS_TRY(ws_save_svm_figures(run->job, condition, setup, error));
    return try_strangers(run->job, setup, result, error);
}

/* For these places in the options' lists. A method that cannot be fitted, to the enrolment or to a
 * clip, gets an error record, and the others go on. */
[[nodiscard]] static int try_method(evaluation *run, size_t separation, size_t sar,
                                    size_t method_index, ws_error *error) {
    ws_job *job = run->job;
    const ws_condition condition = ws_condition_at(&job->options, separation, sar);
    const ws_method *method = ws_method_at(job->options.method.items[method_index]);
    const ws_singer_trial setup = ws_trial_setup(&run->heard, &condition, method);
    ws_singer_trial trial = setup;
    ws_record record;
    ws_record_start(&record, run->manifest);
    int status = ws_singer_trial_run(&trial, error);
    ws_sar_tables_put(&run->tables, separation, method_index, sar, &trial);
    const bool is_unfit = status == WHOSINGS_ERROR_MODEL || status == WHOSINGS_ERROR_INPUT;
    if (is_unfit) {
        ws_error_set(error, status, "%s: %s", method->name, error->message);
        ws_record_fail(&record, error->message);
    }
    const ws_object result = ws_record_top(&record);
    ws_put_condition(result, job, &condition, method);
    status = status ? status : put_results(run, &condition, &setup, &trial, result, error);
    if (!status || is_unfit) {
        status = ws_job_emit(job, &record, error);
    }
    ws_record_free(&record);
    ws_singer_trial_free(&trial);
    return status ? status : ws_job_flush(job, error);
}

static void warn_of_rows(const evaluation *run, size_t count, const char *reason) {
    if (count) {
        ws_job_say(run->job, WHOSINGS_WARNING, "%s: %zu of the rows %s left out, %s", run->manifest,
                   count, count == 1 ? "is" : "are", reason);
    }
}

[[nodiscard]] static int evaluate(evaluation *run, ws_error *error) {
    const ws_options *options = &run->job->options;
    WS_TRY(ws_folds_make(&run->job->inputs, run->manifest, &run->folds, error));
    warn_of_rows(run, run->folds.unlabelled_count, "for lack of a singer or a role");
    warn_of_rows(run, run->folds.overlap_count, "as tests of a song that is also enrolled");
    warn_of_rows(run, run->folds.stranger_count, "as tests of a singer who is not enrolled");
    WS_TRY(ws_trial_files_open(&run->files, run->job, error));
    WS_TRY(ws_sar_tables_start(&run->tables, run->job, error));
    WS_TRY(ws_trial_features_extract(&run->heard, error));
    for (size_t separation = 0; separation < options->separation.count; separation++) {
        for (size_t sar = 0; sar < options->sar.count; sar++) {
            for (size_t method = 0; method < options->method.count; method++) {
                WS_TRY(try_method(run, separation, sar, method, error));
            }
        }
    }
    return ws_sar_tables_save(&run->tables, run->job, error);
}

[[nodiscard]] static int run_command(ws_job *job, ws_error *error) {
    evaluation run = {job, .manifest = job->arguments.items[0],
                      .heard = {.job = job, .folds = &run.folds}};
    const int status = ws_trial_files_close(&run.files, evaluate(&run, error), error);
    ws_trial_features_free(&run.heard);
    ws_folds_free(&run.folds);
    free(run.tables.items);
    return status;
}

const ws_command ws_command_evaluate_singers = {
    .info = {.name = "evaluate singers",
             .usage = "MANIFEST.csv",
             .summary = "measure identification on labelled recordings",
             .details =
                 "Prints the share of clips and of songs that get the right singer, with 95% "
                 "confidence\nintervals. --method, --separation and --sar take lists. With "
                 "-o DIR, also writes each\ndecision, the confusion matrices, and the papers' "
                 "tables and figures. `strangers` and\n`enrolled` are the shares of songs that get "
                 "a name when half the singers are left out.\n--json also has them for each singer "
                 "enrolled alone, and in threes.",
             .arguments = WHOSINGS_TAKES_MANIFEST,
             .is_research = true},
    .order = 200,
    .options = WS_WITH(METHOD) | WS_WITH(SEPARATION) | WS_WITH(SAR) | WS_WITH(ENROLL_SAR) |
               WS_WITH(CHANNEL_CHANGE) | WS_WITH(SAME_ACCOMPANIMENT) | WS_WITH(OUTPUT) |
               WS_WITH(BANDS) | WS_WITH(THRESHOLD),
    .takes_lists = true,
    .output_extensions = ".csv .svg",
    .table = {.columns = WS_COLUMNS({.key = "method", .width = 12}, {.key = "separation"},
                                    {.key = "sar_db", .decimals = 1},
                                    {.key = "clip_count", .heading = "clips"},
                                    {.key = "clip_accuracy", .heading = "by_clip", .decimals = 3},
                                    {.key = "clip_low", .heading = "low", .decimals = 3},
                                    {.key = "clip_high", .heading = "high", .decimals = 3},
                                    {.key = "song_count", .heading = "songs"},
                                    {.key = "song_accuracy", .heading = "by_song", .decimals = 3},
                                    {.key = "song_low", .heading = "low", .decimals = 3},
                                    {.key = "song_high", .heading = "high", .decimals = 3},
                                    {"song_strangers_named", "strangers", .decimals = 3},
                                    {"song_enrolled_named", "enrolled", .decimals = 3})},
    .csv = {.columns = WS_COLUMNS(
                {.key = "method"}, {.key = "separation"}, {.key = "sar_db"},
                {.key = "enroll_sar_db"}, {.key = "channel_change"}, {.key = "same_accompaniment"},
                {.key = "singer_count"}, {.key = "clip_count"}, {.key = "clip_accuracy"},
                {.key = "clip_low"}, {.key = "clip_high"}, {.key = "song_count"},
                {.key = "song_accuracy"}, {.key = "song_low"}, {.key = "song_high"},
                {.key = "clip_strangers_named"}, {.key = "clip_enrolled_named"},
                {.key = "clip_equal_error_rate"}, {.key = "clip_calibration_error"},
                {.key = "song_strangers_named"}, {.key = "song_enrolled_named"},
                {.key = "song_equal_error_rate"}, {.key = "song_calibration_error"})},
    .run = run_command,
};
