/* The names of notes. A key is its signature: sharps, or flats if negative. */
#ifndef WS_NOTES_SPELLING_H
#define WS_NOTES_SPELLING_H

#include "notes/note.h"

/* Gives C#, Eb, F#, Ab and Bb, for notes that have no key. */
constexpr int WS_NO_KEY = -1;

typedef struct {
    char text[16];
} ws_note_name;

/* Such as "F#4". */
ws_note_name ws_name_in_key(int midi, int key);
/* As the score spells the note, or else as its key does. */
ws_note_name ws_written_name(const ws_note *note);

int ws_transposed_key(int key, int semitones);

/* Files that state no key have C major. Gives such notes the key that holds most of them. */
void ws_guess_key(ws_notes *notes);

#endif
