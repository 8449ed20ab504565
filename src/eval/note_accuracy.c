/* The notes are paired by a maximum bipartite matching, found by augmenting paths. */
#include "eval/note_accuracy.h"

#include <math.h>

constexpr double TOLERANCE_S = 0.05;

typedef struct {
    size_t partner; /* a reference note, plus 1 */
    size_t visitor; /* the last search that came here, plus 1 */
} estimate_state;

typedef struct {
    const ws_note_rows *reference;
    const ws_notes *estimate;
    ws_note_criterion criterion;
    estimate_state *states;
} matching;

/* mir_eval rounds to a tenth of a millisecond first. */
static bool is_within(double difference_s, double tolerance_s) {
    return rint(fabs(difference_s) * 1e4) / 1e4 <= tolerance_s;
}

static bool agrees(const ws_note_row *wanted, const ws_note *found, ws_note_criterion criterion) {
    const double slack_s = fmax(TOLERANCE_S, 0.2 * (wanted->offset_s - wanted->onset_s));
    return is_within(found->onset_s - wanted->onset_s, TOLERANCE_S) &&
           (criterion < WS_MATCH_PITCH || fabs(found->midi - wanted->midi) <= 0.5) &&
           (criterion < WS_MATCH_OFFSET || is_within(found->offset_s - wanted->offset_s, slack_s));
}

static bool find_partner(const matching *m, size_t wanted, size_t search) {
    for (size_t i = 0; i < m->estimate->count; i++) {
        estimate_state *state = &m->states[i];
        if (state->visitor != search + 1 &&
            agrees(&m->reference->items[wanted], &m->estimate->items[i], m->criterion)) {
            state->visitor = search + 1;
            if (!state->partner || find_partner(m, state->partner - 1, search)) {
                state->partner = wanted + 1;
                return true;
            }
        }
    }
    return false;
}

int ws_note_compare(const ws_note_rows *reference, const ws_notes *estimate,
                    ws_note_criterion criterion, ws_note_accuracy *accuracy, ws_error *error) {
    const matching m = {reference, estimate, criterion,
                        calloc(estimate->count + 1, sizeof(estimate_state))};
    if (!m.states) {
        return ws_fail_memory(error);
    }
    double pairs = 0;
    for (size_t i = 0; i < reference->count; i++) {
        pairs += find_partner(&m, i, i);
    }
    free(m.states);
    const double found = (double)estimate->count;
    const double wanted = (double)reference->count;
    *accuracy =
        pairs ? (ws_note_accuracy){pairs / found, pairs / wanted, 2 * pairs / (found + wanted)}
              : (ws_note_accuracy){};
    return 0;
}
