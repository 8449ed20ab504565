/* The bars of a MusicXML score as they are written: in quarter notes, and before any repeat. */
#ifndef WS_SCORE_MUSICXML_BARS_H
#define WS_SCORE_MUSICXML_BARS_H

#include "score/arrangement.h"
#include "score/repeats.h"
#include "score/xml.h"

typedef struct {
    ws_note note; /* its times are in quarter notes from the bar line */
    size_t part;
    bool starts_tie;
    bool stops_tie;
    const ws_xml *element; /* for its verses */
} ws_bar_note;

typedef struct {
    double position;
    double quarter_s;
} ws_bar_tempo;

/* Of all the parts together. */
typedef struct {
    int number;
    bool is_implicit;    /* it is not counted, as an upbeat is not */
    double length;       /* of its longest part */
    double metre_length; /* by the time signature; 0 for none */
    double beat_length;  /* likewise */
    uint32_t verses;     /* a bit for each verse that has words here */
    WS_ARRAY(ws_bar_note) notes;
    WS_ARRAY(ws_bar_tempo) tempos;
} ws_bar;

/* Starts zeroed. Both arrays have an item for each bar. */
typedef struct {
    WS_ARRAY(ws_bar) list;
    WS_ARRAY(ws_bar_signs) signs;
} ws_bars;

/* Adds empty parts to `arrangement`. The bars point into `root`. Free them also after a failure. */
[[nodiscard]] int ws_bars_read(const ws_xml *root, const char *name, ws_arrangement *arrangement,
                               ws_bars *bars, ws_error *error);
void ws_bars_free(ws_bars *bars);

/* The verse of a <lyric>, from 1 to WS_MAX_PASSES. */
int ws_verse_of(const ws_xml *lyric);

#endif
