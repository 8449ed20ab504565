/* No answer is known until every recording is heard, so all the records come at the end. */
#include "jobs/analysing.h"
#include "output/singer_fields.h"
#include "singer/grouping.h"

typedef struct {
    ws_job *job;
    ws_analyser analyser;
    WS_ARRAY(ws_record) records;
    WS_ARRAY(ws_profile) voices; /* of each input; with no voice if it has no group */
    WS_ARRAY(ws_profile) voiced;
    WS_ARRAY(size_t) groups; /* of those */
} grouping;

[[nodiscard]] static int listen_to(void *context, size_t index, ws_error *error) {
    grouping *own = context;
    const ws_input *input = &own->job->inputs.items[index];
    ws_record *record = &own->records.items[index];
    const ws_object result = ws_record_start(record, input->name);
    WS_SCOPED(ws_analysis_free) ws_analysis analysis = {};
    const int status = ws_analyse(&own->analyser, input, nullptr, &analysis, error);
    if (!status) {
        ws_put_voice_facts(result, &analysis.result);
        const ws_embedding sum = ws_extraction_sum(&analysis.extraction);
        own->voices.items[index] = ws_profile_of(own->analyser.extractor.scorer, &sum);
    }
    return ws_record_file_failure(record, status, error);
}

[[nodiscard]] static int group(grouping *own, ws_error *error) {
    ws_job *job = own->job;
    const size_t count = job->inputs.count;
    WS_TRY(ws_job_open_analyser(job, WHOSINGS_EMBEDDING, &own->analyser, error));
    WS_TRY(ws_array_append(&own->records, nullptr, count, error));
    WS_TRY(ws_array_append(&own->voices, nullptr, count, error));
    WS_TRY(ws_array_append(&own->groups, nullptr, count, error));
    WS_TRY(ws_job_run_tasks(job, count, listen_to, nullptr, own, error));
    for (size_t i = 0; i < count; i++) {
        if (own->voices.items[i].centred.voice_s > 0) {
            WS_TRY(ws_array_push(&own->voiced, own->voices.items[i], error));
        }
    }
    const double needed = ws_threshold_or(job->options.threshold, WS_GROUP_THRESHOLD);
    WS_TRY(ws_group_voices(own->analyser.extractor.scorer, own->voiced.items, own->voiced.count,
                           ws_log_odds(needed), own->groups.items, error));
    for (size_t i = 0, next = 0; i < count; i++) {
        if (own->voices.items[i].centred.voice_s > 0) {
            ws_put_integer(ws_record_top(&own->records.items[i]), "group",
                           (long long)own->groups.items[next++] + 1);
        }
        WS_TRY(ws_job_emit(job, &own->records.items[i], error));
    }
    return 0;
}

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    grouping own = {.job = job};
    const int status = group(&own, error);
    for (size_t i = 0; i < own.records.count; i++) {
        ws_record_free(&own.records.items[i]);
    }
    free(own.records.items);
    free(own.voices.items);
    free(own.voiced.items);
    free(own.groups.items);
    ws_analyser_close(&own.analyser);
    return status;
}

const ws_command ws_command_group = {
    .info = {.name = "group",
             .usage = "AUDIO...",
             .summary = "sort recordings by singer, with nobody enrolled",
             .details =
                 "Recordings with one number share a singer. A higher --threshold gives more "
                 "groups.",
             .arguments = WHOSINGS_TAKES_AUDIO,
             .may_be_served = true},
    .order = 23,
    .options = WS_WITH(THRESHOLD),
    .table = {.columns = WS_COLUMNS({.key = "file"}, {.key = "status"},
                                    {.key = "voice_s", .decimals = 1}, {.key = "group"})},
    .csv = {.columns = WS_COLUMNS({.key = "group"}, {.key = "voice_s"}, {.key = "duration_s"})},
    .run = run,
};
