/* A beginner on the right tune fits it no better than a good singer fits a wrong one. But the
 * beginner fits it much better than other tunes, so the fit is weighed against chance: by notes,
 * against the score backwards and upside down, and by contour, against made-up tunes. */
#include "grading/verdict.h"

#include "base/scope.h"
#include "hum/decoys.h"
#include "notes/agreement.h"

#include <math.h>
#include <string.h>

constexpr double EXCERPT_S = 8;
constexpr int MAX_EXCERPTS = 6;
constexpr int MAX_CHANCE_NOTES = 80;
constexpr int MAX_CHANCE_SCORE_NOTES = 400;

/* A long, close fit needs no weighing. */
constexpr float SURE_FIT = 0.7F;
constexpr float SURE_GAIN = 25;

/* Both by bench/fit_decisions.py. The second lets through 1 in 100 of its wrong scores. */
static const double WEIGHTS[WS_EVIDENCE_COUNT] = {-1.296, 5.319,  -0.702, 3.355,  0.694,
                                                  1.203,  -4.119, -6.505, -7.939, 13.757,
                                                  -1.594, 1.197,  -5.344, 1.719};
constexpr double LEAST_LOGIT = 0.99;

/* Of the singing, about EXCERPT_S from the note `first`, or from earlier if too little is left. */
static ws_notes excerpt_from(const ws_notes *sung, size_t first) {
    size_t end = first + 1;
    while (end < sung->count && sung->items[end].onset_s < sung->items[first].onset_s + EXCERPT_S) {
        end++;
    }
    while (first && sung->items[end - 1].onset_s < sung->items[first - 1].onset_s + EXCERPT_S) {
        first--;
    }
    return (ws_notes){sung->items + first, end - first, 0};
}

typedef struct {
    ws_line line;
    ws_contour_index *index;
    ws_decoys decoys;
} contours;

static void close_contours(contours *c) {
    ws_contour_index_free(c->index);
    ws_line_free(&c->line);
    ws_decoys_close(&c->decoys);
}

/* Means over excerpts of the aligned passage. */
[[nodiscard]] static int compare_contours(const ws_transcription *heard, const ws_notes *score,
                                          const ws_alignment *alignment, double *closeness,
                                          double *chance, ws_error *error) {
    WS_SCOPED(close_contours) contours c = {};
    WS_TRY(ws_line_from_notes(score, &c.line, error));
    WS_TRY(ws_contour_index_new((ws_tune_lines){&c.line, 1}, &c.index, error));
    WS_TRY(ws_decoys_open(&c.decoys, error));
    const size_t first = WS_MIN(alignment->first_sung, heard->notes.count - 1);
    const ws_note *passage = heard->notes.items + first;
    const double length_s =
        passage[WS_MAX(alignment->sung_count, 1) - 1].offset_s - passage->onset_s;
    const size_t count = (size_t)fmin(fmax(round(length_s / EXCERPT_S), 1), MAX_EXCERPTS);
    *closeness = *chance = 0;
    for (size_t i = 0; i < count; i++) {
        const ws_notes excerpt =
            excerpt_from(&heard->notes, first + i * alignment->sung_count / count);
        WS_SCOPED(ws_line_free) ws_line query = {};
        ws_tune_match matches[WS_DECOY_COUNT];
        double usual;
        WS_TRY(ws_line_from_pitch(&heard->pitch, &excerpt, &query, error));
        WS_TRY(ws_decoys_match(&c.decoys, &query, matches, &usual, error));
        WS_TRY(ws_contour_match(c.index, &query, matches, error));
        *chance += usual / (double)count;
        *closeness += ws_closeness(matches->score) / (double)count;
    }
    return 0;
}

/* The mean fit with the score's three mirror images, which have its intervals and its lengths. */
[[nodiscard]] static int fit_by_chance(const ws_notes *sung, const ws_notes *score,
                                       ws_tolerance tolerance, double *fit, ws_error *error) {
    const ws_notes opening = {sung->items, WS_MIN(sung->count, MAX_CHANCE_NOTES), 0};
    const size_t count = WS_MIN(score->count, MAX_CHANCE_SCORE_NOTES);
    WS_FREED ws_notes image = {};
    WS_TRY(ws_array_append(&image, nullptr, count, error));
    *fit = 0;
    for (int kind = 1; kind <= 3; kind++) {
        const bool is_backwards = kind & 1;
        for (size_t i = 0; i < count; i++) {
            const ws_note *note = &score->items[is_backwards ? count - 1 - i : i];
            image.items[i] = (ws_note){.onset_s = is_backwards ? -note->offset_s : note->onset_s,
                                       .offset_s = is_backwards ? -note->onset_s : note->offset_s,
                                       .midi = kind & 2 ? 128 - note->midi : note->midi};
        }
        WS_FREED ws_alignment alignment = {};
        WS_TRY(ws_align(&opening, &image, tolerance, -INFINITY, &alignment, error));
        *fit += alignment.fit / 3;
    }
    return 0;
}

/* Near 1 only where the take and the score cover each other from end to end. */
static double wholeness(const ws_alignment *alignment, size_t sung_count) {
    const ws_notes *placed = &alignment->sung;
    size_t first = 0;
    size_t end = placed->count;
    while (first < end && placed->items[first].midi <= 0) {
        first++;
    }
    while (first < end && placed->items[end - 1].midi <= 0) {
        end--;
    }
    const double written_share = (double)(end - first) / (double)placed->count;
    return pow(written_share * (double)alignment->sung_count / (double)sung_count, 4);
}

int ws_gather_evidence(const ws_transcription *heard, const ws_notes *score,
                       ws_alignment *alignment, double evidence[WS_EVIDENCE_COUNT],
                       ws_error *error) {
    double closeness;
    double chance;
    double strict_chance;
    double loose_chance;
    WS_FREED ws_alignment loose = {};
    WS_TRY(ws_align(&heard->notes, score, WS_ALIGN_LOOSELY, -INFINITY, &loose, error));
    WS_TRY(compare_contours(heard, score, &loose, &closeness, &chance, error));
    WS_TRY(fit_by_chance(&heard->notes, score, WS_ALIGN_STRICTLY, &strict_chance, error));
    WS_TRY(fit_by_chance(&heard->notes, score, WS_ALIGN_LOOSELY, &loose_chance, error));
    const ws_agreement agreement = ws_agreement_of(&loose.sung, score);
    const double weight = ws_weight_of_notes(WS_MIN(heard->notes.count, score->count));
    const double found[WS_EVIDENCE_COUNT] = {1,
                                             alignment->fit,
                                             loose.fit,
                                             closeness,
                                             agreement.steps,
                                             agreement.rhythm,
                                             weight,
                                             weight * alignment->fit,
                                             weight * strict_chance,
                                             weight * loose.fit,
                                             weight * loose_chance,
                                             weight * closeness,
                                             weight * chance,
                                             wholeness(&loose, heard->notes.count)};
    memcpy(evidence, found, sizeof found);
    if (loose.fit - loose_chance > alignment->fit - strict_chance) {
        ws_swap_alignments(alignment, &loose);
    }
    return 0;
}

int ws_follows_score(const ws_transcription *heard, const ws_notes *score, ws_alignment *alignment,
                     bool *follows, ws_error *error) {
    *follows = alignment->fit > SURE_FIT && alignment->gain > SURE_GAIN;
    if (*follows) {
        return 0;
    }
    double evidence[WS_EVIDENCE_COUNT];
    WS_TRY(ws_gather_evidence(heard, score, alignment, evidence, error));
    double logit = 0;
    for (size_t i = 0; i < WS_EVIDENCE_COUNT; i++) {
        logit += WEIGHTS[i] * evidence[i];
    }
    *follows = logit > LEAST_LOGIT;
    return 0;
}
