#include "output/note_fields.h"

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

static void put_sung(ws_object item, const char *pitch_key, const whosings_note *note) {
    ws_put_number(item, "onset_s", note ? note->onset_s : NAN, 3);
    ws_put_number(item, "offset_s", note ? note->offset_s : NAN, 3);
    ws_put_number(item, pitch_key, note ? note->midi : NAN, 3);
}

void ws_put_notes(ws_object result, const whosings_notes *notes) {
    ws_put_text(result, "status", notes->count ? "ok" : "no_voice");
    ws_put_list(result, "notes");
    for (size_t i = 0; i < notes->count; i++) {
        const whosings_note *note = notes->notes[i];
        const ws_object item = ws_add_object(result, "notes");
        put_sung(item, "midi", note);
        ws_put_text(item, "note", note->name);
        if (notes->has_score) {
            put_place(item, note);
        }
    }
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
    if (is_graded && intonation->has_score) {
        ws_put_integer(result, "missed_count", (long long)intonation->missed_count);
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
        ws_put_integer(item, "written_midi", (long long)note->written->midi);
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

void ws_put_error_model(ws_object result, const ws_error_model *model) {
    ws_put_list(result, "error_model");
    for (int midi = WS_LOWEST_NOTE; midi <= WS_HIGHEST_NOTE; midi++) {
        const ws_error_tally *tally = &model->notes[midi];
        if (tally->count > 0) {
            const ws_object item = ws_add_object(result, "error_model");
            ws_put_integer(item, "midi", midi);
            ws_put_text(item, "note", ws_name_note((float)midi).text);
            ws_put_integer(item, "count", (long long)tally->count);
            ws_put_number(item, "variance", ws_error_model_variance(model, midi), 4);
            ws_put_number(item, "variance_in_key", tally->squares_in_key / tally->count, 4);
        }
    }
}
