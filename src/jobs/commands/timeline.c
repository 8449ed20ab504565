#include "jobs/analysing.h"
#include "output/singer_fields.h"
#include "singer/live_identifier.h"

typedef struct {
    ws_job *job;
    const ws_analyser *analyser;
    const ws_input *input;
} live_run;

[[nodiscard]] static int emit_turn(void *context, double start_s, double end_s,
                                   const ws_guess *guess, int voice, ws_error *error) {
    const live_run *run = context;
    const double offset_s = run->input->part.start_s;
    const whosings_segment segment =
        ws_segment_of(run->analyser->singers, run->analyser->query.threshold, offset_s + start_s,
                      offset_s + end_s, guess, voice);
    ws_record record;
    ws_put_segment(ws_record_start(&record, run->input->name), &segment);
    WS_TRY(ws_job_emit(run->job, &record, error));
    return ws_job_flush(run->job, error);
}

[[nodiscard]] static int follow(ws_job *job, void *analyser, size_t index, ws_object result,
                                ws_error *error) {
    live_run run = {job, analyser, &job->inputs.items[index]};
    WS_OWNED(ws_live_identifier) *identifier = nullptr;
    WS_TRY(ws_live_identifier_new(run.analyser->singers->gallery, (ws_turn_sink){emit_turn, &run},
                                  &identifier, error));
    const ws_taps taps = {.frames = ws_live_identifier_sink(identifier), .masks = WS_VOICED_MASKS};
    WS_TRY(ws_job_follow(job, analyser, index, &taps, result, error));
    return ws_live_identifier_finish(identifier, error);
}

[[nodiscard]] static int render(ws_job *, size_t, ws_analysis *analysis, ws_object result,
                                ws_error *) {
    ws_put_voice_facts(result, &analysis->result);
    ws_put_timeline(result, analysis->result.timeline);
    return 0;
}

static const ws_column COLUMNS[] = {{.key = "start_s", .decimals = 1, .width = 7},
                                    {.key = "end_s", .decimals = 1, .width = 7},
                                    {.key = "probability", .decimals = 2},
                                    {.key = "singer"},
                                    {.key = "voice"},
                                    {}};

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    static const ws_view live_table = {.columns = COLUMNS};
    if (job->options.live && job->renderer.format == WS_FORMAT_TABLE) {
        job->renderer.view = &live_table;
    }
    return job->options.live ? ws_job_with_analyser(job, WHOSINGS_TIMELINE, follow, error)
                             : ws_job_analyse_each(job, WHOSINGS_TIMELINE, render, nullptr, error);
}

const ws_command ws_command_timeline = {
    .info =
        {.name = "timeline",
         .usage = "AUDIO...",
         .summary = "tell who sings when",
         .details =
             "Each person has a number as `voice`, so nobody need be enrolled. A segment with no "
             "singer is\nsung by someone who is not.",
         .arguments = WHOSINGS_TAKES_AUDIO,
         .may_be_served = true},
    .order = 22,
    .options = WS_WITH(THRESHOLD) | WS_WITH(LIVE),
    .table = {.rows = "segments",
              .summary = WS_COLUMNS({.key = "file"}, {.key = "status"}),
              .columns = COLUMNS},
    .csv = {.rows = "segments", .columns = COLUMNS},
    .run = run,
};
