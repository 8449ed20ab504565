#include "api/choices.h"
#include "jobs/analysing.h"
#include "jobs/evaluation/clip_averages.h"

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

[[nodiscard]] static int rank_tune(const ws_analyser *analyser, const ws_input *input,
                                   const char *name, ws_measures *measures, ws_error *error) {
    if (!has_tune(&analyser->tunes->index, name)) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT,
                       "the tune of %s, \"%s\", is not among the tunes", input->name, name);
    }
    WS_SCOPED(ws_analysis_free) ws_analysis analysis = {};
    WS_TRY(ws_analyse(analyser, input, nullptr, &analysis, error));
    for (size_t i = 0; i < analysis.result.hum->count; i++) {
        if (strcmp(analysis.result.hum->candidates[i]->tune, name) == 0) {
            *measures = (ws_measures){
                1, {i < 1, i < 10, 1 / (double)(i + 1), i < 1 && analysis.result.hum->tune}};
        }
    }
    return 0;
}

[[nodiscard]] static int measure(void *analyser, const ws_input *input, ws_measures *measures,
                                 ws_error *error) {
    if (!input->song && !input->score) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT,
                       "%s has neither a song nor a score in the manifest", input->name);
    }
    char *name = ws_tune_name(input->song, input->song ? input->name : input->score);
    const int status =
        name ? rank_tune(analyser, input, name, measures, error) : ws_fail_memory(error);
    free(name);
    return status;
}

static void describe(void *context, ws_object result) {
    const ws_tune_index *index = &((const ws_analyser *)context)->tunes->index;
    ws_put_text(result, "matcher", ws_matcher_name(index->matcher));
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
    static const char *const keys[] = {"top_1", "top_10", "mean_reciprocal_rank", "named_rightly",
                                       nullptr};
    WS_SCOPED(ws_inputs_free) ws_inputs scores = {};
    WS_SCOPED(ws_analyser_close) ws_analyser analyser = {};
    WS_SCOPED(ws_clip_averages_free)
    ws_clip_averages means = {
        .keys = keys, .measure = measure, .describe = describe, .context = &analyser};
    ws_query query = ws_job_query(job, WHOSINGS_HUM);
    query.top = LOWEST_RANK;
    query.more_tunes.files = &scores;
    WS_TRY(list_scores(job, &scores, error));
    WS_TRY(ws_job_open_query(job, &query, &analyser, error));
    for (size_t i = 0; i < job->options.matcher.count; i++) {
        WS_TRY(
            i ? ws_tune_index_prepare(&analyser.tunes->index, job->options.matcher.items[i], error)
              : 0);
        WS_TRY(ws_job_average_clips(job, &means, error));
    }
    return 0;
}

static const ws_column COLUMNS[] = {{.key = "matcher", .width = 7},
                                    {.key = "sar_db", .decimals = 1},
                                    {.key = "tune_count", .heading = "tunes"},
                                    {.key = "clip_count", .heading = "clips"},
                                    {.key = "top_1", .decimals = 3},
                                    {.key = "top_10", .decimals = 3},
                                    {.key = "mean_reciprocal_rank", .decimals = 3},
                                    {.key = "named_rightly", .decimals = 3},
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
