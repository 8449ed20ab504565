/* A melody as an unbroken line of pitch: what tunes and queries become before they are compared.
 * A rest holds the note before it, and a long rest is cut short. */
#ifndef WS_HUM_LINE_H
#define WS_HUM_LINE_H

#include "notes/note.h"

#include <stdint.h>

typedef struct {
    float until_s;  /* where the step ends, on the line's own clock */
    float onset_s;  /* in the file that it came from */
    int16_t pitch;  /* in the units of kernels/warp_kernels.h */
    bool is_attack; /* a note begins with it */
} ws_step;

typedef struct {
    ws_step *steps;
    size_t count; /* at least 1 */
} ws_line;

/* From at least one note. A tempo that nobody would sing at is brought to one that they would. */
[[nodiscard]] int ws_line_from_notes(const ws_notes *notes, ws_line *line, ws_error *error);

/* From the frames between the first of the notes and the last, which keeps slides and the singer's
 * own tuning. */
[[nodiscard]] int ws_line_from_pitch(const ws_pitch_frames *pitch, const ws_notes *notes,
                                     ws_line *line, ws_error *error);
void ws_line_free(ws_line *line);

float ws_line_length_s(const ws_line *line);
const ws_step *ws_line_step_at(const ws_line *line, float time_s);

/* The pitch, in 64ths of a semitone, at the middles of `count` frames that begin at `start_s`.
 * The lowest bit is set in a frame in which a note begins. Past its end the line begins again, as
 * a singer does. */
void ws_line_sample(const ws_line *line, float start_s, float frame_s, size_t count,
                    int16_t *pitches);

#endif
