/* What the database holds: the enrolled singers, the indexed tracks and the tunes.
 *
 *     const char *const folders[] = {"Music"};
 *     whosings_indexing indexing = {.paths = folders, .path_count = 1};
 *     whosings_matches *found = NULL;
 *     if (!whosings_index(context, &indexing, NULL, NULL, &error) &&
 *         !whosings_find(context, "Ada", NULL, &found, &error)) {
 *         for (size_t i = 0; i < found->count; i++) {
 *             puts(found->items[i]->track->path);
 *         }
 *     }
 *     whosings_list_free(found);
 *
 * Any of these can fail with DATABASE. A change is made whole or not at all. docs/collection.md has
 * the rules. */
#ifndef WHOSINGS_CATALOG_H
#define WHOSINGS_CATALOG_H

#include <whosings/whosings.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Frees any list of this header, which owns all that it points to. */
WHOSINGS_API void whosings_list_free(void *list);

typedef struct {
    const char *name;
    size_t recording_count;
    double voice_s;
} whosings_singer;

typedef struct {
    size_t count;
    const whosings_singer *const *items; /* in order of name */
} whosings_singers;

typedef struct {
    const char *id;     /* eight hexadecimal digits */
    const char *source; /* the name under which it was enrolled */
    const char *song;   /* or NULL */
    double duration_s;
    double voice_s;
    double kept_s; /* of its audio in the database */
} whosings_recording;

typedef struct {
    size_t count;
    const whosings_recording *const *items;
} whosings_recordings;

WHOSINGS_FALLIBLE int whosings_list_singers(whosings *context, whosings_singers **singers,
                                            whosings_error *error);
/* These fail with DATABASE for an unknown singer, and renaming also for a name that is taken. */
WHOSINGS_FALLIBLE int whosings_list_recordings(whosings *context, const char *singer,
                                               whosings_recordings **recordings,
                                               whosings_error *error);
WHOSINGS_FALLIBLE int whosings_rename_singer(whosings *context, const char *singer,
                                             const char *new_name, whosings_error *error);
WHOSINGS_FALLIBLE int whosings_remove_singers(whosings *context, const char *const *singers,
                                              size_t count, whosings_error *error);

/* Each of `recordings` is an id, or the path of the audio. A singer who is left with none is
 * removed. These fail with INPUT if the singer lacks one of them. */
WHOSINGS_FALLIBLE int whosings_remove_recordings(whosings *context, const char *singer,
                                                 const char *const *recordings, size_t count,
                                                 whosings_error *error);
/* To a singer who is new or known. With a `count` of 0 it moves all, which joins two singers. */
WHOSINGS_FALLIBLE int whosings_move_recordings(whosings *context, const char *singer,
                                               const char *new_singer,
                                               const char *const *recordings, size_t count,
                                               whosings_error *error);

/* A file, or one track of its cue sheet. */
typedef struct {
    int64_t id;
    const char *path; /* absolute */
    int number;       /* in the cue sheet; 0 for a whole file */
    double start_s;   /* in the file */
    double duration_s;
    double voice_s;
    const char *artist; /* these two may be NULL */
    const char *title;
    size_t singer_count; /* only whosings_list_tracks gives these: by time sung */
    const char *const *singers;
} whosings_track;

typedef struct {
    size_t count;
    const whosings_track *const *items; /* in order of path and number */
} whosings_tracks;

typedef struct {
    const char *const *paths; /* files and folders */
    size_t path_count;
    /* NULL, or one for each path, which stands in for the tag unless it is NULL. */
    const char *const *artists;
    const char *const *titles;
    const char *manifest; /* or NULL. Its singers and songs stand in for tags too */
    bool prune;           /* then drop the tracks under `paths`, or any, whose files are gone */
    bool force;           /* read every file again, and prune missing folders too */
    uint64_t reserved[8]; /* leave it zero */
} whosings_indexing;

typedef enum {
    WHOSINGS_INDEXED,
    WHOSINGS_UNCHANGED,
    WHOSINGS_INDEXED_WITH_NO_VOICE,
    WHOSINGS_NOT_INDEXED,
} whosings_index_status;

typedef struct {
    const char *file; /* as it was given or found */
    whosings_index_status status;
    const whosings_track *track; /* NULL if it was not indexed */
    const char *moved_from;      /* or NULL */
    const char *message;         /* why it was not indexed, or a warning, or NULL */
} whosings_index_entry;

typedef struct {
    size_t count;
    const whosings_index_entry *const *items;
} whosings_index_entries;

/* Reads `progress` and `message`. `entries` may be NULL. Each file is saved as it is finished, and
 * one that fails does not stop the others. A folder that is missing, and so was not pruned, is a
 * message with the severity FILE_ERROR. Fails with INPUT if there is nothing to index. */
WHOSINGS_FALLIBLE int whosings_index(whosings *context, const whosings_indexing *indexing,
                                     const whosings_request *request,
                                     whosings_index_entries **entries, whosings_error *error);

/* The tracks at these paths or in these folders, or with a `count` of 0 all, each with its singers:
 * those who are enrolled, and those whom the artist tags name. Reads `threshold`. */
WHOSINGS_FALLIBLE int whosings_list_tracks(whosings *context, const char *const *paths,
                                           size_t count, const whosings_request *request,
                                           whosings_tracks **tracks, whosings_error *error);

typedef enum {
    WHOSINGS_UNMARKED,
    WHOSINGS_SINGS,
    WHOSINGS_DOES_NOT_SING,
} whosings_mark;

typedef struct {
    const whosings_track *track;
    bool is_match;
    double score;
    double probability;
    const char *singer; /* for a wrong tag: who is likelier, or NULL */
    whosings_mark mark; /* for the name that was sought, or else the track's artist */
    size_t segment_count;
    const whosings_segment *const *segments; /* where the voice sings; they have only times */
} whosings_match;

typedef struct {
    size_t count;
    const whosings_match *const *items; /* best first */
} whosings_matches;

/* These read `threshold`, `top` and `message`, and the second also the part. With `top`, tracks
 * that do not match are listed too. The first takes an enrolled singer, or else an artist tag. The
 * last gives the probability that each track's artist tag is wrong. */
WHOSINGS_FALLIBLE int whosings_find(whosings *context, const char *singer,
                                    const whosings_request *request, whosings_matches **matches,
                                    whosings_error *error);
WHOSINGS_FALLIBLE int whosings_find_like(whosings *context, const whosings_audio *recording,
                                         const whosings_request *request,
                                         whosings_matches **matches, whosings_error *error);
WHOSINGS_FALLIBLE int whosings_find_mistagged(whosings *context, const whosings_request *request,
                                              whosings_matches **matches, whosings_error *error);

/* Keeps a user's word on whether someone sings on these tracks, for later searches. A `start_s` in
 * the request is a time at which the voice that is meant sings. Fails with INPUT for an unknown id.
 */
WHOSINGS_FALLIBLE int whosings_mark_tracks(whosings *context, const char *singer,
                                           whosings_mark mark, const int64_t *ids, size_t count,
                                           const whosings_request *request, whosings_error *error);

/* One version of a tune. */
typedef struct {
    const char *name;
    const char *kind;
    size_t note_count;
    double duration_s;
} whosings_tune;

typedef struct {
    size_t count;
    const whosings_tune *const *items; /* in order of name */
} whosings_tunes;

WHOSINGS_FALLIBLE int whosings_list_tunes(whosings *context, whosings_tunes **tunes,
                                          whosings_error *error);
WHOSINGS_FALLIBLE int whosings_remove_tunes(whosings *context, const char *const *names,
                                            size_t count, whosings_error *error);

#ifdef __cplusplus
}
#endif

#endif
