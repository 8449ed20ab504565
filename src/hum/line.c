#include "hum/line.h"

#include "kernels/warp_kernels.h"

#include <math.h>
#include <stdlib.h>

/* Chosen with the constants of contour.c. */
constexpr double MAX_REST_S = 1.2;
constexpr double MAX_NOTE_S = 3;
constexpr double QUICKEST_PACE_S = 0.25;
constexpr double SLOWEST_PACE_S = 0.65;
constexpr float MAX_SLIDE_SEMITONES = 2; /* further from its two notes, a frame is an error */

/* What to multiply times by, so that the typical time from note to note is a singable one. */
static double pace_correction(const ws_notes *notes) {
    double sum = 0;
    for (size_t i = 0; i < notes->count; i++) {
        const ws_note *note = &notes->items[i];
        const double end_s = i + 1 < notes->count ? note[1].onset_s : note->offset_s;
        sum += log(fmin(fmax(end_s - note->onset_s, WS_PITCH_HOP_S), 4));
    }
    const double pace_s = exp(sum / (double)notes->count);
    return fmin(fmax(pace_s, QUICKEST_PACE_S), SLOWEST_PACE_S) / pace_s;
}

static double rest_after_s(const ws_notes *notes, size_t i, double scale) {
    const ws_note *note = &notes->items[i];
    return i + 1 < notes->count ? fmin(scale * (note[1].onset_s - note->offset_s), MAX_REST_S) : 0;
}

static ws_step make_step(double until_s, double onset_s, float midi, bool is_attack) {
    const int16_t even = (int16_t)(2 * lrintf(midi * WS_WARP_SEMITONE / 2));
    return (ws_step){(float)until_s, (float)onset_s, even, is_attack};
}

int ws_line_from_notes(const ws_notes *notes, ws_line *line, ws_error *error) {
    *line = (ws_line){malloc(notes->count * sizeof *line->steps), notes->count};
    if (!line->steps) {
        return ws_fail_memory(error);
    }
    const double scale = pace_correction(notes);
    double time_s = 0;
    for (size_t i = 0; i < notes->count; i++) {
        const ws_note *note = &notes->items[i];
        const double length_s = fmin(scale * (note->offset_s - note->onset_s), MAX_NOTE_S);
        time_s += fmax(length_s + rest_after_s(notes, i, scale), WS_PITCH_HOP_S);
        line->steps[i] = make_step(time_s, note->onset_s, note->midi, true);
    }
    return 0;
}

/* Adds the frames from one onset to the next. Returns the time on the line's clock. */
static double add_sung_note(const ws_pitch_frames *pitch, const ws_note *note, bool is_last,
                            double time_s, double step_s, ws_line *line) {
    const float next_midi = is_last ? note->midi : note[1].midi;
    const float low = fminf(note->midi, next_midi) - MAX_SLIDE_SEMITONES;
    const float high = fmaxf(note->midi, next_midi) + MAX_SLIDE_SEMITONES;
    const size_t first = ws_frame_at(pitch, note->onset_s);
    const size_t offset = ws_frame_at(pitch, note->offset_s);
    const size_t end = is_last ? offset : ws_frame_at(pitch, note[1].onset_s);
    double rest_s = 0;
    for (size_t frame = first; frame < end; frame++) {
        const bool is_sung = pitch->midi[frame] > fmaxf(low, 0) && pitch->midi[frame] < high;
        rest_s = is_sung || frame < offset ? 0 : rest_s + step_s;
        if (rest_s < MAX_REST_S) {
            time_s += step_s;
            line->steps[line->count++] =
                make_step(time_s, ws_frame_time_s(pitch, frame),
                          is_sung ? pitch->midi[frame] : note->midi, frame == first);
        }
    }
    return time_s;
}

int ws_line_from_pitch(const ws_pitch_frames *pitch, const ws_notes *notes, ws_line *line,
                       ws_error *error) {
    *line = (ws_line){malloc((pitch->frame_count + 1) * sizeof *line->steps), 0};
    if (!line->steps) {
        return ws_fail_memory(error);
    }
    const double step_s = pace_correction(notes) * WS_PITCH_HOP_S;
    const ws_note *last = &notes->items[notes->count - 1];
    double time_s = 0;
    for (const ws_note *note = notes->items; note <= last; note++) {
        time_s = add_sung_note(pitch, note, note == last, time_s, step_s, line);
    }
    line->steps[line->count++] = make_step(time_s + step_s, last->offset_s, last->midi, false);
    return 0;
}

void ws_line_free(ws_line *line) {
    free(line->steps);
    *line = (ws_line){};
}

float ws_line_length_s(const ws_line *line) {
    return line->steps[line->count - 1].until_s;
}

const ws_step *ws_line_step_at(const ws_line *line, float time_s) {
    size_t low = 0;
    size_t high = line->count - 1;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (line->steps[middle].until_s <= time_s) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return &line->steps[low];
}

void ws_line_sample(const ws_line *line, float start_s, float frame_s, size_t count,
                    int16_t *pitches) {
    const float length_s = ws_line_length_s(line);
    const ws_step *step = ws_line_step_at(line, start_s);
    for (size_t i = 0; i < count; i++) {
        bool has_attack = start_s == 0 && i == 0;
        float time_s = start_s + ((float)i + 0.5F) * frame_s;
        if (time_s >= length_s) {
            start_s -= time_s - fmodf(time_s, length_s);
            time_s = fmodf(time_s, length_s);
            step = line->steps;
            has_attack = true;
        }
        while (step->until_s <= time_s) {
            step++;
            has_attack |= step->is_attack;
        }
        pitches[i] = (int16_t)(step->pitch | has_attack);
    }
}
