/* How far each note was from its mark, in pitch and in time. */
#ifndef WS_NOTES_INTONATION_H
#define WS_NOTES_INTONATION_H

#include "notes/note.h"

#include <whosings/analysis.h>

/* For a note that was not sung, sung.midi is 0 and the errors are NaN. */
typedef struct {
    ws_note written; /* with no score: the nearest semitone, and in no bar */
    ws_note sung;
    int key_shift_semitones; /* in force at this note */
    double error_cents;      /* positive is sharp */
    double timing_error_s;   /* against the local tempo; positive is late, NaN is unknown */
} ws_note_error;

/* The tuning that errors are counted from. */
typedef struct {
    whosings_reference source;
    double offset; /* in semitones from A = 440 Hz; the singer's is found, and need not be given */
} ws_reference;

typedef struct {
    WS_ARRAY(ws_note_error) notes;
    size_t first; /* the passage that was sung is notes first..end-1 */
    size_t end;
    size_t sung_count;
    int key_shift_semitones; /* at the start */
    double tuning_cents;     /* the median distance from that key at A = 440 Hz */
    ws_reference reference;
    double drift_cents;      /* from the first note to the last */
    double mean_error_cents; /* of the absolute errors */
} ws_intonation;

/* `sung` has one note for each written one, as in ws_alignment. `forgives_octaves` moves each
 * written note to the octave in which it was sung. Release the result with
 * ws_array_free(&result->notes). */
[[nodiscard]] int ws_intonation_against_score(const ws_notes *sung, const ws_notes *score,
                                              ws_reference reference, bool forgives_octaves,
                                              ws_intonation *result, ws_error *error);

/* Each note is taken to be meant as the nearest semitone of the singer's own tuning. */
[[nodiscard]] int ws_intonation_unaided(const ws_notes *sung, ws_reference reference,
                                        ws_intonation *result, ws_error *error);

#endif
