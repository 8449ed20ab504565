/* Written notes that were sung too briefly to be heard without the score. */
#ifndef WS_NOTES_RESCUE_H
#define WS_NOTES_RESCUE_H

#include "notes/note.h"

/* `placed` has one note for each written one, as in ws_alignment. Places those that it lacks, where
 * the pitch track holds them between their neighbours. */
void ws_rescue_notes(const ws_pitch_frames *pitch, const ws_notes *score, const ws_notes *placed);

#endif
