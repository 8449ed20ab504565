#include "audio/reader.h"
#include "audio/writer.h"
#include "base/paths.h"
#include "jobs/track_ids.h"
#include "store/tracks.h"

constexpr double MAX_EXCERPT_S = 600;
constexpr size_t BLOCK_FRAMES = 4096;

typedef struct {
    char *path;
    double start_s, end_s;
} place;

static void free_place(place *track) {
    free(track->path);
}

[[nodiscard]] static int take_place(void *context, const ws_track_row *row, ws_error *error) {
    place *track = context;
    *track = (place){strdup(row->path), row->start_s, row->start_s + row->duration_s};
    return track->path ? 0 : ws_fail_memory(error);
}

/* The index holds no links, so one that has taken a track's place leads to some other file. */
[[nodiscard]] static int check_path(const char *path, ws_error *error) {
    WS_FREED char *resolved = ws_path_resolved(path);
    if (!resolved) {
        return ws_fail_memory(error);
    }
    return strcmp(resolved, path) == 0 && !ws_file_is_gone(path)
               ? 0
               : ws_fail(error, WHOSINGS_ERROR_INPUT,
                         "%s is no longer where it was indexed; run `whosings index` again", path);
}

[[nodiscard]] static int transcode(const ws_input *input, const ws_file *file, ws_error *error) {
    WS_OWNED(ws_reader) *reader = nullptr;
    WS_OWNED(ws_writer) *writer = nullptr;
    WS_FREED ws_floats block = {};
    WS_TRY(ws_reader_open(input, WS_READ_NATIVE, &reader, error));
    const ws_reader_info *info = ws_reader_about(reader);
    const ws_writer_settings settings = {file->path, WS_AUDIO_MP3_PREVIEW, info->sample_rate,
                                         .channel_count = info->channel_count};
    WS_TRY(ws_writer_open(file->stream, &settings, &writer, error));
    WS_TRY(ws_array_reserve(&block, BLOCK_FRAMES * (size_t)info->channel_count, error));
    for (size_t count = BLOCK_FRAMES; count == BLOCK_FRAMES;) {
        WS_TRY(ws_reader_read(reader, block.items, BLOCK_FRAMES, &count, error));
        WS_TRY(ws_writer_write(writer, block.items, count, error));
    }
    return ws_writer_finish(writer, error);
}

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    int64_t id = 0;
    ws_store *store;
    WS_SCOPED(free_place) place track = {};
    WS_TRY(ws_parse_track_id(job->arguments.items[0], &id, error));
    WS_TRY(ws_job_store(job, &store, error));
    WS_TRY(ws_store_track_with_id(store, id, take_place, &track, error));
    WS_TRY(check_path(track.path, error));
    ws_input input = {.name = track.path, .part = job->options.part, .cancel = &job->cancel};
    ws_part *part = &input.part;
    part->start_s = WS_MAX(part->start_s, track.start_s);
    track.end_s = WS_MIN(track.end_s, part->start_s + MAX_EXCERPT_S);
    part->end_s = part->end_s > 0 ? WS_MIN(part->end_s, track.end_s) : track.end_s;
    if (part->end_s <= part->start_s) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "track %lld has no sound between those times",
                       (long long)id);
    }
    ws_file file;
    WS_TRY(ws_job_create_file(job, job->options.output, &file, error));
    WS_TRY(ws_file_close(&file, transcode(&input, &file, error), error));
    ws_record record;
    ws_put_text(ws_record_start(&record, track.path), "output", job->options.output);
    return ws_job_emit(job, &record, error);
}

const ws_command ws_command_tracks_excerpt = {
    .info = {.name = "tracks excerpt",
             .usage = "ID -o OUT.mp3",
             .summary = "cut up to ten minutes from an indexed track, to listen to",
             .details = "--start and --end count from the start of the file, as `find` gives "
                        "them. -o - prints it.",
             .arguments = WHOSINGS_TAKES_WORDS,
             .may_be_served = true},
    .order = 75,
    .options = WS_WITH(START) | WS_WITH(END),
    .required_options = WS_WITH(OUTPUT),
    .min_argument_count = 1,
    .max_argument_count = 1,
    .may_print_file = true,
    .table = {.columns = WS_COLUMNS({.key = "file"}, {.key = "output"})},
    .csv = {.columns = WS_COLUMNS({.key = "output"})},
    .run = run,
};
