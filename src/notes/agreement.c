#include "notes/agreement.h"

#include <math.h>

constexpr double PHRASE_NOTES = 15;
constexpr double VERSE_NOTES = 80;
/* So that one leap, or one grace note, does not decide. */
constexpr double MAX_STEP_SEMITONES = 5;
constexpr double SHORTEST_S = 0.05;
/* Higher ones only tell a machine from a good singer. */
constexpr double MAX_CORRELATION = 0.9;
/* Added to each sum of squares, so that a series that never varies agrees with nothing. */
constexpr double LEAST_SPREAD = 0.01;

typedef struct {
    double count, x, y, xx, yy, xy;
} sums;

static void add(sums *s, double x, double y) {
    *s = (sums){s->count + 1, s->x + x, s->y + y, s->xx + x * x, s->yy + y * y, s->xy + x * y};
}

static double limited(double value, double limit) {
    return fmin(fmax(value, -limit), limit);
}

static double weighted_z(const sums *s) {
    if (s->count < 3) {
        return 0;
    }
    const double spread_x = s->xx - s->x * s->x / s->count + LEAST_SPREAD;
    const double spread_y = s->yy - s->y * s->y / s->count + LEAST_SPREAD;
    const double correlation = (s->xy - s->x * s->y / s->count) / sqrt(spread_x * spread_y);
    return atanh(limited(correlation, MAX_CORRELATION)) * ws_weight_of_notes((size_t)s->count + 1);
}

ws_agreement ws_agreement_of(const ws_notes *placed, const ws_notes *score) {
    sums steps = {};
    sums rhythm = {};
    const ws_note *sung = placed->items;
    const ws_note *written = score->items;
    for (size_t j = 0, last = SIZE_MAX; j < score->count; j++) {
        if (sung[j].midi > 0 && last != SIZE_MAX) {
            add(&steps, limited(sung[j].midi - sung[last].midi, MAX_STEP_SEMITONES),
                limited(written[j].midi - written[last].midi, MAX_STEP_SEMITONES));
            add(&rhythm, log(fabs(sung[j].onset_s - sung[last].onset_s) + SHORTEST_S),
                log(written[j].onset_s - written[last].onset_s + SHORTEST_S));
        }
        last = sung[j].midi > 0 ? j : last;
    }
    return (ws_agreement){weighted_z(&steps), weighted_z(&rhythm)};
}

double ws_weight_of_notes(size_t count) {
    return sqrt(fmin((double)count, VERSE_NOTES) / PHRASE_NOTES);
}
