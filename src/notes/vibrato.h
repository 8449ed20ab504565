/* Vibrato: a sine in the pitch of a held note. */
#ifndef WS_NOTES_VIBRATO_H
#define WS_NOTES_VIBRATO_H

#include "notes/note.h"

typedef struct {
    double rate_hz;
    double depth;   /* in semitones to either side */
    double level;   /* the pitch that it swings round */
    double residue; /* the share of the variance that it leaves; 1 if nothing fits */
} ws_vibrato;

/* The best fit to these frames. Those far from `median` take no part. */
ws_vibrato ws_fit_vibrato(const float *midi, size_t count, float median);

/* The depth before the pitch tracker's window smoothed it. */
double ws_true_vibrato_depth(const ws_vibrato *vibrato);

#endif
