#include "voice/melody.h"
#include "jobs/separator.h"

constexpr int TIME_DECIMALS = 3;
constexpr int HZ_DECIMALS = 2;
constexpr int CONFIDENCE_DECIMALS = 3;

typedef struct {
    ws_job *job;
    const ws_reader_info *info;
} live_run;

[[nodiscard]] static int emit_frame(void *context, const ws_voice_frame *frame, ws_error *error) {
    const live_run *run = context;
    ws_record record;
    const ws_object result = ws_record_start(&record, run->info->name);
    ws_put_number(result, "time_s", run->info->start_s + (double)frame->index * WS_VOICE_HOP_S,
                  TIME_DECIMALS);
    ws_put_number(result, "hz", ws_frame_is_voiced(frame) ? frame->pitch_hz : 0, HZ_DECIMALS);
    ws_put_number(result, "confidence", frame->confidence, CONFIDENCE_DECIMALS);
    WS_TRY(ws_job_emit(run->job, &record, error));
    return ws_job_flush(run->job, error);
}

[[nodiscard]] static int follow(ws_job *job, const ws_separator *separator, ws_reader *reader,
                                ws_object result, ws_error *error) {
    live_run run = {job, ws_reader_about(reader)};
    WS_TRY(separator->separation->track(separator->state, reader, (ws_frame_sink){emit_frame, &run},
                                        error));
    if (ws_reader_warning(reader)) {
        ws_job_say(job, WHOSINGS_WARNING, "%s", ws_reader_warning(reader));
    }
    ws_record_free(result.record);
    return 0;
}

[[nodiscard]] static int transcribe(const ws_separator *separator, ws_reader *reader,
                                    ws_object result, ws_error *error) {
    ws_melody melody = {};
    const int status =
        separator->separation->track(separator->state, reader, ws_melody_sink(&melody), error);
    if (!status) {
        ws_put_text(result, "status", ws_melody_settle(&melody) ? "ok" : "no_voice");
        ws_put_steps(result, "time_s", ws_reader_about(reader)->start_s, WS_VOICE_HOP_S,
                     melody.pitch_hz.count, TIME_DECIMALS);
        ws_put_series(result, "hz", &melody.pitch_hz, HZ_DECIMALS);
        ws_put_series(result, "confidence", &melody.confidence, CONFIDENCE_DECIMALS);
        ws_add_warning(result, ws_reader_warning(reader));
    }
    ws_melody_free(&melody);
    return status;
}

[[nodiscard]] static int work(ws_job *job, void *separator, size_t index, ws_object result,
                              ws_error *error) {
    ws_reader *reader = nullptr;
    WS_TRY(ws_reader_open(&job->inputs.items[index], WS_READ_MONO_16K, &reader, error));
    const int status = job->options.live ? follow(job, separator, reader, result, error)
                                         : transcribe(separator, reader, result, error);
    ws_reader_close(reader);
    return status;
}

static const ws_column COLUMNS[] = {{.key = "time_s", .decimals = 2, .width = 8},
                                    {.key = "hz", .decimals = 1, .width = 6},
                                    {.key = "confidence", .decimals = 2},
                                    {}};

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    static const ws_view live_table = {.columns = COLUMNS};
    if (job->options.live && job->renderer.format == WS_FORMAT_TABLE) {
        job->renderer.view = &live_table;
    }
    return ws_job_separate_each(job, work, error);
}

const ws_command ws_command_melody = {
    .info = {.name = "melody",
             .usage = "AUDIO...",
             .summary = "give the sung pitch over time",
             .details = "A frame every 20 ms, with 0 Hz where nobody sings.",
             .arguments = WHOSINGS_TAKES_AUDIO},
    .order = 110,
    .options = WS_WITH(LIVE) | WS_WITH(SEPARATION),
    .table = {.rows = WS_SERIES_ROWS,
              .summary = WS_COLUMNS({.key = "file"}, {.key = "status"}),
              .columns = COLUMNS},
    .csv = {.rows = WS_SERIES_ROWS, .columns = COLUMNS},
    .run = run,
};
