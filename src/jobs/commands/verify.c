#include "jobs/listening.h"

#include <math.h>

typedef struct {
    ws_listener listener;
    ws_gallery gallery;
    const char *name;
    ws_roster *alone; /* a roster of the claimed singer */
} claim;

[[nodiscard]] static int verify(ws_job *job, void *context, size_t index, ws_object result,
                                ws_error *error) {
    const claim *own = context;
    ws_features features = {};
    ws_score score = {NAN, NAN, 0};
    ws_put_text(result, "singer", own->name);
    int status =
        ws_listen_for_result(&own->listener, &job->inputs.items[index], &features, result, error);
    if (!status && features.row_count) {
        const ws_features *recording = &features;
        status = ws_method_embedding.score(own->alone, &recording, 1, &score, error);
        const double needed = ws_threshold_or(job->options.threshold, WS_VERIFY_THRESHOLD);
        ws_put_text(result, "status", score.probability >= needed ? "match" : "no_match");
    }
    ws_put_number(result, "score", score.score, 4);
    ws_put_number(result, "probability", score.probability, 4);
    ws_features_free(&features);
    return status;
}

[[nodiscard]] static int verify_all(ws_job *job, claim *own, ws_error *error) {
    size_t singer = 0;
    WS_TRY(ws_job_open_gallery(job, &own->listener, &own->gallery, error));
    WS_TRY(ws_gallery_find(&own->gallery, job->options.singer, &singer, error));
    const ws_roster *all = own->gallery.model;
    own->name = own->gallery.singer_names[singer];
    WS_TRY(ws_roster_new(all->scorer, 1, &own->alone, error));
    own->alone->singers[0] = all->singers[singer];
    return ws_job_each_input(job, verify, nullptr, own, error);
}

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    claim own = {};
    const int status = verify_all(job, &own, error);
    free(own.alone);
    ws_gallery_close(&own.gallery);
    ws_listener_close(&own.listener);
    return status;
}

const ws_command ws_command_verify = {
    .info = {.name = "verify",
             .usage = "--singer NAME AUDIO...",
             .summary = "tell whether this singer sings",
             .arguments = WHOSINGS_TAKES_AUDIO},
    .order = 21,
    .options = WS_WITH(SINGER) | WS_WITH(THRESHOLD),
    .required_options = WS_WITH(SINGER),
    .table = {.columns = WS_COLUMNS({.key = "file"}, {.key = "status", .width = 8},
                                    {.key = "probability", .decimals = 2}, {.key = "singer"})},
    .csv = {.columns = WS_COLUMNS({.key = "singer"}, {.key = "score"}, {.key = "probability"},
                                  {.key = "voice_s"}, {.key = "duration_s"})},
    .run = run,
};
