/* MIDI files such as notation programs and sequencers write, and takes that are graded by them. */
#ifndef TESTS_SUPPORT_SCORES_H
#define TESTS_SUPPORT_SCORES_H

#include "grading/performance.h"

typedef struct {
    const char *name;
    int channel;
    ws_notes notes[3]; /* which sound together */
    int bend;          /* every other note is written this many semitones low, and bent up */
} test_track;

/* At 120 beats a minute in 4/4, after a first bar of `upbeat` beats unless that is 0. */
void test_write_tracks(const char *path, const test_track *tracks, size_t count, int upbeat);

/* What is heard of these notes, with vibrato of this depth. */
ws_transcription test_hear(const ws_notes *sung, float vibrato_semitones);

/* Grades a take of these notes by a file. `track` may be null. */
ws_performance test_grade(const ws_notes *sung, const char *score, const char *track);

#endif
