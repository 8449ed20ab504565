/* Notes, sung or written, and the pitch track that sung ones are cut from. */
#ifndef WS_NOTES_NOTE_H
#define WS_NOTES_NOTE_H

#include "base/array.h"
#include "dsp/scale.h"
#include "voice/frame.h"

constexpr double WS_PITCH_HOP_S = WS_VOICE_HOP_S;

typedef struct {
    double onset_s;
    double offset_s;
    float midi; /* fractional when sung */
    int bar;    /* from 1; 0 for a note that no score places */
    float beat; /* from 1, in the unit of the time signature */
} ws_note;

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

typedef struct {
    char text[16];
} ws_note_name;

/* Of the nearest semitone, such as "C#4". */
ws_note_name ws_name_note(float midi);

/* Sorts the values. 0 when there are none. */
float ws_median(float *values, size_t count);

#endif
