/* Cue sheets, which divide a file that holds a whole album into its tracks. */
#ifndef WS_AUDIO_CUE_H
#define WS_AUDIO_CUE_H

#include "audio/input.h"

typedef struct {
    const char *file; /* as the sheet names it, without any folder; "" if it names none */
    int number;
    double start_s;             /* its INDEX 01, so a gap belongs to the track before */
    const char *artist, *title; /* or null */
} ws_cue_track;

/* Starts zeroed. Free it also after a failure. */
typedef struct {
    WS_ARRAY(ws_cue_track) tracks;
    ws_strings texts;
} ws_cue_sheet;

/* These fail with INPUT, and the line, if a time is wrong or out of order. `text` is UTF-8. */
[[nodiscard]] int ws_cue_parse(const char *name, const char *text, ws_cue_sheet *sheet,
                               ws_error *error);
[[nodiscard]] int ws_cue_read(const char *path, ws_cue_sheet *sheet, ws_error *error);
void ws_cue_free(ws_cue_sheet *sheet);

#endif
