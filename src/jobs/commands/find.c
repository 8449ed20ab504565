#include "jobs/search.h"
#include "output/playlist.h"
#include "store/singers.h"

typedef struct {
    ws_collection collection;

    ws_enrolled enrolled; /* to check tags */
    ws_profile voice;
    double threshold;
    ws_hits hits;
    const ws_hit *hit; /* being rendered */
    WS_ARRAY(ws_record) records;
    ws_file playlist;
} finding;

[[nodiscard]] static int take_voice_of_file(finding *own, ws_error *error) {
    ws_job *job = own->collection.job;
    ws_input input = job->options.like;
    input.part = job->options.part;
    input.thread_count = ws_thread_count(job->options.jobs);
    ws_extraction features = {};
    ws_error warning;
    int status = ws_extract(&own->collection.catalog.extractor, &input, &features, &warning, error);
    if (!status && *warning.message) {
        ws_job_say(job, WHOSINGS_WARNING, "%s", warning.message);
    }
    if (!status) {
        status = features.cells.count ? ws_cells_lead(own->collection.scorer, features.cells.items,
                                                      features.cells.count, &own->voice, error)
                                      : ws_fail(error, WHOSINGS_ERROR_INPUT,
                                                "%s has no voice to look for", input.name);
    }
    ws_extraction_free(&features);
    return status;
}

[[nodiscard]] static int take_voice_of_singer(finding *own, const char *name, ws_error *error) {
    const ws_collection *collection = &own->collection;
    int64_t id = 0;
    size_t singer = 0;
    WS_TRY(ws_store_require_singer(collection->store, name, &id, error));
    whosings *context = &collection->job->context;
    WS_TRY(ws_context_load_singers(context, error));
    WS_TRY(ws_singers_find(&context->singers, name, &singer, error));
    own->voice = context->singers.gallery->singers[singer];
    return 0;
}

[[nodiscard]] static int make_record(void *context, const ws_track_row *track, ws_error *error) {
    finding *own = context;
    const ws_hit *hit = own->hit;
    const bool is_match = hit->probability >= own->threshold;
    WS_TRY(ws_array_append(&own->records, nullptr, 1, error));
    const ws_object result =
        ws_record_start(&own->records.items[own->records.count - 1], track->path);
    ws_put_text(result, "status", is_match ? "match" : "no_match");
    ws_put_number(result, "score", hit->score, 4);
    ws_put_number(result, "probability", hit->probability, 4);
    ws_put_text(result, "artist", track->artist);
    ws_put_text(result, "title", track->title);
    if (own->collection.job->options.mistagged) {
        ws_put_text(result, "singer", hit->singer);
    }
    ws_segments segments = {};
    int status = ws_track_decode_segments(track->segments, track->segments_size, hit->voices,
                                          &segments, error);
    ws_put_list(result, "segments");
    for (size_t i = 0; i < segments.count; i++) {
        const ws_object segment = ws_add_object(result, "segments");
        ws_put_number(segment, "start_s", segments.items[i].start_s, 2);
        ws_put_number(segment, "end_s", segments.items[i].end_s, 2);
    }
    free(segments.items);
    if (!status && is_match && own->playlist.stream) {
        status = ws_playlist_add(own->playlist.stream, track->path, track->artist, track->title,
                                 track->duration_s, error);
    }
    return status;
}

/* Records are held until the read ends, so that a slow reader of the output locks nobody out. */
[[nodiscard]] static int search(finding *own, ws_error *error) {
    const ws_collection *collection = &own->collection;
    const ws_options *options = &collection->job->options;
    int64_t count = 0;
    WS_TRY(ws_collection_count(collection, &count, error));
    if (!count) {
        return ws_fail(error, WHOSINGS_ERROR_DATABASE,
                       "%s has no tracks to search; add them with `whosings index`",
                       ws_store_path(collection->store));
    }
    WS_TRY(options->mistagged ? ws_search_mistagged(collection, &own->enrolled, &own->hits, error)
                              : ws_search_voice(collection, &own->voice, count, &own->hits, error));
    ws_hit *hits = own->hits.list.items;
    size_t kept = 0;
    for (size_t i = 0; i < own->hits.list.count; i++) {
        hits[kept] = hits[i];
        kept += options->top || hits[i].probability >= own->threshold;
    }
    ws_hits_sort(hits, kept);
    for (size_t i = 0; i < kept && (!options->top || i < (size_t)options->top); i++) {
        own->hit = &hits[i];
        WS_TRY(ws_store_track_with_id(collection->store, hits[i].id, make_record, own, error));
    }
    return 0;
}

[[nodiscard]] static int find(ws_job *job, finding *own, ws_error *error) {
    const ws_options *options = &job->options;
    if ((job->arguments.count > 0) + (options->like.name != nullptr) + options->mistagged != 1) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE,
                       "find takes one of a singer's name, --like FILE and --mistagged");
    }
    const double usual = options->mistagged ? WS_TAG_THRESHOLD : WS_FIND_THRESHOLD;
    own->threshold = ws_threshold_or(options->threshold, usual);
    WS_TRY(ws_collection_open(&own->collection, job, error));
    ws_store *store = own->collection.store;
    if (options->m3u) {
        WS_TRY(ws_job_create_file(job, options->m3u, &own->playlist, error));
        ws_playlist_start(own->playlist.stream);
    }
    if (options->mistagged) {
        WS_TRY(ws_enrolled_load(&own->enrolled, &own->collection.catalog, error));
    } else {
        WS_TRY(options->like.name ? take_voice_of_file(own, error)
                                  : take_voice_of_singer(own, job->arguments.items[0], error));
    }
    WS_TRY(ws_store_begin_read(store, error));
    return ws_store_end(store, search(own, error), error);
}

static const ws_view MISTAGGED_TABLE = {
    .columns = (const ws_column[]){{.key = "probability", .decimals = 2},
                                   {.key = "artist"},
                                   {.key = "singer", .heading = "sounds_like"},
                                   {.key = "file"},
                                   {}}};

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    if (job->options.mistagged && job->renderer.format == WS_FORMAT_TABLE) {
        job->renderer.view = &MISTAGGED_TABLE;
    }
    finding own = {};
    int status = ws_file_close(&own.playlist, find(job, &own, error), error);
    if (!status && !own.records.count) {
        ws_job_say(job, WHOSINGS_NOTE, "no track matches; --top N lists the nearest");
    }
    for (size_t i = 0; i < own.records.count; i++) {
        status = status ? status : ws_job_emit(job, &own.records.items[i], error);
        ws_record_free(&own.records.items[i]);
    }
    free(own.records.items);
    ws_hits_free(&own.hits);
    ws_enrolled_free(&own.enrolled);
    return status;
}

const ws_command ws_command_find = {
    .info = {.name = "find",
             .usage = "NAME\n--like FILE\n--mistagged",
             .summary = "search the indexed tracks by voice",
             .details =
                 "Lists the tracks that have this voice, best first, or those whose voice "
                 "disagrees with\ntheir artist tag. --start and --end choose a part of FILE.",
             .arguments = WHOSINGS_TAKES_WORDS,
             .may_be_served = true},
    .order = 71,
    .options = WS_WITH(LIKE) | WS_WITH(MISTAGGED) | WS_WITH(M3U) | WS_WITH(TOP) |
               WS_WITH(THRESHOLD) | WS_WITH(START) | WS_WITH(END) | WS_WITH(CHANNEL),
    .max_argument_count = 1,
    .table = {.columns = WS_COLUMNS({.key = "probability", .decimals = 2},
                                    {"segments.start_s", "from_s", .decimals = 0},
                                    {.key = "artist"}, {.key = "title"}, {.key = "file"})},
    .csv = {.rows = "segments",
            .columns = WS_COLUMNS({.key = "score"}, {.key = "probability"}, {.key = "artist"},
                                  {.key = "title"}, {.key = "singer"}, {.key = "start_s"},
                                  {.key = "end_s"})},
    .run = run,
};
