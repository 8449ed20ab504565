#include "catalog/index_entry.h"

#include "audio/folder.h"
#include "audio/tags.h"
#include "base/paths.h"
#include "singer/track.h"

#include <fcntl.h>
#include <libavutil/avstring.h>
#include <limits.h>
#include <stdcountof.h>
#include <sys/stat.h>

constexpr unsigned GIVEN = WS_TRACK_HAS_GIVEN_ARTIST | WS_TRACK_HAS_GIVEN_TITLE;

typedef struct {
    ws_index_entry *entry;
    struct stat facts;
    ws_track_row file;   /* what all its tracks share, with the labels that were given */
    ws_track_rows held;  /* at its path, or else where it was moved from */
    ws_track_rows alike; /* of files with its sound */
    ws_track_rows *filling;
} preparation;

static void free_preparation(preparation *own) {
    free(own->held.items);
    free(own->alike.items);
}

[[nodiscard]] static int keep_row(void *context, const ws_track_row *row, ws_error *error) {
    const preparation *own = context;
    ws_pool *pool = &own->entry->pool;
    ws_track_row copy = *row;
    const char **texts[] = {&copy.path,       &copy.stamp,  &copy.fingerprint,
                            &copy.weights_id, &copy.artist, &copy.title};
    for (size_t i = 0; i < countof(texts); i++) {
        *texts[i] = ws_pool_text(pool, *texts[i]);
    }
    copy.voices = ws_pool_copy(pool, row->voices, row->voices_size);
    copy.segments = ws_pool_copy(pool, row->segments, row->segments_size);
    WS_TRY(ws_pool_check(pool, error));
    return ws_array_push(own->filling, copy, error);
}

typedef int track_query(ws_store *store, const char *key, ws_track_visit *visit, void *context,
                        ws_error *error);

[[nodiscard]] static int load_rows(preparation *own, track_query *query, const char *key,
                                   ws_track_rows *rows, ws_error *error) {
    own->filling = rows;
    pthread_mutex_lock(own->entry->store_lock);
    const int status = query(own->entry->catalog->store, key, keep_row, own, error);
    pthread_mutex_unlock(own->entry->store_lock);
    return status;
}

static int64_t nanoseconds(struct timespec time) {
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

/* A deleted file's inode is soon used again, so its time of birth counts too. */
static int64_t identity_of(const char *path, const struct stat *facts) {
    struct statx more = {};
    const bool has_birth =
        statx(AT_FDCWD, path, 0, STATX_BTIME, &more) == 0 && more.stx_mask & STATX_BTIME;
    const struct timespec birth = {more.stx_btime.tv_sec, more.stx_btime.tv_nsec};
    return (int64_t)facts->st_ino ^ (has_birth ? nanoseconds(birth) : 0);
}

[[nodiscard]] static int describe_file(preparation *own, ws_error *error) {
    const ws_input *input = own->entry->input;
    WS_TRY(ws_check_permission(input, error));
    if (input->kind != WS_INPUT_PATH ||
        (stat(input->name, &own->facts) == 0 && !S_ISREG(own->facts.st_mode))) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s is not a file, so it cannot be indexed",
                       input->name);
    }
    if (input->part.start_s > 0 || input->part.end_s > 0 || input->part.channel) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s can only be indexed whole", input->name);
    }
    if (ws_has_extension(input->name, ".cue") && own->facts.st_mode) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT,
                       "%s is not a cue sheet for any audio file beside it", input->name);
    }
    own->file = (ws_track_row){
        .path = ws_strings_keep(&own->entry->pool.blocks, ws_path_resolved(input->name)),
        .size = own->facts.st_size,
        .modified_ns = nanoseconds(own->facts.st_mtim),
        .weights_id = own->entry->catalog->extractor.id.text};
    return own->file.path ? 0 : ws_fail_memory(error);
}

static bool looks_the_same(const preparation *own, const ws_track_row *held) {
    return held->size == own->file.size && held->modified_ns == own->file.modified_ns;
}

/* A manifest's labels stand in for tags, and last until the file is changed. */
static void take_given_labels(preparation *own) {
    const ws_input *input = own->entry->input;
    const ws_track_row *held = own->held.items;
    ws_track_row *file = &own->file;
    if (input->is_from_manifest) {
        file->artist = input->singer;
        file->title = input->song;
    } else if (own->held.count && looks_the_same(own, held) && !own->entry->is_forced) {
        file->artist = held->flags & WS_TRACK_HAS_GIVEN_ARTIST ? held->artist : nullptr;
        file->title = held->flags & WS_TRACK_HAS_GIVEN_TITLE ? held->title : nullptr;
    }
    file->flags = (file->artist ? WS_TRACK_HAS_GIVEN_ARTIST : 0) |
                  (file->title ? WS_TRACK_HAS_GIVEN_TITLE : 0);
}

static void hash_text(ws_hasher *hasher, const char *text) {
    ws_hasher_add(hasher, text ? text : "", text ? strlen(text) + 1 : 1);
}

/* The time of the last change of status shows a retag that has put the size and time back. */
[[nodiscard]] static int make_stamp(preparation *own, ws_error *error) {
    WS_OWNED(ws_hasher) *hasher = nullptr;
    WS_TRY(ws_hasher_new(&hasher, error));
    const int64_t facts[] = {own->file.size, own->file.modified_ns,
                             nanoseconds(own->facts.st_ctim)};
    ws_hasher_add(hasher, facts, sizeof facts);
    hash_text(hasher, own->file.weights_id);
    hash_text(hasher, own->file.artist);
    hash_text(hasher, own->file.title);
    for (size_t i = 0; i < own->entry->album.count; i++) {
        const ws_cue_track *track = &own->entry->album.items[i];
        ws_hasher_add(hasher, (double[]){track->number, track->start_s}, sizeof(double[2]));
        hash_text(hasher, track->artist);
        hash_text(hasher, track->title);
    }
    const ws_hash stamp = ws_hasher_finish(hasher);
    own->file.stamp = ws_pool_text(&own->entry->pool, stamp.text);
    return ws_pool_check(&own->entry->pool, error);
}

/* A sheet inside the file counts if none lies beside it. */
[[nodiscard]] static int read_own_sheet(ws_index_entry *entry, const ws_tags *tags,
                                        ws_cue_sheet *sheet, ws_album *album, ws_error *error) {
    const char *text = ws_tag(tags, "cuesheet");
    const int status =
        text && !album->count ? ws_cue_parse("its cue sheet", text, sheet, error) : 0;
    if (status == WHOSINGS_ERROR_INPUT) {
        WS_FREED char *sentence =
            ws_text_format("%s was indexed whole: %s", entry->input->name, error->message);
        entry->warning = ws_pool_text(&entry->pool, sentence);
        return 0;
    }
    const ws_cue_track *tracks = sheet->tracks.items;
    const size_t count = sheet->tracks.count;
    if (count > 1 && tracks[0].file == tracks[count - 1].file) {
        *album = (ws_album){tracks, count};
    }
    return status;
}

[[nodiscard]] static int plan_tracks(preparation *own, const ws_tags *tags, ws_error *error) {
    ws_index_entry *entry = own->entry;
    WS_SCOPED(ws_cue_free) ws_cue_sheet sheet = {};
    ws_album album = entry->album;
    WS_TRY(read_own_sheet(entry, tags, &sheet, &album, error));
    const ws_cue_track whole = {.title = ws_tag(tags, "title")};
    album = album.count ? album : (ws_album){&whole, 1};
    for (size_t i = 0; i < album.count; i++) {
        const ws_cue_track *part = &album.items[i];
        ws_track_row track = own->file;
        track.number = part->number;
        track.start_s = part->start_s;
        track.end_s = i + 1 < album.count ? part[1].start_s : 0;
        /* A label is for the whole file, so a sheet's word on one track comes first. */
        track.artist = part->artist ? nullptr : track.artist;
        track.title = part->number ? nullptr : track.title;
        track.flags &= (track.artist ? WS_TRACK_HAS_GIVEN_ARTIST : 0U) |
                       (track.title ? WS_TRACK_HAS_GIVEN_TITLE : 0U);
        if (!track.artist) {
            track.artist =
                ws_pool_text(&entry->pool, part->artist ? part->artist : ws_tag(tags, "artist"));
            track.flags |=
                ws_tags_name_compilation(tags, track.artist) ? WS_TRACK_NAMES_COMPILATION : 0;
        }
        track.title = track.title ? track.title : ws_pool_text(&entry->pool, part->title);
        WS_TRY(ws_array_push(&entry->tracks, track, error));
    }
    return 0;
}

/* Whether the nearest folder above `path` that exists is on the file's own file system. */
static bool shares_file_system(const preparation *own, const char *path) {
    char folder[PATH_MAX];
    av_strlcpy(folder, path, sizeof folder);
    struct stat facts = {};
    for (char *slash; stat(folder, &facts) && (slash = strrchr(folder, '/'));) {
        slash[slash == folder] = 0;
    }
    return facts.st_dev == own->facts.st_dev;
}

/* A file that is gone along with its folder may be on an unplugged disk, and this one its backup.
 * Then only the same inode shows a move, unless the backup is a link to it. */
static bool was_moved_from(const preparation *own, const ws_track_row *row) {
    return ws_file_is_gone(row->path) &&
           (!ws_missing_folder_length(row->path) ||
            (row->inode == own->file.inode && own->facts.st_nlink == 1 &&
             shares_file_system(own, row->path)));
}

[[nodiscard]] static int follow_move(preparation *own, ws_error *error) {
    const ws_track_row *origin = nullptr;
    for (const ws_track_row *row = own->alike.items; row < own->alike.items + own->alike.count;
         row++) {
        const bool is_likelier =
            !origin || (row->inode == own->file.inode && origin->inode != row->inode);
        origin = is_likelier && was_moved_from(own, row) ? row : origin;
    }
    if (!origin) {
        return 0;
    }
    own->entry->moved_from = origin->path;
    WS_TRY(load_rows(own, ws_store_tracks_at, origin->path, &own->held, error));
    take_given_labels(own);
    return make_stamp(own, error);
}

[[nodiscard]] static int read_file(preparation *own, ws_error *error) {
    WS_SCOPED(ws_demuxer_close) ws_demuxer demuxer = {};
    WS_SCOPED(ws_tags_free) ws_tags tags = {};
    ws_hash sound;
    WS_TRY(ws_demuxer_open(&demuxer, own->entry->input, error));
    WS_TRY(ws_tags_read(&demuxer, &tags, error));
    WS_TRY(ws_demuxer_hash_sound(&demuxer, &sound, error));
    own->file.inode = identity_of(own->file.path, &own->facts);
    own->file.fingerprint = ws_pool_text(&own->entry->pool, sound.text);
    WS_TRY(load_rows(own, ws_store_tracks_like, sound.text, &own->alike, error));
    WS_TRY(own->held.count ? 0 : follow_move(own, error));
    WS_TRY(plan_tracks(own, &tags, error));
    return ws_pool_check(&own->entry->pool, error);
}

static bool has_same_sound(const ws_track_row *a, const ws_track_row *b) {
    return a->start_s == b->start_s && a->end_s == b->end_s &&
           strcmp(a->fingerprint, b->fingerprint) == 0 && strcmp(a->weights_id, b->weights_id) == 0;
}

static bool copy_voices(const ws_track_rows *rows, ws_track_row *track) {
    for (const ws_track_row *row = rows->items; row < rows->items + rows->count; row++) {
        if (has_same_sound(row, track)) {
            track->duration_s = row->duration_s;
            track->voice_s = row->voice_s;
            track->voices = row->voices;
            track->voices_size = row->voices_size;
            track->segments = row->segments;
            track->segments_size = row->segments_size;
            return true;
        }
    }
    return false;
}

[[nodiscard]] static int keep_voices(ws_index_entry *entry, const ws_extraction *heard,
                                     ws_track_row *track, ws_error *error) {
    WS_FREED ws_bytes voices = {};
    WS_FREED ws_bytes segments = {};
    WS_TRY(ws_track_encode(entry->catalog->extractor.scorer, heard->cells.items, heard->cells.count,
                           &voices, &segments, error));
    track->duration_s = heard->duration_s;
    track->voice_s = heard->voice_s;
    track->voices = ws_pool_copy(&entry->pool, voices.items, track->voices_size = voices.count);
    track->segments =
        ws_pool_copy(&entry->pool, segments.items, track->segments_size = segments.count);
    return ws_pool_check(&entry->pool, error);
}

typedef WS_ARRAY(ws_extraction) extractions;

static void free_extractions(extractions *parts) {
    for (size_t i = 0; i < parts->count; i++) {
        ws_extraction_free(&parts->items[i]);
    }
    free(parts->items);
}

[[nodiscard]] static int listen_to(ws_index_entry *entry, ws_error *error) {
    const size_t count = entry->tracks.count;
    WS_OWNED(ws_reader) *reader = nullptr;
    WS_FREED WS_ARRAY(double) starts_s = {};
    WS_SCOPED(free_extractions) extractions parts = {};
    for (size_t i = 0; i < count; i++) {
        WS_TRY(ws_array_push(&starts_s, entry->tracks.items[i].start_s, error));
    }
    WS_TRY(ws_array_append(&parts, nullptr, count, error));
    WS_TRY(ws_reader_open(entry->input, WS_READ_MONO_16K, &reader, error));
    WS_TRY(ws_extract_parts(&entry->catalog->extractor, reader, starts_s.items, count, parts.items,
                            error));
    const char *damage = ws_reader_warning(reader);
    entry->warning = damage ? ws_pool_text(&entry->pool, damage) : entry->warning;
    for (size_t i = 0; i < count; i++) {
        if (i && parts.items[i].duration_s <= 0) {
            WS_FREED char *sentence =
                ws_text_format("%s ends before track %d of its cue sheet", entry->input->name,
                               entry->tracks.items[i].number);
            entry->warning = ws_pool_text(&entry->pool, sentence);
            entry->tracks.count = i;
            break;
        }
        WS_TRY(keep_voices(entry, &parts.items[i], &entry->tracks.items[i], error));
    }
    return 0;
}

static bool is_same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool is_as_held(const preparation *own) {
    bool is_same = own->held.count == own->entry->tracks.count;
    for (size_t i = 0; i < own->held.count && is_same; i++) {
        const ws_track_row *held = &own->held.items[i];
        const ws_track_row *track = &own->entry->tracks.items[i];
        is_same = has_same_sound(held, track) && is_same_text(held->artist, track->artist) &&
                  is_same_text(held->title, track->title) &&
                  (held->flags & ~GIVEN) == (track->flags & ~GIVEN);
    }
    return is_same;
}

int ws_index_entry_prepare(ws_index_entry *entry, ws_error *error) {
    WS_SCOPED(free_preparation) preparation own = {.entry = entry};
    WS_TRY(describe_file(&own, error));
    WS_TRY(load_rows(&own, ws_store_tracks_at, own.file.path, &own.held, error));
    take_given_labels(&own);
    WS_TRY(make_stamp(&own, error));
    if (own.held.count && !entry->is_forced && strcmp(own.held.items->stamp, own.file.stamp) == 0 &&
        strcmp(own.held.items->weights_id, own.file.weights_id) == 0) {
        entry->is_unchanged = true;
        return ws_array_append(&entry->tracks, own.held.items, own.held.count, error);
    }
    WS_TRY(read_file(&own, error));
    bool is_known = true;
    for (size_t i = 0; i < entry->tracks.count; i++) {
        ws_track_row *track = &entry->tracks.items[i];
        is_known &= copy_voices(&own.held, track) || copy_voices(&own.alike, track);
    }
    WS_TRY(is_known ? 0 : listen_to(entry, error));
    entry->needs_writing = true;
    entry->is_unchanged = is_as_held(&own);
    return 0;
}

[[nodiscard]] static int write_tracks(ws_index_entry *entry, ws_store *store, ws_error *error) {
    const ws_track_row *first = entry->tracks.items;
    size_t origin_count = 0;
    if (entry->moved_from) {
        WS_TRY(ws_store_move_tracks(store, entry->moved_from, first->path, &origin_count, error));
    }
    if (entry->moved_from && !origin_count) { /* an earlier copy has taken its place */
        entry->moved_from = nullptr;
        entry->is_unchanged = false;
    }
    for (size_t i = 0; i < entry->tracks.count; i++) {
        WS_TRY(ws_store_put_track(store, &entry->tracks.items[i], error));
    }
    return ws_store_remove_tracks(store, first->path, first->stamp, error);
}

int ws_index_entry_commit(ws_index_entry *entry, ws_error *error) {
    ws_store *store = entry->catalog->store;
    if (!entry->needs_writing) {
        return 0;
    }
    pthread_mutex_lock(entry->store_lock);
    int status = ws_store_begin_write(store, error);
    if (!status) {
        status = ws_store_end(store, write_tracks(entry, store, error), error);
    }
    pthread_mutex_unlock(entry->store_lock);
    return status;
}

void ws_index_entry_free(ws_index_entry *entry) {
    ws_pool_free(&entry->pool);
    ws_array_free(&entry->tracks);
}
