/* Notes, sung or written, and the pitch track that sung ones are cut from. */
#ifndef WS_NOTES_NOTE_H
#define WS_NOTES_NOTE_H

#include "base/array.h"
#include "dsp/scale.h"
#include "voice/frame.h"

#include <stdint.h>
#include <whosings/analysis.h>

constexpr double WS_PITCH_HOP_S = WS_VOICE_HOP_S;

constexpr int WS_LYRIC_SIZE = 32;

typedef struct {
    double onset_s;
    double offset_s;
    float midi; /* fractional when sung */
    /* The rest is what a score says. */
    int bar;    /* as printed, so an upbeat is bar 0 */
    float beat; /* from 1, in the unit of the time signature; 0 for a note that is in no bar */
    int8_t key; /* the signature: sharps, or flats if negative */
    bool is_spelled;
    int8_t spelling; /* if so, its place on the line of fifths: F is -1, C is 0 and F# is 6 */
    uint8_t staff;   /* of its part, from 0 */
    uint8_t voice;
    bool joins_next; /* its word goes on in the next syllable */
    char lyric[WS_LYRIC_SIZE];
} ws_note;

/* As the public API gives it. The result points to `name` and `lyric`. */
whosings_note ws_public_note(const ws_note *note, const char *name, const char *lyric);

/* In order of onset. */
typedef WS_ARRAY(ws_note) ws_notes;

/* Frame i is centred at start_s + i * WS_PITCH_HOP_S. */
typedef struct {
    float *midi; /* 0 where nobody sings */
    size_t frame_count;
    double start_s;
} ws_pitch_frames;

/* The first frame at or after a time, kept within 0..frame_count. */
size_t ws_frame_at(const ws_pitch_frames *pitch, double time_s);
double ws_frame_time_s(const ws_pitch_frames *pitch, size_t frame);

/* From C upward. */
extern const char *const WS_NOTE_NAMES[12];

/* Sorts the values. 0 when there are none. */
float ws_median(float *values, size_t count);

#endif
