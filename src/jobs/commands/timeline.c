#include "jobs/singer_fields.h"
#include "singer/live_identifier.h"
#include "voice/network_separation.h"

[[nodiscard]] static int emit_turn(void *context, double start_s, double end_s,
                                   const ws_guess *guess, ws_error *error) {
    const ws_timeline *own = context;
    ws_record record;
    ws_put_turn(own, ws_record_start(&record, own->input->name), start_s, end_s, guess);
    WS_TRY(ws_job_emit(own->job, &record, error));
    return ws_job_flush(own->job, error);
}

[[nodiscard]] static int follow(ws_timeline *own, ws_error *error) {
    const ws_network *network = own->gallery->listener->separator.state;
    ws_live_identifier *follower = nullptr;
    ws_reader *reader = nullptr;
    WS_TRY(ws_live_identifier_new(own->gallery->model, (ws_turn_sink){emit_turn, own}, &follower,
                                  error));
    int status = ws_reader_open(own->input, WS_READ_MONO_16K, &reader, error);
    status = status ? status
                    : ws_run_voice_network(network, reader, WS_VOICED_MASKS,
                                           ws_live_identifier_sink(follower), error);
    status = status ? status : ws_live_identifier_finish(follower, error);
    if (!status && ws_reader_warning(reader)) {
        ws_job_say(own->job, WHOSINGS_WARNING, "%s", ws_reader_warning(reader));
    }
    ws_reader_close(reader);
    ws_live_identifier_free(follower);
    return status;
}

[[nodiscard]] static int work(ws_job *job, void *gallery, size_t index, ws_object result,
                              ws_error *error) {
    ws_timeline own = {job, gallery, &job->inputs.items[index]};
    if (job->options.live) {
        WS_TRY(follow(&own, error));
        ws_record_free(result.record);
        return 0;
    }
    ws_features features = {};
    int status = ws_listen_for_result(own.gallery->listener, own.input, &features, result, error);
    status = status ? status : ws_put_segments(&own, &features, result, error);
    ws_features_free(&features);
    return status;
}

static const ws_column COLUMNS[] = {{.key = "start_s", .decimals = 1, .width = 7},
                                    {.key = "end_s", .decimals = 1, .width = 7},
                                    {.key = "probability", .decimals = 2},
                                    {.key = "singer"},
                                    {}};

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    static const ws_view live_table = {.columns = COLUMNS};
    if (job->options.live && job->renderer.format == WS_FORMAT_TABLE) {
        job->renderer.view = &live_table;
    }
    return ws_job_with_gallery(job, work, nullptr, error);
}

const ws_command ws_command_timeline = {
    .info = {.name = "timeline",
             .usage = "AUDIO...",
             .summary = "tell who sings when",
             .details = "A segment with no singer is sung by someone who is not enrolled.",
             .arguments = WHOSINGS_TAKES_AUDIO},
    .order = 22,
    .options = WS_WITH(THRESHOLD) | WS_WITH(LIVE),
    .table = {.rows = "segments",
              .summary = WS_COLUMNS({.key = "file"}, {.key = "status"}),
              .columns = COLUMNS},
    .csv = {.rows = "segments", .columns = COLUMNS},
    .run = run,
};
