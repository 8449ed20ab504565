/* The singer-error model of section 5.1 of the singer-error report: what a singer sings for the
 * written note i is drawn from N(i, variance of i). The variance is the maximum-likelihood one, and
 * a change of key or octave counts as error.
 *
 * Beside it we keep the variance within the singer's own key, which is what matching a hum needs.
 */
#ifndef WS_NOTES_ERROR_MODEL_H
#define WS_NOTES_ERROR_MODEL_H

#include "notes/intonation.h"

constexpr int WS_LOWEST_NOTE = 21;
constexpr int WS_HIGHEST_NOTE = 108;
constexpr int WS_RANGE_COUNT = 3;

/* Squared errors are in squared semitones. Tallies add up across recordings. */
typedef struct {
    double count;
    double squares;
    double squares_in_key;
} ws_error_tally;

/* All zeros is an empty model. Indexed by MIDI note. */
typedef struct {
    ws_error_tally notes[WS_HIGHEST_NOTE + 1];
} ws_error_model;

/* In semitones, once the singer's key and tuning are taken out. */
double ws_miss_in_key(const ws_intonation *intonation, const ws_note_error *note);

void ws_error_model_add_note(ws_error_model *model, int written_midi, double sung_midi,
                             double miss_in_key);
/* `intonation` must have been measured against a score. */
void ws_error_model_add(ws_error_model *model, const ws_intonation *intonation);

/* The sum over the notes lowest..highest. */
ws_error_tally ws_error_model_tally(const ws_error_model *model, int lowest, int highest);

/* NaN for a note that was never sung. */
double ws_error_model_variance(const ws_error_model *model, int midi);

/* Section 5.1.2: the variances below C4, from C4 to G4, and above G4. NaN where nothing was sung.
 */
void ws_error_model_ranges(const ws_error_model *model, double variances[WS_RANGE_COUNT]);

#endif
