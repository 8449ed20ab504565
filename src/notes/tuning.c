/* The offset is the circular mean of the pitches, modulo a semitone. The slope is the one that
 * makes them agree best, at a price that keeps a few notes from inventing a drift. */
#include "notes/tuning.h"

#include <math.h>

constexpr int DRIFT_STEPS = 20;
constexpr double DRIFT_STEP_SEMITONES = 0.1;

ws_tuning ws_tuning_of(const ws_notes *notes) {
    ws_tuning best = {};
    if (notes->count == 0) {
        return best;
    }
    const double count = (double)notes->count;
    const double span_s = fmax(notes->items[notes->count - 1].onset_s - notes->items[0].onset_s, 1);
    const double middle_s = notes->items[0].onset_s + span_s / 2;
    double best_merit = -INFINITY;
    for (int step = -DRIFT_STEPS; step <= DRIFT_STEPS; step++) {
        const double drift = step * DRIFT_STEP_SEMITONES;
        double x = 0;
        double y = 0;
        for (size_t i = 0; i < notes->count; i++) {
            const ws_note *note = &notes->items[i];
            const double level = note->midi - drift * (note->onset_s - middle_s) / span_s;
            x += cos(2 * M_PI * level);
            y += sin(2 * M_PI * level);
        }
        const double merit = hypot(x, y) / count - fabs(drift) / sqrt(count);
        if (merit > best_merit) {
            best_merit = merit;
            best = (ws_tuning){middle_s, atan2(y, x) / (2 * M_PI), drift / span_s};
        }
    }
    return best;
}

float ws_pitch_in_tuning(const ws_tuning *tuning, const ws_note *note) {
    return (float)(note->midi - tuning->offset -
                   tuning->slope * (note->onset_s - tuning->middle_s));
}

int ws_nearest_note(const ws_tuning *tuning, const ws_note *note) {
    return (int)fminf(fmaxf(roundf(ws_pitch_in_tuning(tuning, note)), 0), 127);
}
