/* The one reader of scores: MIDI, MusicXML, an UltraStar chart, a table of notes, or a recording.
 * The kind is told from the content. */
#ifndef WS_SCORE_SHEET_H
#define WS_SCORE_SHEET_H

#include "notes/transcribe.h"
#include "score/lines.h"

/* What a folder of tunes may hold beside recordings. */
#define WS_SCORE_EXTENSIONS ".mid .midi .kar .rmi .musicxml .mxl .xml"

typedef enum {
    WS_SHEET_MIDI,
    WS_SHEET_MUSICXML,
    WS_SHEET_ULTRASTAR,
    WS_SHEET_NOTES,
    WS_SHEET_RECORDING,
} ws_sheet_kind;

extern const char *const WS_SHEET_KIND_NAMES[WS_SHEET_RECORDING + 1];

/* A zeroed one is empty. */
typedef struct {
    ws_sheet_kind kind;
    ws_score_lines lines; /* the likeliest melody first */
    char *warning;        /* a sentence if the file was faulty, or null */
} ws_sheet;

/* `track` is null for every part, or a part's name or number from 1, and may go on with "/" and a
 * line's name. The input's part chooses a passage. A recording's notes are as they were sung, and
 * one with no voice has no line; any other score with no notes is an error. Free the sheet also
 * after a failure. */
[[nodiscard]] int ws_sheet_read(const ws_transcriber *transcriber, const ws_input *input,
                                const char *track, ws_sheet *sheet, ws_error *error);

/* The same for grading against: a recording must have a voice, and notes that were sung are brought
 * to the semitones that were meant. */
[[nodiscard]] int ws_sheet_read_written(const ws_transcriber *transcriber, const ws_input *input,
                                        const char *track, ws_sheet *sheet, ws_error *error);

void ws_sheet_free(ws_sheet *sheet);

#endif
