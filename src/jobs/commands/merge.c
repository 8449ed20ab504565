#include "store/merge.h"
#include "base/paths.h"
#include "catalog/collection.h"
#include "jobs/job.h"

#include <sys/stat.h>

static bool is_one_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

[[nodiscard]] static int take_in(const ws_catalog *catalog, const char *path, ws_merged *merged,
                                 ws_error *error) {
    if (ws_file_is_gone(path)) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s does not exist", path);
    }
    if (is_one_file(path, ws_store_path(catalog->store))) {
        return 0;
    }
    WS_OWNED(ws_store) *other = nullptr;
    WS_TRY(ws_store_open(path, catalog->cancel, &other, error));
    return ws_store_merge(catalog->store, other, catalog->extractor.id.text, merged, error);
}

[[nodiscard]] static int merge_one(ws_job *job, const ws_catalog *catalog, const char *path,
                                   ws_error *error) {
    ws_merged merged = {};
    const int status = take_in(catalog, path, &merged, error);
    if (status && status != WHOSINGS_ERROR_INPUT && status != WHOSINGS_ERROR_DATABASE) {
        return status;
    }
    ws_record record;
    const ws_object result = ws_record_start(&record, path);
    ws_put_integer(result, "singers", merged.singers);
    ws_put_integer(result, "recordings", merged.recordings);
    ws_put_integer(result, "tracks", merged.tracks);
    ws_put_integer(result, "tunes", merged.tunes);
    if (status) {
        ws_record_fail(&record, error->message);
    }
    if (!status && merged.disputed) {
        ws_job_say(job, WHOSINGS_WARNING,
                   "%lld of the recordings in %s %s left out, because other singers have them here",
                   (long long)merged.disputed, path, merged.disputed == 1 ? "was" : "were");
    }
    return ws_job_emit(job, &record, error);
}

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    ws_catalog catalog;
    WS_TRY(ws_context_catalog(&job->context, &catalog, error));
    for (size_t i = 0; i < job->arguments.count; i++) {
        WS_TRY(merge_one(job, &catalog, job->arguments.items[i], error));
    }
    return ws_collection_count(&catalog, &(int64_t){}, error);
}

const ws_command ws_command_merge = {
    .info = {.name = "merge",
             .usage = "OTHER.db...",
             .summary = "take in other databases' singers, tracks and tunes",
             .details = "Prints how many of each were new. Merging again changes nothing.",
             .arguments = WHOSINGS_TAKES_PATHS,
             .writes_database = true},
    .order = 72,
    .min_argument_count = 1,
    .table = {.columns = WS_COLUMNS({.key = "file"}, {.key = "singers"}, {.key = "recordings"},
                                    {.key = "tracks"}, {.key = "tunes"})},
    .csv = {.columns = WS_COLUMNS({.key = "singers"}, {.key = "recordings"}, {.key = "tracks"},
                                  {.key = "tunes"})},
    .run = run,
};
