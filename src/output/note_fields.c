#include "output/note_fields.h"

#include <math.h>
#include <stdio.h>

const char *const WS_NOTE_NAMES[12] = {"C",  "C#", "D",  "Eb", "E",  "F",
                                       "F#", "G",  "Ab", "A",  "Bb", "B"};

static void put_name(ws_object item, float midi) {
    const int note = (int)lrintf(midi);
    char name[16];
    (void)snprintf(name, sizeof name, "%s%d", WS_NOTE_NAMES[note % 12], note / 12 - 1);
    ws_put_text(item, "note", name);
}

static void put_place(ws_object item, const ws_note *note) {
    if (note->bar) {
        ws_put_integer(item, "bar", note->bar);
    } else {
        ws_put_text(item, "bar", nullptr);
    }
    ws_put_number(item, "beat", note->bar ? note->beat : NAN, 3);
}

static void put_sung(ws_object item, const char *pitch_key, const ws_note *note) {
    ws_put_number(item, "onset_s", note->midi > 0 ? note->onset_s : NAN, 3);
    ws_put_number(item, "offset_s", note->midi > 0 ? note->offset_s : NAN, 3);
    ws_put_number(item, pitch_key, note->midi > 0 ? note->midi : NAN, 3);
}

void ws_put_notes(ws_object result, const ws_performance *performance) {
    ws_put_text(result, "status", performance->notes.count ? "ok" : "no_voice");
    ws_put_list(result, "notes");
    for (size_t i = 0; i < performance->notes.count; i++) {
        const ws_note *note = &performance->notes.items[i];
        const ws_object item = ws_add_object(result, "notes");
        put_sung(item, "midi", note);
        put_name(item, note->midi);
        if (performance->score.count) {
            put_place(item, note);
        }
    }
}

static void put_summary(ws_object result, const ws_intonation *intonation, bool has_score) {
    const bool is_known = intonation->sung_count;
    if (is_known) {
        ws_put_integer(result, "key_shift_semitones", intonation->key_shift_semitones);
    } else {
        ws_put_text(result, "key_shift_semitones", nullptr);
    }
    ws_put_number(result, "tuning_cents", is_known ? intonation->tuning_cents : NAN, 1);
    ws_put_number(result, "drift_cents", is_known ? intonation->drift_cents : NAN, 1);
    ws_put_number(result, "mean_error_cents", is_known ? intonation->mean_error_cents : NAN, 1);
    if (is_known && has_score) {
        ws_put_integer(result, "missed_count",
                       (long long)(intonation->end - intonation->first - intonation->sung_count));
    }
}

void ws_put_intonation(ws_object result, const ws_performance *performance, bool is_passage_only) {
    const ws_intonation *intonation = &performance->intonation;
    ws_put_text(
        result, "status",
        intonation->sung_count ? "ok" : (performance->notes.count ? "score_mismatch" : "no_voice"));
    put_summary(result, intonation, performance->score.count);
    ws_put_list(result, "key_changes");
    ws_put_list(result, "notes");
    const size_t end =
        is_passage_only || !intonation->sung_count ? intonation->end : intonation->notes.count;
    for (size_t i = is_passage_only ? intonation->first : 0; i < end; i++) {
        const ws_note_error *note = &intonation->notes.items[i];
        const ws_object item = ws_add_object(result, "notes");
        put_place(item, &note->written);
        put_name(item, note->written.midi);
        ws_put_integer(item, "written_midi", (long long)note->written.midi);
        put_sung(item, "sung_midi", &note->sung);
        ws_put_number(item, "error_cents", note->error_cents, 1);
        ws_put_number(item, "timing_error_s", note->timing_error_s, 3);
        if (i > 0 && note->key_shift_semitones != note[-1].key_shift_semitones) {
            const ws_object change = ws_add_object(result, "key_changes");
            put_place(change, &note->written);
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
            put_name(item, (float)midi);
            ws_put_integer(item, "count", (long long)tally->count);
            ws_put_number(item, "variance", ws_error_model_variance(model, midi), 4);
            ws_put_number(item, "variance_in_key", tally->squares_in_key / tally->count, 4);
        }
    }
}
