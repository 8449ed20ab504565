#include "output/note_fields.h"

#include "notes/spelling.h"
#include "output/grade_words.h"

#include <math.h>

static void put_integer_if(ws_object object, const char *key, bool is_known, long long value) {
    if (is_known) {
        ws_put_integer(object, key, value);
    } else {
        ws_put_text(object, key, nullptr);
    }
}

static void put_place(ws_object item, const whosings_note *note) {
    put_integer_if(item, "bar", !isnan(note->beat), note->bar);
    ws_put_number(item, "beat", note->beat, 3);
}

static void put_lyric(ws_object item, const whosings_note *note) {
    if (note->lyric) {
        ws_put_text(item, "lyric", note->lyric);
    }
    if (note->lyric && note->joins_next) {
        ws_put_boolean(item, "joins_next", true);
    }
}

void ws_put_part(ws_object object, const char *track, int track_number, const char *line) {
    ws_put_text(object, "track", *track ? track : nullptr);
    ws_put_integer(object, "track_number", track_number);
    ws_put_text(object, "line", *line ? line : nullptr);
}

static void put_line(ws_object result, const whosings_score_line *line) {
    ws_put_text(result, "score_kind", line->kind);
    ws_put_part(result, line->track, line->track_number, line->line);
}

static void put_sung(ws_object item, const char *pitch_key, const whosings_note *note) {
    ws_put_number(item, "onset_s", note ? note->onset_s : NAN, 3);
    ws_put_number(item, "offset_s", note ? note->offset_s : NAN, 3);
    ws_put_number(item, pitch_key, note ? note->midi : NAN, 3);
}

void ws_put_note(ws_object item, const whosings_note *note, bool has_score) {
    put_sung(item, "midi", note);
    ws_put_text(item, "note", note->name);
    if (has_score) {
        put_place(item, note);
        put_lyric(item, note);
    }
}

void ws_put_notes(ws_object result, const whosings_notes *notes) {
    ws_put_text(result, "status", notes->count ? "ok" : "no_voice");
    if (notes->line && notes->count && !notes->is_score_mismatch) {
        put_line(result, notes->line);
    }
    ws_put_list(result, "notes");
    for (size_t i = 0; i < notes->count; i++) {
        ws_put_note(ws_add_object(result, "notes"), notes->notes[i], notes->has_score);
    }
}

static void put_range(ws_object item, const whosings_range *range) {
    ws_put_text(item, "lowest", range->lowest);
    ws_put_text(item, "highest", range->highest);
    ws_put_integer(item, "lowest_midi", range->lowest_midi);
    ws_put_integer(item, "highest_midi", range->highest_midi);
    ws_put_integer(item, "semitones", range->highest_midi - range->lowest_midi);
}

static void put_vibrato(ws_object item, const whosings_vibrato *vibrato) {
    ws_put_number(item, "rate_hz", vibrato->rate_hz, 2);
    ws_put_number(item, "width_cents", vibrato->width_cents, 0);
    ws_put_integer(item, "note_count", (long long)vibrato->note_count);
    ws_put_integer(item, "long_note_count", (long long)vibrato->long_note_count);
}

static void put_bar(ws_object item, const whosings_bar_grade *bar) {
    put_integer_if(item, "bar", bar->is_bar, bar->bar);
    ws_put_text(item, "lyrics", *bar->lyrics ? bar->lyrics : nullptr);
    ws_put_number(item, "start_s", bar->start_s, 3);
    ws_put_number(item, "end_s", bar->end_s, 3);
    ws_put_number(item, "mean_error_cents", bar->mean_error_cents, 1);
    ws_put_number(item, "bias_cents", bar->bias_cents, 1);
    ws_put_integer(item, "missed_count", (long long)bar->missed_count);
}

static void put_marks(ws_object result, const whosings_intonation *intonation) {
    static const char *const references[] = {[WHOSINGS_SINGERS_TUNING] = "singer",
                                             [WHOSINGS_BANDS_TUNING] = "band",
                                             [WHOSINGS_GIVEN_TUNING] = "given"};
    if (intonation->line) {
        ws_put_integer(result, "missed_count", (long long)intonation->missed_count);
        put_line(result, intonation->line);
    }
    ws_put_text(result, "reference", references[intonation->reference]);
    ws_put_number(result, "reference_cents", intonation->reference_cents, 1);
    put_range(ws_put_object(result, "range"), intonation->range);
    put_vibrato(ws_put_object(result, "vibrato"), intonation->vibrato);
    for (size_t i = 0; i < intonation->worst_bar_count; i++) {
        put_bar(ws_add_object(result, "worst_bars"), intonation->worst_bars[i]);
    }
    ws_put_grade_words(result, intonation);
}

static void put_summary(ws_object result, const whosings_intonation *intonation) {
    static const char *const statuses[] = {[WHOSINGS_GRADED] = "ok",
                                           [WHOSINGS_SCORE_MISMATCH] = "score_mismatch",
                                           [WHOSINGS_NOTHING_SUNG] = "no_voice"};
    const bool is_graded = intonation->grading == WHOSINGS_GRADED;
    ws_put_text(result, "status", statuses[intonation->grading]);
    put_integer_if(result, "key_shift_semitones", is_graded, intonation->key_shift_semitones);
    ws_put_number(result, "tuning_cents", intonation->tuning_cents, 1);
    ws_put_number(result, "drift_cents", intonation->drift_cents, 1);
    ws_put_number(result, "mean_error_cents", intonation->mean_error_cents, 1);
    ws_put_text(result, "range", nullptr);
    ws_put_text(result, "vibrato", nullptr);
    ws_put_list(result, "worst_bars");
    if (is_graded) {
        put_marks(result, intonation);
    }
}

void ws_put_intonation(ws_object result, const whosings_intonation *intonation,
                       bool is_passage_only) {
    put_summary(result, intonation);
    ws_put_list(result, "key_changes");
    ws_put_list(result, "notes");
    const size_t end = is_passage_only ? intonation->end : intonation->count;
    for (size_t i = is_passage_only ? intonation->first : 0; i < end; i++) {
        const whosings_note_error *note = intonation->notes[i];
        const ws_object item = ws_add_object(result, "notes");
        put_place(item, note->written);
        ws_put_text(item, "note", note->written->name);
        put_lyric(item, note->written);
        if (note->written->midi == round(note->written->midi)) {
            ws_put_integer(item, "written_midi", lround(note->written->midi));
        } else {
            ws_put_number(item, "written_midi", note->written->midi, 3);
        }
        ws_put_number(item, "written_onset_s", note->written->onset_s, 3);
        ws_put_number(item, "written_offset_s", note->written->offset_s, 3);
        put_sung(item, "sung_midi", note->sung);
        ws_put_number(item, "error_cents", note->error_cents, 1);
        ws_put_number(item, "timing_error_s", note->timing_error_s, 3);
        if (i > 0 && note->key_shift_semitones != intonation->notes[i - 1]->key_shift_semitones) {
            const ws_object change = ws_add_object(result, "key_changes");
            put_place(change, note->written);
            ws_put_integer(change, "key_shift_semitones", note->key_shift_semitones);
            ws_put_integer(item, "new_key_shift", note->key_shift_semitones);
        }
    }
}

static double rms_cents(const ws_error_tally *tally) {
    return 100 * sqrt(tally->squares_in_key / tally->count);
}

void ws_put_error_model(ws_object result, const ws_error_model *model) {
    const ws_error_tally all = ws_error_model_tally(model, WS_LOWEST_NOTE, WS_HIGHEST_NOTE);
    ws_put_number(result, "rms_error_cents", all.count > 0 ? rms_cents(&all) : NAN, 1);
    ws_put_list(result, "error_model");
    for (int midi = WS_LOWEST_NOTE; midi <= WS_HIGHEST_NOTE; midi++) {
        const ws_error_tally *tally = &model->notes[midi];
        if (tally->count > 0) {
            const ws_object item = ws_add_object(result, "error_model");
            ws_put_integer(item, "midi", midi);
            ws_put_text(item, "note", ws_name_in_key(midi, WS_NO_KEY).text);
            ws_put_integer(item, "count", (long long)tally->count);
            ws_put_number(item, "rms_error_cents", rms_cents(tally), 1);
            ws_put_number(item, "variance", ws_error_model_variance(model, midi), 4);
            ws_put_number(item, "variance_in_key", tally->squares_in_key / tally->count, 4);
        }
    }
}
