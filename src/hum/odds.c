/* A multinomial logit over the contenders and "none of them", whose logit is 0. A match counts by
 * how close it is in contour and in notes, and by how far it stands above its rivals: the next few
 * of the tunes and the decoys together. */
#include "hum/odds.h"

#include "hum/note_fit.h"
#include "notes/agreement.h"

#include <math.h>
#include <string.h>

constexpr int RIVAL_COUNT = 5;
constexpr float USUAL_QUERY_S = 8;
constexpr float LONGEST_QUERY_S = 16; /* that the matcher uses */

/* By bench/fit_decisions.py, with half of the queries' tunes absent. */
static const double WEIGHTS[WS_HUM_EVIDENCE_COUNT] = {0.974,  6.655,   5.880, -22.242, 9.604,
                                                      2.304,  -0.303,  1.031, -4.126,  5.408,
                                                      12.358, -12.502, -3.867};

/* What a query gets from tunes that are not its own. */
typedef struct {
    double chance; /* the decoys' closeness */
    double runner_up;
    double closeness; /* these are means over the rivals */
    double strict, loose;
} background;

typedef struct {
    const ws_decoys *decoys;
    ws_tune_lines tunes; /* the decoys are numbered after them */
    const ws_notes *hummed;
    ws_contenders *contenders;
    ws_note_fit fits[WS_CONTENDER_COUNT];
} weighing;

[[nodiscard]] static int fit_rival(const weighing *w, const ws_tune_match *rival, ws_note_fit *fit,
                                   ws_error *error) {
    for (size_t i = 0; i < w->contenders->count; i++) {
        if (w->contenders->matches[i].tune == rival->tune) {
            *fit = w->fits[i];
            return 0;
        }
    }
    const ws_line *decoy = &w->decoys->lines[rival->tune - w->tunes.count];
    return ws_fit_notes(w->hummed, decoy, rival->start_s, fit, error);
}

[[nodiscard]] static int measure_background(const weighing *w, const ws_line *query,
                                            background *found, ws_error *error) {
    ws_tune_match field[WS_DECOY_COUNT + WS_CONTENDER_COUNT];
    WS_TRY(ws_decoys_match(w->decoys, query, field, &found->chance, error));
    for (size_t i = 0; i < WS_DECOY_COUNT; i++) {
        field[i].tune += w->tunes.count;
    }
    memcpy(field + WS_DECOY_COUNT, w->contenders->matches, w->contenders->count * sizeof *field);
    ws_sort_matches(field, WS_DECOY_COUNT + w->contenders->count);
    found->runner_up = ws_closeness(field[1].score);
    for (size_t i = 1; i <= RIVAL_COUNT; i++) {
        ws_note_fit fit;
        WS_TRY(fit_rival(w, &field[i], &fit, error));
        found->closeness += ws_closeness(field[i].score) / RIVAL_COUNT;
        found->strict += fit.strict / RIVAL_COUNT;
        found->loose += fit.loose / RIVAL_COUNT;
    }
    return 0;
}

static double logit_of(const weighing *w, size_t i, const background *rivals, double length) {
    const ws_tune_match *match = &w->contenders->matches[i];
    const double own = ws_closeness(match->score);
    const double weight = ws_weight_of_notes(w->hummed->count);
    const double evidence[WS_HUM_EVIDENCE_COUNT] = {1,
                                                    own,
                                                    rivals->chance,
                                                    rivals->closeness,
                                                    rivals->runner_up,
                                                    (own - rivals->closeness) * length,
                                                    log((double)w->tunes.lines[match->tune].count),
                                                    w->fits[i].rhythm,
                                                    weight,
                                                    weight * w->fits[i].strict,
                                                    weight * w->fits[i].loose,
                                                    weight * rivals->strict,
                                                    weight * rivals->loose};
    memcpy(w->contenders->evidence[i], evidence, sizeof evidence);
    double logit = 0;
    for (size_t k = 0; k < WS_HUM_EVIDENCE_COUNT; k++) {
        logit += WEIGHTS[k] * evidence[k];
    }
    return logit;
}

int ws_weigh_contenders(const ws_decoys *decoys, ws_tune_lines tunes, const ws_line *query,
                        const ws_notes *hummed, ws_contenders *contenders, ws_error *error) {
    const ws_notes opening = {hummed->items, WS_MIN(hummed->count, WS_MAX_FITTED_NOTES), 0};
    weighing w = {decoys, tunes, &opening, .contenders = contenders};
    for (size_t i = 0; i < contenders->count; i++) {
        const ws_tune_match *match = &contenders->matches[i];
        WS_TRY(ws_fit_notes(hummed, &tunes.lines[match->tune], match->start_s, &w.fits[i], error));
    }
    background rivals = {};
    WS_TRY(measure_background(&w, query, &rivals, error));
    const double length = logf(fminf(ws_line_length_s(query), LONGEST_QUERY_S) / USUAL_QUERY_S);
    double odds[WS_CONTENDER_COUNT];
    double total = 1;
    for (size_t i = 0; i < contenders->count; i++) {
        total += odds[i] = exp(logit_of(&w, i, &rivals, length));
    }
    for (size_t i = 0; i < contenders->count; i++) {
        contenders->matches[i].probability = (float)(odds[i] / total);
    }
    return 0;
}
