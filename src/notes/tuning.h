/* The semitone grid that a singer keeps to, which may sit off A = 440 Hz and sink or rise. */
#ifndef WS_NOTES_TUNING_H
#define WS_NOTES_TUNING_H

#include "notes/note.h"

typedef struct {
    double middle_s;
    double offset; /* in semitones, at middle_s */
    double slope;  /* in semitones a second */
} ws_tuning;

ws_tuning ws_tuning_of(const ws_notes *notes);

/* With the tuning taken out. */
float ws_pitch_in_tuning(const ws_tuning *tuning, const ws_note *note);
/* From 0 to 127. */
int ws_nearest_note(const ws_tuning *tuning, const ws_note *note);

#endif
