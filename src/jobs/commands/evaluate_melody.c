#include "eval/melody_accuracy.h"
#include "jobs/means.h"
#include "jobs/separator.h"
#include "voice/melody.h"

[[nodiscard]] static int compare(const ws_separator *separator, const ws_input *input,
                                 ws_pitch_rows *reference, ws_melody *melody, ws_measures *measures,
                                 ws_error *error) {
    if (!input->pitch) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s has no pitch file in the manifest",
                       input->name);
    }
    WS_TRY(ws_pitch_file_read(&(ws_input){.name = input->pitch}, reference, error));
    const ws_pitch_row *first = reference->items;
    const ws_pitch_row *end = first + reference->count;
    while (first < end && first->time_s < input->part.start_s) {
        first++;
    }
    while (first < end && input->part.end_s > 0 && end[-1].time_s > input->part.end_s) {
        end--;
    }
    if (first == end) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s has no rows to compare", input->pitch);
    }
    ws_reader *reader = nullptr;
    WS_TRY(ws_reader_open(input, WS_READ_MONO_16K, &reader, error));
    const int status =
        separator->separation->track(separator->state, reader, ws_melody_sink(melody), error);
    ws_reader_close(reader);
    WS_TRY(status);
    ws_melody_settle(melody);
    const ws_melody_accuracy found =
        ws_melody_compare(first, (size_t)(end - first), melody->pitch_hz.items,
                          melody->pitch_hz.count, input->part.start_s, WS_VOICE_HOP_S);
    *measures = (ws_measures){1,
                              {found.raw_pitch, found.raw_chroma, found.voicing_recall,
                               found.voicing_false_alarm, found.overall}};
    return 0;
}

[[nodiscard]] static int measure(void *separator, const ws_input *input, ws_measures *measures,
                                 ws_error *error) {
    ws_pitch_rows reference = {};
    ws_melody melody = {};
    const int status = compare(separator, input, &reference, &melody, measures, error);
    ws_melody_free(&melody);
    ws_array_free(&reference);
    return status;
}

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    static const char *const keys[] = {"raw_pitch_accuracy", "raw_chroma_accuracy",
                                       "voicing_recall",     "voicing_false_alarm",
                                       "overall_accuracy",   nullptr};
    return ws_job_separation_means(job, keys, measure, error);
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
