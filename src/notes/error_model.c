#include "notes/error_model.h"

#include <math.h>

double ws_miss_in_key(const ws_intonation *intonation, const ws_note_error *note) {
    return note->sung.midi - note->written.midi - (double)note->key_shift_semitones -
           intonation->tuning_cents / 100;
}

void ws_error_model_add_note(ws_error_model *model, int written_midi, double sung_midi,
                             double miss_in_key) {
    if (sung_midi > 0 && written_midi >= WS_LOWEST_NOTE && written_midi <= WS_HIGHEST_NOTE) {
        ws_error_tally *tally = &model->notes[written_midi];
        tally->count++;
        tally->squares += (sung_midi - written_midi) * (sung_midi - written_midi);
        tally->squares_in_key += miss_in_key * miss_in_key;
    }
}

void ws_error_model_add(ws_error_model *model, const ws_intonation *intonation) {
    for (size_t i = intonation->first; i < intonation->end; i++) {
        const ws_note_error *note = &intonation->notes.items[i];
        ws_error_model_add_note(model, (int)lroundf(note->written.midi), note->sung.midi,
                                ws_miss_in_key(intonation, note));
    }
}

ws_error_tally ws_error_model_tally(const ws_error_model *model, int lowest, int highest) {
    ws_error_tally sum = {};
    for (int midi = WS_MAX(lowest, WS_LOWEST_NOTE); midi <= WS_MIN(highest, WS_HIGHEST_NOTE);
         midi++) {
        sum.count += model->notes[midi].count;
        sum.squares += model->notes[midi].squares;
        sum.squares_in_key += model->notes[midi].squares_in_key;
    }
    return sum;
}

static double variance(ws_error_tally tally) {
    return tally.count > 0 ? tally.squares / tally.count : NAN;
}

double ws_error_model_variance(const ws_error_model *model, int midi) {
    return variance(ws_error_model_tally(model, midi, midi));
}

void ws_error_model_ranges(const ws_error_model *model, double variances[WS_RANGE_COUNT]) {
    static const int STARTS[WS_RANGE_COUNT + 1] = {WS_LOWEST_NOTE, 60, 68, WS_HIGHEST_NOTE + 1};
    for (int i = 0; i < WS_RANGE_COUNT; i++) {
        variances[i] = variance(ws_error_model_tally(model, STARTS[i], STARTS[i + 1] - 1));
    }
}
