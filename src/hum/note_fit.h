/* A second opinion on a contour match: how well the hum's notes align with the tune's there. */
#ifndef WS_HUM_NOTE_FIT_H
#define WS_HUM_NOTE_FIT_H

#include "hum/line.h"

/* Of the hum, about as many as the contour matcher uses. */
constexpr int WS_MAX_FITTED_NOTES = 40;

typedef struct {
    double strict, loose; /* as ws_alignment's fit */
    double rhythm;        /* as ws_agreement's */
} ws_note_fit;

/* `tune` was made from notes, and `start_s` is where the match begins in its file. */
[[nodiscard]] int ws_fit_notes(const ws_notes *hummed, const ws_line *tune, float start_s,
                               ws_note_fit *fit, ws_error *error);

#endif
