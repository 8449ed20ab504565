#include "api/collection.h"
#include "jobs/job.h"
#include "output/playlist.h"
#include "output/track_fields.h"

[[nodiscard]] static int search(ws_job *job, FILE *playlist, ws_results *matches, ws_error *error) {
    const ws_options *options = &job->options;
    ws_input like = options->like;
    like.part = options->part;
    like.thread_count = ws_thread_count(options->jobs);
    const ws_search wanted = {job->arguments.count ? job->arguments.items[0] : nullptr, nullptr,
                              like.name ? &like : nullptr, options->threshold,
                              (size_t)options->top};
    WS_TRY(ws_context_find(&job->context, wanted, matches, error));
    if (playlist) {
        ws_playlist_start(playlist);
    }
    for (size_t i = 0; playlist && i < matches->list.count; i++) {
        const whosings_match *match = matches->list.items[i];
        WS_TRY(match->is_match ? ws_playlist_add(playlist, match->track, error) : 0);
    }
    return 0;
}

static const ws_view MISTAGGED_TABLE = {
    .columns = (const ws_column[]){{.key = "probability", .decimals = 2},
                                   {.key = "id"},
                                   {.key = "artist"},
                                   {.key = "singer", .heading = "sounds_like"},
                                   {.key = "title"},
                                   {.key = "file"},
                                   {}}};

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    const ws_options *options = &job->options;
    if ((job->arguments.count > 0) + (options->like.name != nullptr) + options->mistagged != 1) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE,
                       "find takes one of a singer's name, --like FILE and --mistagged");
    }
    if (options->mistagged && job->renderer.format == WS_FORMAT_TABLE) {
        job->renderer.view = &MISTAGGED_TABLE;
    }
    ws_file playlist = {};
    WS_SCOPED(ws_results_free) ws_results matches = {};
    WS_TRY(options->m3u ? ws_job_create_file(job, options->m3u, &playlist, error) : 0);
    WS_TRY(ws_file_close(&playlist, search(job, playlist.stream, &matches, error), error));
    if (!matches.list.count) {
        ws_job_say(job, WHOSINGS_NOTE, "no track matches; --top N lists the nearest");
    }
    for (size_t i = 0; i < matches.list.count; i++) {
        const whosings_match *match = matches.list.items[i];
        ws_record record;
        const ws_object result = ws_record_start(&record, match->track->path);
        ws_put_match(result, match);
        if (options->mistagged) {
            ws_put_text(result, "singer", match->singer);
        }
        WS_TRY(ws_job_emit(job, &record, error));
    }
    return 0;
}

const ws_command ws_command_find = {
    .info = {.name = "find",
             .usage = "NAME\n--like FILE\n--mistagged",
             .summary = "search the indexed tracks by voice",
             .details = "Lists the tracks that have this voice, best first, or those whose voice "
                        "disagrees with\ntheir artist tag. NAME is an enrolled singer, or else an "
                        "artist tag. --start and --end "
                        "choose\na part of FILE.",
             .arguments = WHOSINGS_TAKES_WORDS,
             .may_be_served = true},
    .order = 71,
    .options = WS_WITH(LIKE) | WS_WITH(MISTAGGED) | WS_WITH(M3U) | WS_WITH(TOP) |
               WS_WITH(THRESHOLD) | WS_WITH(START) | WS_WITH(END) | WS_WITH(CHANNEL),
    .max_argument_count = 1,
    .table = {.columns = WS_COLUMNS({.key = "probability", .decimals = 2}, {.key = "id"},
                                    {"segments.start_s", "from_s", .decimals = 0},
                                    {.key = "artist"}, {.key = "title"}, {.key = "file"})},
    .csv = {.rows = "segments",
            .columns = WS_COLUMNS({.key = "score"}, {.key = "probability"}, {.key = "artist"},
                                  {.key = "title"}, {.key = "singer"}, {.key = "start_s"},
                                  {.key = "end_s"}, {.key = "id"}, {.key = "track"})},
    .run = run,
};
