#include "jobs/means.h"
#include "jobs/option_table.h"
#include "jobs/tunes.h"

#include <string.h>

/* A tune that ranks lower counts as not found, which moves the mean by less than 0.002. */
constexpr int LOWEST_RANK = 500;

static bool has_tune(const ws_tune_index *index, const char *name) {
    for (size_t i = 0; i < index->names.count; i++) {
        if (strcmp(index->names.items[i], name) == 0) {
            return true;
        }
    }
    return false;
}

[[nodiscard]] static int rank_tune(const ws_tune_finder *finder, const ws_input *input,
                                   const char *name, ws_measures *measures, ws_error *error) {
    if (!has_tune(&finder->index, name)) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT,
                       "the tune of %s, \"%s\", is not among the tunes", input->name, name);
    }
    ws_transcription heard = {};
    ws_tune_matches matches = {};
    const int status = ws_tune_finder_search(finder, input, LOWEST_RANK, &heard, &matches, error);
    for (size_t i = 0; i < matches.count; i++) {
        if (strcmp(finder->index.names.items[matches.items[i].tune], name) == 0) {
            *measures = (ws_measures){1, {i < 1, i < 10, 1 / (double)(i + 1)}};
        }
    }
    ws_transcription_free(&heard);
    ws_array_free(&matches);
    return status;
}

[[nodiscard]] static int measure(void *finder, const ws_input *input, ws_measures *measures,
                                 ws_error *error) {
    if (!input->song && !input->score) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT,
                       "%s has neither a song nor a score in the manifest", input->name);
    }
    char *name = ws_tune_name(input->song, input->song ? input->name : input->score);
    const int status =
        name ? rank_tune(finder, input, name, measures, error) : ws_fail_memory(error);
    free(name);
    return status;
}

static void describe(void *context, ws_object result) {
    const ws_tune_index *index = &((const ws_tune_finder *)context)->index;
    ws_put_text(result, "matcher", ws_option_table[WS_OPTION_MATCHER].choice_at(index->matcher));
    ws_put_integer(result, "tune_count", (long long)index->lines.count);
}

/* Each of the manifest's scores once, under the song of its first row. */
[[nodiscard]] static int list_scores(const ws_job *job, ws_inputs *scores, ws_error *error) {
    for (const ws_input *row = job->inputs.items; row < job->inputs.items + job->inputs.count;
         row++) {
        bool is_listed = !row->score;
        for (size_t i = 0; !is_listed && i < scores->count; i++) {
            is_listed = strcmp(scores->items[i].name, row->score) == 0;
        }
        const ws_input score = {.name = row->score, .song = row->song, .cancel = row->cancel};
        WS_TRY(is_listed ? 0 : ws_array_push(scores, score, error));
    }
    return 0;
}

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    static const char *const keys[] = {"top_1", "top_10", "mean_reciprocal_rank", nullptr};
    ws_tune_finder finder = {};
    ws_inputs scores = {};
    ws_means means = {.keys = keys, .measure = measure, .describe = describe, .context = &finder};
    int status = list_scores(job, &scores, error);
    status = status ? status : ws_tune_finder_open(&finder, job, &scores, error);
    for (size_t i = 0; !status && i < job->options.matcher.count; i++) {
        status = ws_tune_index_prepare(&finder.index, job->options.matcher.items[i], error);
        status = status ? status : ws_job_means(job, &means, error);
    }
    ws_means_free(job, &means);
    ws_inputs_free(&scores);
    ws_tune_finder_close(&finder);
    return status;
}

static const ws_column COLUMNS[] = {{.key = "matcher", .width = 7},
                                    {.key = "sar_db", .decimals = 1},
                                    {.key = "tune_count", .heading = "tunes"},
                                    {.key = "clip_count", .heading = "clips"},
                                    {.key = "top_1", .decimals = 3},
                                    {.key = "top_10", .decimals = 3},
                                    {.key = "mean_reciprocal_rank", .decimals = 3},
                                    {}};

const ws_command ws_command_evaluate_hum = {
    .info = {.name = "evaluate hum",
             .usage = "MANIFEST.csv",
             .summary = "measure how well hums find their tunes",
             .details =
                 "Each row is searched for among the manifest's scores, the database's tunes "
                 "and --tunes,\nwhich is a folder or a manifest. --enroll-sar mixes the latter's "
                 "accompaniments in.",
             .arguments = WHOSINGS_TAKES_MANIFEST,
             .is_research = true},
    .order = 204,
    .options = WS_WITH(TUNES) | WS_WITH(MATCHER) | WS_WITH(SAR) | WS_WITH(ENROLL_SAR) |
               WS_WITH(START) | WS_WITH(END),
    .takes_lists = true,
    .table = {.columns = COLUMNS},
    .csv = {.columns = COLUMNS},
    .run = run,
};
