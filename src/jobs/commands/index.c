#include "catalog/indexing.h"
#include "jobs/job.h"
#include "output/track_fields.h"

[[nodiscard]] static int emit(void *job, const whosings_index_entry *entry, ws_error *error) {
    static const char *const statuses[] = {[WHOSINGS_INDEXED] = "indexed",
                                           [WHOSINGS_UNCHANGED] = "unchanged",
                                           [WHOSINGS_INDEXED_WITH_NO_VOICE] = "no_voice"};
    if (entry->status == WHOSINGS_NOT_INDEXED) {
        return ws_job_emit_failure(job, entry->file, entry->message, error);
    }
    ws_record record;
    const ws_object result = ws_record_start(&record, entry->file);
    ws_put_text(result, "status", statuses[entry->status]);
    if (entry->moved_from) {
        ws_put_text(result, "moved_from", entry->moved_from);
    }
    ws_put_track(result, entry->track);
    ws_add_warning(result, entry->message);
    WS_TRY(ws_job_emit(job, &record, error));
    return ws_job_flush(job, error);
}

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    const whosings_indexing indexing = {job->arguments.items, job->arguments.count,
                                        .prune = job->options.prune, .force = job->options.force};
    ws_catalog catalog;
    WS_TRY(ws_context_catalog(&job->context, &catalog, error));
    return ws_index(&catalog, &indexing, &job->inputs, emit, job, error);
}

const ws_command ws_command_index = {
    .info = {.name = "index",
             .usage = "AUDIO... [--prune]",
             .summary = "listen to a collection once, for `find`",
             .details =
                 "Keeps a few embeddings of each track, with their times and its tags, and no "
                 "audio. A file\nwith a cue sheet is indexed as its tracks. Run it again after "
                 "any change: moved and retagged\nfiles are not heard again. --force reads every "
                 "file's tags anew, and lets --prune drop\nwhole folders.",
             .arguments = WHOSINGS_TAKES_AUDIO,
             .writes_database = true},
    .order = 70,
    .options = WS_WITH(PRUNE),
    .accepts_no_inputs = true,
    .summed_up_as = "track",
    .table = {.columns = WS_COLUMNS({.key = "file"}, {.key = "status", .width = 9},
                                    {.key = "voice_s", .decimals = 1}, {.key = "title"})},
    .csv = {.columns =
                WS_COLUMNS({.key = "voice_s"}, {.key = "duration_s"}, {.key = "moved_from"},
                           {.key = "id"}, {.key = "track"}, {.key = "artist"}, {.key = "title"})},
    .run = run,
};
