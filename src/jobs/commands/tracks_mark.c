#include "catalog/search.h"
#include "jobs/track_ids.h"
#include "output/track_fields.h"

#include <math.h>

[[nodiscard]] static int parse_mark(const char *word, whosings_mark *mark, ws_error *error) {
    *mark = strcmp(word, ws_mark_word(WHOSINGS_SINGS)) == 0           ? WHOSINGS_SINGS
            : strcmp(word, ws_mark_word(WHOSINGS_DOES_NOT_SING)) == 0 ? WHOSINGS_DOES_NOT_SING
                                                                      : WHOSINGS_UNMARKED;
    return *mark || strcmp(word, "clear") == 0
               ? 0
               : ws_fail(error, WHOSINGS_ERROR_USAGE, "a mark is yes, no or clear, not \"%s\"",
                         word);
}

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    const char *name = job->arguments.items[0];
    whosings_mark mark = WHOSINGS_UNMARKED;
    WS_FREED WS_ARRAY(int64_t) ids = {};
    WS_TRY(parse_mark(job->arguments.items[1], &mark, error));
    WS_TRY(ws_array_append(&ids, nullptr, job->arguments.count - 2, error));
    for (size_t i = 0; i < ids.count; i++) {
        WS_TRY(ws_parse_track_id(job->arguments.items[2 + i], &ids.items[i], error));
    }
    ws_store *store;
    WS_TRY(ws_job_store(job, &store, error));
    const double at_s = job->options.given & WS_WITH(START) ? job->options.part.start_s : NAN;
    WS_TRY(ws_mark_tracks(store, name, mark, ids.items, ids.count, at_s, error));
    for (size_t i = 0; i < ids.count; i++) {
        ws_record record;
        const ws_object result = ws_record_start(&record, ws_store_path(store));
        ws_put_integer(result, "id", ids.items[i]);
        ws_put_text(result, "singer", name);
        ws_put_text(result, "mark", ws_mark_word(mark));
        WS_TRY(ws_job_emit(job, &record, error));
    }
    return 0;
}

static const ws_column COLUMNS[] = {{.key = "id"}, {.key = "singer"}, {.key = "mark"}, {}};

const ws_command ws_command_tracks_mark = {
    .info = {.name = "tracks mark",
             .usage = "NAME yes|no|clear ID...",
             .summary = "say whether someone sings on these tracks",
             .details = "Later searches follow it, and learn the voice from each yes. --start is a "
                        "time at which\nthat voice sings. `find` prints the ids.",
             .arguments = WHOSINGS_TAKES_WORDS,
             .writes_database = true,
             .may_be_served = true},
    .order = 74,
    .options = WS_WITH(START),
    .min_argument_count = 3,
    .table = {.columns = COLUMNS},
    .csv = {.columns = COLUMNS},
    .run = run,
};
