/* From a transcription to the notes, the intonation and the tunes that it matches. */
#include "api/analyser.h"

#include "notes/midi_write.h"

#include <math.h>

constexpr int USUAL_TUNE_COUNT = 10;

static const whosings_note *keep_note(ws_pool *pool, const ws_note *note) {
    return ws_pool_item(pool, whosings_note, note->onset_s, note->offset_s, note->midi,
                        ws_pool_text(pool, ws_name_note(note->midi).text), note->bar,
                        note->bar ? note->beat : NAN);
}

[[nodiscard]] static int answer_notes(ws_analysis *own, ws_error *error) {
    const ws_performance *performance = &own->performance;
    const ws_notes *notes = &performance->notes;
    const whosings_note **list = ws_pool_calloc(&own->pool, notes->count, sizeof *list);
    for (size_t i = 0; list && i < notes->count; i++) {
        list[i] = keep_note(&own->pool, &notes->items[i]);
    }
    WS_FREED ws_bytes midi = {};
    WS_TRY(notes->count ? ws_midi_encode(notes, &midi, error) : 0);
    own->result.notes = ws_pool_item(
        &own->pool, whosings_notes, .count = notes->count, .notes = list,
        .has_score = performance->score.count > 0,
        .is_score_mismatch = performance->alignment.is_mismatch,
        .midi_file = midi.count ? ws_pool_copy(&own->pool, midi.items, midi.count) : nullptr,
        .midi_file_size = midi.count);
    return 0;
}

static void answer_intonation(ws_analysis *own) {
    const ws_intonation *found = &own->performance.intonation;
    const bool is_graded = found->sung_count;
    const size_t count = is_graded ? found->notes.count : found->end;
    const whosings_note_error **list = ws_pool_calloc(&own->pool, count, sizeof *list);
    for (size_t i = 0; list && i < count; i++) {
        const ws_note_error *note = &found->notes.items[i];
        list[i] = ws_pool_item(
            &own->pool, whosings_note_error, .written = keep_note(&own->pool, &note->written),
            .sung = note->sung.midi > 0 ? keep_note(&own->pool, &note->sung) : nullptr,
            .key_shift_semitones = note->key_shift_semitones, .error_cents = note->error_cents,
            .timing_error_s = note->timing_error_s);
    }
    const whosings_grading ungraded =
        own->performance.notes.count ? WHOSINGS_SCORE_MISMATCH : WHOSINGS_NOTHING_SUNG;
    own->result.intonation = ws_pool_item(
        &own->pool, whosings_intonation, .grading = is_graded ? WHOSINGS_GRADED : ungraded,
        .has_score = own->performance.score.count > 0, .count = count, .notes = list,
        .first = found->first, .end = found->end,
        .missed_count = found->end - found->first - found->sung_count,
        .key_shift_semitones = found->key_shift_semitones,
        .tuning_cents = is_graded ? found->tuning_cents : NAN,
        .drift_cents = is_graded ? found->drift_cents : NAN,
        .mean_error_cents = is_graded ? found->mean_error_cents : NAN);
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
            .transposition = (int)lrintf(match->transposition));
    }
    own->result.hum = ws_pool_item(&own->pool, whosings_hum, matches.count, list);
    return 0;
}

int ws_answer_notes(const ws_analyser *analyser, const ws_input *input, ws_analysis *analysis,
                    ws_error *error) {
    const ws_query *query = &analyser->query;
    if (query->wanted & (WHOSINGS_NOTES | WHOSINGS_INTONATION)) {
        WS_TRY(ws_performance_judge(&analysis->performance, query->clustering, query->own_tuning,
                                    error));
    }
    if (query->wanted & WHOSINGS_INTONATION) {
        answer_intonation(analysis);
    }
    WS_TRY(query->wanted & WHOSINGS_NOTES ? answer_notes(analysis, error) : 0);
    return query->wanted & WHOSINGS_HUM ? answer_hum(analyser, input, analysis, error) : 0;
}
