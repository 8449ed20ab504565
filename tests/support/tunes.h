/* Made-up tunes, and renderings of them whose every note is known. */
#ifndef TESTS_SUPPORT_TUNES_H
#define TESTS_SUPPORT_TUNES_H

#include "notes/note.h"

#include <stdint.h>

/* A random walk on a major scale, in 4/4 at 120 beats a minute, with no rests. */
ws_notes test_tune(uint64_t seed, size_t count);

/* Notes first..end-1, from 0.5 s, transposed and stretched, with 60 ms of silence after each. */
ws_notes test_rendering(const ws_notes *tune, size_t first, size_t end, float shift,
                        double stretch);

/* The notes as frames, with vibrato at 5.5 Hz of this depth to either side. The caller frees
 * `midi`. */
ws_pitch_frames test_pitch_of(const ws_notes *notes, float vibrato_semitones);

void test_write_midi(const char *path, const ws_notes *notes);

#endif
