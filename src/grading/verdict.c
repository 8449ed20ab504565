/* A beginner on the right tune fits it no better than a good singer fits a wrong one. But the
 * beginner fits it much better than other tunes, so the fit is weighed against chance: by notes,
 * against the score backwards and upside down, and by contour, against made-up tunes. */
#include "grading/verdict.h"

#include "base/scope.h"
#include "hum/decoys.h"

#include <math.h>
#include <string.h>

constexpr double EXCERPT_S = 8;
constexpr int MAX_EXCERPTS = 4;
constexpr int USUAL_NOTE_COUNT = 15;
constexpr int MAX_CHANCE_NOTES = 40;
constexpr int MAX_CHANCE_SCORE_NOTES = 400;

/* By bench/fit_decisions.py, with half of the scores wrong. */
static const double WEIGHTS[WS_EVIDENCE_COUNT] = {-2.88, 11.26, -9.17, 6.72, -6.35, -0.39, 0.5};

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
[[nodiscard]] static int fit_by_chance(const ws_notes *sung, const ws_notes *score, double *fit,
                                       ws_error *error) {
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
        ws_alignment alignment;
        const int status = ws_align(&opening, &image, -INFINITY, &alignment, error);
        free(alignment.sung.items);
        WS_TRY(status);
        *fit += alignment.fit / 3;
    }
    return 0;
}

int ws_gather_evidence(const ws_transcription *heard, const ws_notes *score,
                       const ws_alignment *alignment, double evidence[WS_EVIDENCE_COUNT],
                       ws_error *error) {
    double closeness;
    double chance;
    double chance_fit;
    WS_TRY(compare_contours(heard, score, alignment, &closeness, &chance, error));
    WS_TRY(fit_by_chance(&heard->notes, score, &chance_fit, error));
    const double length = log((double)WS_MIN(heard->notes.count, score->count) / USUAL_NOTE_COUNT);
    const double found[WS_EVIDENCE_COUNT] = {
        1, alignment->fit, chance_fit, closeness, chance, length, (closeness - chance) * length};
    memcpy(evidence, found, sizeof found);
    return 0;
}

int ws_chance_of_following(const ws_transcription *heard, const ws_notes *score,
                           const ws_alignment *alignment, double *probability, ws_error *error) {
    double evidence[WS_EVIDENCE_COUNT];
    WS_TRY(ws_gather_evidence(heard, score, alignment, evidence, error));
    double logit = 0;
    for (size_t i = 0; i < WS_EVIDENCE_COUNT; i++) {
        logit += WEIGHTS[i] * evidence[i];
    }
    *probability = 1 / (1 + exp(-logit));
    return 0;
}
