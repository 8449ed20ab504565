/* As in the report, a miss by a half step or an octave costs less than any other. The cost of a
 * miss follows a Gaussian, whose variance at each written note is the singer's when they are known.
 * We depart from it in letting the query match any stretch of the tune, in any of 16 keys. */
#include "hum/edit.h"

#include "kernels/warp_kernels.h"
#include "notes/tuning.h"

#include <math.h>

constexpr int MAX_QUERY_NOTES = 48;
constexpr int KEY_COUNT = 16;
constexpr int MIDI_COUNT = 128;
constexpr int MAX_MISS = 2 * MIDI_COUNT + KEY_COUNT;
/* Two gaps cost more than one wrong note. */
constexpr int WRONG_COST = 40;
constexpr int GAP_COST = 28;
constexpr int OCTAVE_COST = 14;
constexpr double USUAL_VARIANCE = 1;      /* puts a half step at 0.4 of a wrong note */
constexpr double ROUNDING_VARIANCE = 0.5; /* what whole semitones add to a singer's own */
constexpr double PRIOR_NOTES = 10;        /* how many notes the usual variance is worth */

typedef struct {
    int notes[MAX_QUERY_NOTES];
    size_t count;
    double mean;
    int16_t costs[MIDI_COUNT][2 * MAX_MISS]; /* by written note, and by miss plus MAX_MISS */
} matcher;

typedef struct {
    int16_t in_key[KEY_COUNT];
} distances;

static double variance_at(const ws_error_model *singer, int written) {
    const ws_error_tally own =
        singer ? ws_error_model_tally(singer, written, written) : (ws_error_tally){};
    return (own.squares_in_key + own.count * ROUNDING_VARIANCE + PRIOR_NOTES * USUAL_VARIANCE) /
           (own.count + PRIOR_NOTES);
}

static void prepare(matcher *m, const ws_notes *query, const ws_error_model *singer) {
    const ws_tuning tuning = ws_tuning_of(query);
    m->count = WS_MIN(query->count, MAX_QUERY_NOTES);
    for (size_t i = 0; i < m->count; i++) {
        m->notes[i] = ws_nearest_note(&tuning, &query->items[i]);
        m->mean += m->notes[i] / (double)m->count;
    }
    for (int written = 0; written < MIDI_COUNT; written++) {
        const double variance = variance_at(singer, written);
        for (int miss = -MAX_MISS; miss < MAX_MISS; miss++) {
            const int folded = abs(miss) > 6 ? abs(miss) - 12 : miss;
            const double near = abs(folded) > 6 ? 0 : exp(-folded * folded / (2 * variance));
            const double cost = WRONG_COST * (1 - near) + (folded != miss ? OCTAVE_COST : 0);
            m->costs[written][MAX_MISS + miss] = (int16_t)lrint(fmin(cost, WRONG_COST));
        }
    }
}

static int written_note(const ws_step *step) {
    return WS_MIN((step->pitch + WS_WARP_SEMITONE / 2) / WS_WARP_SEMITONE, MIDI_COUNT - 1);
}

/* Turns the distances from query note i on, for a match that starts at the next written note, into
 * those for one that starts at this one. Lane k is the key `highest_key - k`. */
static void step_back(const matcher *m, int written, int highest_key, distances *column) {
    distances diagonal = column[m->count];
    distances below = diagonal;
    for (size_t i = m->count; i-- > 0;) {
        const int16_t *costs = &m->costs[written][MAX_MISS + m->notes[i] - written - highest_key];
        const distances beside = column[i];
#pragma GCC unroll 1 /* unrolled, it is not vectorised */
        for (int k = 0; k < KEY_COUNT; k++) {
            const int16_t paired = (int16_t)(diagonal.in_key[k] + costs[k]);
            const int16_t gapped = (int16_t)(WS_MIN(beside.in_key[k], below.in_key[k]) + GAP_COST);
            below.in_key[k] = WS_MIN(paired, gapped);
        }
        column[i] = below;
        diagonal = beside;
    }
}

static ws_tune_match match_tune(const matcher *m, const ws_line *tune) {
    double mean = 0;
    for (size_t j = 0; j < tune->count; j++) {
        mean += written_note(&tune->steps[j]) / (double)tune->count;
    }
    const int highest_key = (int)lrint(m->mean - mean) + KEY_COUNT / 2;
    distances column[MAX_QUERY_NOTES + 1];
    for (size_t i = 0; i <= m->count; i++) {
        for (int k = 0; k < KEY_COUNT; k++) {
            column[i].in_key[k] = (int16_t)((m->count - i) * GAP_COST);
        }
    }
    ws_tune_match best = {};
    int least = INT16_MAX;
    for (size_t j = tune->count; j-- > 0;) {
        step_back(m, written_note(&tune->steps[j]), highest_key, column);
        for (int k = 0; k < KEY_COUNT; k++) {
            if (column[0].in_key[k] <= least) {
                least = column[0].in_key[k];
                best.start_s = tune->steps[j].onset_s;
                best.transposition = (float)(highest_key - k);
            }
        }
    }
    best.score = 1 - (float)least / (float)(m->count * GAP_COST);
    return best;
}

int ws_edit_match(ws_tune_lines tunes, const ws_notes *query, const ws_error_model *singer,
                  ws_tune_match *matches, ws_error *error) {
    matcher *m = calloc(1, sizeof *m);
    if (!m) {
        return ws_fail_memory(error);
    }
    prepare(m, query, singer);
    for (size_t i = 0; i < tunes.count; i++) {
        matches[i] = match_tune(m, &tunes.lines[i]);
        matches[i].tune = i;
    }
    free(m);
    return 0;
}
