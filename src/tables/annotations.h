/* Pitch files (time_s, hz) and note files (onset_s, offset_s, midi, and perhaps lyric). Each reader
 * appends to an array that the caller frees, also after a failure. */
#ifndef WS_TABLES_ANNOTATIONS_H
#define WS_TABLES_ANNOTATIONS_H

#include "audio/input.h"

typedef struct {
    double time_s;
    double hz; /* 0 where nobody sings */
} ws_pitch_row;

typedef struct {
    double onset_s;
    double offset_s;
    double midi;
    char lyric[64]; /* empty where the file has none */
} ws_note_row;

typedef WS_ARRAY(ws_pitch_row) ws_pitch_rows;
typedef WS_ARRAY(ws_note_row) ws_note_rows;

/* Times must rise. An empty, negative or NaN pitch, as other tools mark silence, becomes 0. */
[[nodiscard]] int ws_pitch_file_read(const ws_input *input, ws_pitch_rows *rows, ws_error *error);
/* The notes come sorted by onset. */
[[nodiscard]] int ws_note_file_read(const ws_input *input, ws_note_rows *rows, ws_error *error);

#endif
