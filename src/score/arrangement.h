/* What every reader of scores gives: parts, whose notes may overlap. */
#ifndef WS_SCORE_ARRANGEMENT_H
#define WS_SCORE_ARRANGEMENT_H

#include "notes/note.h"

constexpr int WS_PART_NAME_SIZE = 64;
constexpr int WS_MAX_PARTS = 1000;
constexpr int WS_MAX_SCORE_NOTES = 1000000;
/* Far longer than any song. It bounds what is built from a score. */
constexpr double WS_MAX_SCORE_S = 6 * 3600;
/* Onsets this close make a chord, also when played by hand. */
constexpr double WS_CHORD_S = 0.03;

/* An instrument or singer; in MIDI, one channel of one track. */
typedef struct {
    char name[WS_PART_NAME_SIZE];
    bool is_drums;
    ws_notes notes;
    ws_notes lyrics; /* only their onsets and words are set */
} ws_score_part;

/* A zeroed one is empty. */
typedef struct {
    WS_ARRAY(ws_score_part) parts; /* those with notes */
    ws_notes lyrics;               /* for the parts that have none */
    bool is_sequence;              /* the parts play in turn */
    const char *flaw;              /* a clause, if the file is faulty but was read whole */
} ws_arrangement;

void ws_arrangement_free(ws_arrangement *arrangement);

/* Appends an empty part. `file` is for messages. */
[[nodiscard]] int ws_arrangement_add_part(ws_arrangement *arrangement, const char *file,
                                          ws_score_part **part, ws_error *error);

/* Sorts by onset, and a chord from the top. */
void ws_sort_notes(ws_notes *notes);

/* Copies as many whole characters as fit, with each run of white space as one space. Text that is
 * not UTF-8 is Windows-1252, as MIDI files and old charts have it. */
void ws_copy_score_text(char *target, size_t capacity, const char *text, size_t size);

/* For syllables as karaoke files write them, with spaces, slashes or hyphens to show the words:
 * takes those off, and sets joins_next. */
void ws_tidy_syllables(ws_notes *lyrics);

#endif
