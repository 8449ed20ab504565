#include "grading/performance.h"

#include "base/scope.h"
#include "grading/choice.h"
#include "grading/verdict.h"
#include "notes/cluster.h"
#include "notes/rescue.h"
#include "notes/spelling.h"

#include <math.h>

[[nodiscard]] static int add_placed_notes(ws_performance *p, ws_error *error) {
    for (size_t j = 0; j < p->intonation.notes.count; j++) {
        const ws_note_error *graded = &p->intonation.notes.items[j];
        ws_note note = graded->sung;
        /* K-means can put two notes out of order. */
        const double free_s = p->notes.count ? p->notes.items[p->notes.count - 1].offset_s : 0;
        if (note.midi > 0 && note.onset_s >= free_s) {
            const int key = ws_transposed_key(note.key, graded->key_shift_semitones);
            note.spelling = (int8_t)(note.spelling + key - note.key);
            note.key = (int8_t)key;
            WS_TRY(ws_array_push(&p->notes, note, error));
        }
    }
    return 0;
}

[[nodiscard]] static int gather_notes(ws_performance *p, bool keeps_others, ws_error *error) {
    const ws_notes *heard = &p->heard.notes;
    const double from_s = p->alignment.sung.items[p->intonation.first].onset_s;
    const double until_s = p->alignment.sung.items[p->intonation.end - 1].offset_s;
    for (size_t i = 0; keeps_others && i < heard->count && heard->items[i].offset_s <= from_s;
         i++) {
        WS_TRY(ws_array_push(&p->notes, heard->items[i], error));
    }
    WS_TRY(add_placed_notes(p, error));
    for (size_t i = 0; keeps_others && i < heard->count; i++) {
        WS_TRY(heard->items[i].onset_s >= until_s ? ws_array_push(&p->notes, heard->items[i], error)
                                                  : 0);
    }
    return 0;
}

static ws_reference reference_for(const ws_band *band, const ws_marking *marking) {
    if (marking->a4_hz > 0) {
        return (ws_reference){WHOSINGS_GIVEN_TUNING, 12 * log2(marking->a4_hz / 440)};
    }
    return band->is_present && !marking->is_own_tuning
               ? (ws_reference){WHOSINGS_BANDS_TUNING, band->offset}
               : (ws_reference){WHOSINGS_SINGERS_TUNING, 0};
}

[[nodiscard]] static int take_line(ws_performance *p, const ws_score_line *line, ws_error *error) {
    p->line = *line;
    p->line.notes = (ws_notes){};
    return ws_array_append(&p->line.notes, line->notes.items, line->notes.count, error);
}

/* A game's chart may put a note in any octave, and a transcription may slip by one. */
static bool has_doubtful_octaves(const ws_sheet *sheet) {
    return sheet->kind == WS_SHEET_ULTRASTAR || sheet->kind == WS_SHEET_RECORDING;
}

/* A beginner may fit no line closely enough to choose it. */
[[nodiscard]] static int try_loose_choice(ws_performance *p, const ws_score_lines *lines,
                                          size_t *chosen, bool *follows, ws_error *error) {
    WS_FREED ws_alignment loose = {};
    size_t other;
    WS_TRY(ws_choose_line(&p->heard.notes, lines, WS_ALIGN_LOOSELY, &other, &loose, error));
    if (other == *chosen) {
        return 0;
    }
    *chosen = other;
    const ws_notes *line = &lines->items[other].notes;
    ws_array_free(&p->alignment.sung);
    WS_TRY(ws_align(&p->heard.notes, line, WS_ALIGN_STRICTLY, -INFINITY, &p->alignment, error));
    return ws_follows_score(&p->heard, line, &p->alignment, follows, error);
}

[[nodiscard]] static int find_line(ws_performance *p, const ws_score_lines *lines, bool is_aligned,
                                   ws_error *error) {
    size_t chosen = 0;
    bool follows = true;
    if (is_aligned || lines->count > 1) {
        WS_TRY(ws_choose_line(&p->heard.notes, lines, WS_ALIGN_STRICTLY, &chosen, &p->alignment,
                              error));
    }
    if (is_aligned) {
        WS_TRY(ws_follows_score(&p->heard, &lines->items[chosen].notes, &p->alignment, &follows,
                                error));
    }
    WS_TRY(!follows && lines->count > 1 ? try_loose_choice(p, lines, &chosen, &follows, error) : 0);
    p->is_mismatch = !follows;
    return take_line(p, &lines->items[chosen], error);
}

[[nodiscard]] static int judge_by_score(ws_performance *p, const ws_sheet *sheet,
                                        const ws_marking *marking, ws_error *error) {
    const bool is_aligned = marking->clustering <= WS_CLUSTERING_ALIGNED_CHROMA;
    WS_TRY(find_line(p, &sheet->lines, is_aligned, error));
    if (p->is_mismatch) {
        return 0;
    }
    const ws_cluster_input input = {.pitch = &p->heard.pitch,
                                    .score = &p->line.notes,
                                    .is_aligned = is_aligned,
                                    .chroma = ws_clustering_needs_chroma(marking->clustering)
                                                  ? p->heard.chroma.items
                                                  : nullptr};
    WS_TRY(ws_cluster_notes(&input, &p->alignment.sung, error));
    if (is_aligned) {
        ws_rescue_notes(&p->heard.pitch, &p->line.notes, &p->alignment.sung);
    }
    WS_TRY(ws_intonation_against_score(&p->alignment.sung, &p->line.notes,
                                       reference_for(&p->heard.band, marking),
                                       has_doubtful_octaves(sheet), &p->intonation, error));
    return p->intonation.sung_count ? gather_notes(p, is_aligned, error) : 0;
}

int ws_performance_judge(ws_performance *p, const ws_sheet *sheet, const ws_marking *marking,
                         ws_error *error) {
    const ws_notes *heard = &p->heard.notes;
    const bool has_score = sheet && sheet->lines.count;
    if (heard->count == 0) {
        return has_score ? take_line(p, sheet->lines.items, error) : 0;
    }
    WS_TRY(has_score ? judge_by_score(p, sheet, marking, error)
                     : ws_intonation_unaided(heard, reference_for(&p->heard.band, marking),
                                             &p->intonation, error));
    if (!ws_performance_follows_score(p)) {
        WS_TRY(ws_array_append(&p->notes, heard->items, heard->count, error));
    }
    WS_TRY(ws_summarise_take(&p->heard.pitch, &p->intonation, has_score, &p->summary, error));
    for (size_t i = 0; i < p->notes.count; i++) {
        ws_note *note = &p->notes.items[i];
        const bool is_placed = note->beat > 0 || note->key || note->is_spelled;
        note->key = (int8_t)(is_placed ? note->key : p->summary.key);
    }
    p->tuning = ws_tuning_of(&p->notes);
    return 0;
}

bool ws_performance_follows_score(const ws_performance *performance) {
    return performance->line.notes.count && performance->intonation.sung_count;
}

void ws_performance_free(ws_performance *performance) {
    ws_transcription_free(&performance->heard);
    free(performance->line.notes.items);
    free(performance->alignment.sung.items);
    free(performance->notes.items);
    free(performance->intonation.notes.items);
    *performance = (ws_performance){};
}
