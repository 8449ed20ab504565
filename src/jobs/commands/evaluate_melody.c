#include "eval/melody_accuracy.h"
#include "jobs/analysing.h"
#include "jobs/evaluation/clip_averages.h"

[[nodiscard]] static int measure(void *analyser, const ws_input *input, ws_measures *measures,
                                 ws_error *error) {
    if (!input->pitch) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s has no pitch file in the manifest",
                       input->name);
    }
    WS_FREED ws_pitch_rows reference = {};
    WS_TRY(ws_pitch_file_read(&(ws_input){.name = input->pitch}, &reference, error));
    const ws_pitch_row *first = reference.items;
    const ws_pitch_row *end = first + reference.count;
    while (first < end && first->time_s < input->part.start_s) {
        first++;
    }
    while (first < end && input->part.end_s > 0 && end[-1].time_s > input->part.end_s) {
        end--;
    }
    if (first == end) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s has no rows to compare", input->pitch);
    }
    WS_SCOPED(ws_analysis_free) ws_analysis analysis = {};
    WS_TRY(ws_analyse(analyser, input, nullptr, &analysis, error));
    const whosings_melody *melody = analysis.result.melody;
    const ws_melody_accuracy found =
        ws_melody_compare(first, (size_t)(end - first), melody->hz, melody->count,
                          input->part.start_s, melody->step_s);
    *measures = (ws_measures){1,
                              {found.raw_pitch, found.raw_chroma, found.voicing_recall,
                               found.voicing_false_alarm, found.overall}};
    return 0;
}

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    static const char *const keys[] = {"raw_pitch_accuracy", "raw_chroma_accuracy",
                                       "voicing_recall",     "voicing_false_alarm",
                                       "overall_accuracy",   nullptr};
    return ws_job_average_separations(job, WHOSINGS_MELODY, keys, measure, error);
}

static const ws_column COLUMNS[] = {{.key = "separation", .width = 10},
                                    {.key = "sar_db", .decimals = 1},
                                    {.key = "clip_count", .heading = "clips"},
                                    {"raw_pitch_accuracy", "raw_pitch", .decimals = 3},
                                    {"raw_chroma_accuracy", "raw_chroma", .decimals = 3},
                                    {"voicing_recall", "recall", .decimals = 3},
                                    {"voicing_false_alarm", "false_alarm", .decimals = 3},
                                    {"overall_accuracy", "overall", .decimals = 3},
                                    {}};

const ws_command ws_command_evaluate_melody = {
    .info = {.name = "evaluate melody",
             .usage = "MANIFEST.csv",
             .summary = "measure the melody against pitch files",
             .details = "Prints mir_eval's measures of what `melody` prints, as means over clips.",
             .arguments = WHOSINGS_TAKES_MANIFEST,
             .is_research = true},
    .order = 201,
    .options = WS_WITH(SEPARATION) | WS_WITH(SAR),
    .takes_lists = true,
    .table = {.columns = COLUMNS},
    .csv = {.columns = COLUMNS},
    .run = run,
};
