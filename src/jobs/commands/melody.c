#include "jobs/analysing.h"

constexpr int TIME_DECIMALS = 3;
constexpr int HZ_DECIMALS = 2;
constexpr int CONFIDENCE_DECIMALS = 3;

typedef struct {
    ws_job *job;
    const ws_input *input;
} live_run;

[[nodiscard]] static int emit_frame(void *context, const ws_voice_frame *frame, ws_error *error) {
    const live_run *run = context;
    ws_record record;
    const ws_object result = ws_record_start(&record, run->input->name);
    ws_put_number(result, "time_s",
                  run->input->part.start_s + (double)frame->index * WS_VOICE_HOP_S, TIME_DECIMALS);
    ws_put_number(result, "hz", ws_frame_is_voiced(frame) ? frame->pitch_hz : 0, HZ_DECIMALS);
    ws_put_number(result, "confidence", frame->confidence, CONFIDENCE_DECIMALS);
    WS_TRY(ws_job_emit(run->job, &record, error));
    return ws_job_flush(run->job, error);
}

[[nodiscard]] static int follow(ws_job *job, void *analyser, size_t index, ws_object result,
                                ws_error *error) {
    const ws_taps taps = {.frames = {emit_frame, &(live_run){job, &job->inputs.items[index]}}};
    return ws_job_follow(job, analyser, index, &taps, result, error);
}

[[nodiscard]] static int render(ws_job *, size_t, ws_analysis *analysis, ws_object result,
                                ws_error *) {
    const whosings_analysis *found = &analysis->result;
    const whosings_melody *melody = found->melody;
    ws_put_text(result, "status", found->voice_s > 0 ? "ok" : "no_voice");
    ws_put_steps(result, "time_s", found->start_s, melody->step_s, melody->count, TIME_DECIMALS);
    ws_put_series(result, "hz", melody->hz, melody->count, HZ_DECIMALS);
    ws_put_series(result, "confidence", melody->confidence, melody->count, CONFIDENCE_DECIMALS);
    ws_add_warning(result, found->warning);
    return 0;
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
    return job->options.live ? ws_job_with_analyser(job, WHOSINGS_MELODY, follow, error)
                             : ws_job_analyse_each(job, WHOSINGS_MELODY, render, nullptr, error);
}

const ws_command ws_command_melody = {
    .info = {.name = "melody",
             .usage = "AUDIO...",
             .summary = "give the sung pitch over time",
             .details = "A frame every 20 ms, with 0 Hz where nobody sings.",
             .arguments = WHOSINGS_TAKES_AUDIO,
             .may_be_served = true},
    .order = 110,
    .options = WS_WITH(LIVE) | WS_WITH(SEPARATION),
    .table = {.rows = WS_SERIES_ROWS,
              .summary = WS_COLUMNS({.key = "file"}, {.key = "status"}),
              .columns = COLUMNS},
    .csv = {.rows = WS_SERIES_ROWS, .columns = COLUMNS},
    .run = run,
};
