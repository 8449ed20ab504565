#include "notes/error_model.h"

#include <math.h>

void ws_error_model_add(ws_error_model *model, const ws_intonation *intonation) {
    for (size_t i = intonation->first; i < intonation->end; i++) {
        const ws_note_error *note = &intonation->notes.items[i];
        const int written = (int)note->written.midi;
        if (note->sung.midi > 0 && written >= WS_LOWEST_NOTE && written <= WS_HIGHEST_NOTE) {
            const double miss = note->sung.midi - note->written.midi;
            const double in_key = miss - note->key_shift_semitones - intonation->tuning_cents / 100;
            model->notes[written].count++;
            model->notes[written].squares += miss * miss;
            model->notes[written].squares_in_key += in_key * in_key;
        }
    }
}

ws_error_tally ws_error_model_tally(const ws_error_model *model, int lowest, int highest) {
    ws_error_tally sum = {0};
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
