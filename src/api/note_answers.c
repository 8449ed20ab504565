/* From a transcription to the notes, the intonation and the tunes that it matches. */
#include "api/analyser.h"

#include "notes/midi_write.h"
#include "notes/spelling.h"
#include "singer/thresholds.h"

#include <math.h>

constexpr int USUAL_TUNE_COUNT = 10;

/* A sung note is named by the semitone that the singer's tuning gives it. */
static const whosings_note *keep_note(ws_pool *pool, const ws_note *note, const ws_tuning *tuning) {
    ws_note named = *note;
    named.midi = tuning ? (float)ws_nearest_note(tuning, note) : note->midi;
    const whosings_note kept =
        ws_public_note(note, ws_pool_text(pool, ws_written_name(&named).text),
                       *note->lyric ? ws_pool_text(pool, note->lyric) : nullptr);
    return ws_pool_copy(pool, &kept, sizeof kept);
}

static const whosings_score_line *keep_line(ws_analysis *own) {
    const ws_score_line *line = &own->performance.line;
    const ws_sheet *sheet = own->score;
    return line->notes.count
               ? ws_pool_item(&own->pool, whosings_score_line, WS_SHEET_KIND_NAMES[sheet->kind],
                              ws_pool_text(&own->pool, line->part_name), (int)line->part_number,
                              ws_pool_text(&own->pool, line->name), sheet->lines.count,
                              sheet->warning ? ws_pool_text(&own->pool, sheet->warning) : nullptr)
               : nullptr;
}

[[nodiscard]] static int answer_notes(ws_analysis *own, ws_error *error) {
    const ws_performance *performance = &own->performance;
    const ws_notes *notes = &performance->notes;
    const whosings_note **list = ws_pool_calloc(&own->pool, notes->count, sizeof *list);
    for (size_t i = 0; list && i < notes->count; i++) {
        list[i] = keep_note(&own->pool, &notes->items[i], &performance->tuning);
    }
    WS_FREED ws_bytes midi = {};
    WS_TRY(notes->count ? ws_midi_encode(notes, &midi, error) : 0);
    own->result.notes = ws_pool_item(
        &own->pool, whosings_notes, .count = notes->count, .notes = list,
        .has_score = performance->line.notes.count > 0, .line = keep_line(own),
        .is_score_mismatch = performance->is_mismatch,
        .midi_file = midi.count ? ws_pool_copy(&own->pool, midi.items, midi.count) : nullptr,
        .midi_file_size = midi.count);
    return 0;
}

static void keep_summary(ws_pool *pool, const ws_summary *summary, whosings_intonation *result) {
    result->range =
        ws_pool_item(pool, whosings_range, summary->lowest_midi, summary->highest_midi,
                     ws_pool_text(pool, ws_name_in_key(summary->lowest_midi, summary->key).text),
                     ws_pool_text(pool, ws_name_in_key(summary->highest_midi, summary->key).text));
    result->vibrato =
        ws_pool_item(pool, whosings_vibrato, summary->vibrato_rate_hz, summary->vibrato_width_cents,
                     summary->vibrato_note_count, summary->long_note_count);
    const whosings_bar_grade **list = ws_pool_calloc(pool, summary->worst_bar_count, sizeof *list);
    for (size_t i = 0; list && i < summary->worst_bar_count; i++) {
        const ws_bar_grade *bar = &summary->worst_bars[i];
        list[i] = ws_pool_item(pool, whosings_bar_grade, bar->is_bar, bar->bar, bar->start_s,
                               bar->end_s, bar->mean_error_cents, bar->bias_cents,
                               bar->missed_count, ws_pool_text(pool, bar->lyrics));
    }
    result->worst_bars = list;
    result->worst_bar_count = summary->worst_bar_count;
}

static void answer_intonation(ws_analysis *own) {
    const ws_intonation *found = &own->performance.intonation;
    const bool is_graded = found->sung_count;
    const size_t count = is_graded ? found->notes.count : found->end;
    const whosings_note_error **list = ws_pool_calloc(&own->pool, count, sizeof *list);
    for (size_t i = 0; list && i < count; i++) {
        const ws_note_error *note = &found->notes.items[i];
        list[i] =
            ws_pool_item(&own->pool, whosings_note_error,
                         .written = keep_note(&own->pool, &note->written, nullptr),
                         .sung = note->sung.midi > 0
                                     ? keep_note(&own->pool, &note->sung, &own->performance.tuning)
                                     : nullptr,
                         .key_shift_semitones = note->key_shift_semitones,
                         .error_cents = note->error_cents, .timing_error_s = note->timing_error_s);
    }
    const whosings_grading ungraded =
        own->performance.notes.count ? WHOSINGS_SCORE_MISMATCH : WHOSINGS_NOTHING_SUNG;
    whosings_intonation result = {.grading = is_graded ? WHOSINGS_GRADED : ungraded,
                                  .has_score = own->performance.line.notes.count > 0,
                                  .count = count,
                                  .notes = list,
                                  .first = found->first,
                                  .end = found->end,
                                  .missed_count = found->end - found->first - found->sung_count,
                                  .key_shift_semitones = found->key_shift_semitones,
                                  .tuning_cents = is_graded ? found->tuning_cents : NAN,
                                  .drift_cents = is_graded ? found->drift_cents : NAN,
                                  .mean_error_cents = is_graded ? found->mean_error_cents : NAN,
                                  .line = keep_line(own),
                                  .reference = found->reference.source,
                                  .reference_cents =
                                      is_graded ? 100 * found->reference.offset : NAN};
    if (is_graded) {
        keep_summary(&own->pool, &own->performance.summary, &result);
    }
    own->result.intonation = ws_pool_copy(&own->pool, &result, sizeof result);
}

[[nodiscard]] static int answer_hum(const ws_analyser *analyser, const ws_input *input,
                                    ws_analysis *own, ws_error *error) {
    const ws_query *query = &analyser->query;
    WS_FREED ws_tune_matches matches = {};
    WS_TRY(ws_tune_finder_search(analyser->tunes, &own->performance.heard,
                                 query->singer ? query->singer : input->singer,
                                 query->top ? query->top : USUAL_TUNE_COUNT, &matches, error));
    const whosings_tune_match **list = ws_pool_calloc(&own->pool, matches.count, sizeof *list);
    for (size_t i = 0; list && i < matches.count; i++) {
        const ws_tune_match *match = &matches.items[i];
        list[i] = ws_pool_item(
            &own->pool, whosings_tune_match,
            .tune = ws_pool_text(&own->pool, analyser->tunes->index.names.items[match->tune]),
            .score = match->score, .start_s = match->start_s,
            .transposition = (int)lrintf(match->transposition), .probability = match->probability);
    }
    const bool is_sure =
        matches.count && list && list[0] &&
        list[0]->probability >= ws_threshold_or(query->threshold, WS_TUNE_THRESHOLD);
    own->result.hum = ws_pool_item(&own->pool, whosings_hum, matches.count, list,
                                   is_sure ? list[0]->tune : nullptr);
    return 0;
}

int ws_answer_notes(const ws_analyser *analyser, const ws_input *input, ws_analysis *analysis,
                    ws_error *error) {
    const ws_query *query = &analyser->query;
    if (query->wanted & (WHOSINGS_NOTES | WHOSINGS_INTONATION)) {
        WS_TRY(
            ws_performance_judge(&analysis->performance, analysis->score, &query->marking, error));
    }
    if (query->wanted & WHOSINGS_INTONATION) {
        answer_intonation(analysis);
    }
    WS_TRY(query->wanted & WHOSINGS_NOTES ? answer_notes(analysis, error) : 0);
    return query->wanted & WHOSINGS_HUM ? answer_hum(analyser, input, analysis, error) : 0;
}
