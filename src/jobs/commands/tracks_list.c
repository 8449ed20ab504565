#include "api/collection.h"
#include "jobs/job.h"
#include "output/track_fields.h"

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    WS_SCOPED(ws_results_free) ws_results tracks = {};
    WS_TRY(ws_context_list_tracks(&job->context, job->arguments.items, job->arguments.count,
                                  job->options.threshold, &tracks, error));
    for (size_t i = 0; i < tracks.list.count; i++) {
        const whosings_track *track = tracks.list.items[i];
        ws_record record;
        const ws_object result = ws_record_start(&record, track->path);
        ws_put_track(result, track);
        ws_put_list(result, "singers");
        for (size_t s = 0; s < track->singer_count; s++) {
            ws_add_text(result, "singers", track->singers[s]);
        }
        WS_TRY(ws_job_emit(job, &record, error));
    }
    return 0;
}

const ws_command ws_command_tracks_list = {
    .info = {.name = "tracks list",
             .usage = "[PATH...]",
             .summary = "list the indexed tracks, with who sings on each",
             .details = "It names enrolled singers, and artists by the voice of their tracks. It "
                        "listens to nothing.",
             .arguments = WHOSINGS_TAKES_PATHS},
    .order = 73,
    .options = WS_WITH(THRESHOLD),
    .table = {.columns = WS_COLUMNS({.key = "id"}, {.key = "singers"}, {.key = "artist"},
                                    {.key = "title"}, {.key = "file"})},
    .csv = {.columns = WS_COLUMNS({.key = "id"}, {.key = "track"}, {.key = "start_s"},
                                  {.key = "artist"}, {.key = "title"}, {.key = "singers"},
                                  {.key = "voice_s"}, {.key = "duration_s"})},
    .run = run,
};
