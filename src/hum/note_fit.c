#include "hum/note_fit.h"

#include "base/scope.h"
#include "kernels/warp_kernels.h"
#include "notes/agreement.h"
#include "notes/align.h"

/* Room for a hum that slurs or skips notes. */
#define PASSAGE_NOTES(hummed_count) (3 * (hummed_count) / 2 + 6)

/* From the note before `start_s`, and round again past the end. */
static void copy_passage(const ws_line *tune, float start_s, const ws_notes *passage) {
    size_t first = 0;
    while (first + 2 < tune->count && tune->steps[first + 1].onset_s < start_s) {
        first++;
    }
    double time_s = 0;
    for (size_t i = 0; i < passage->count; i++) {
        const ws_step *step = &tune->steps[(first + i) % tune->count];
        const double length_s = step->until_s - (step > tune->steps ? step[-1].until_s : 0);
        passage->items[i] =
            (ws_note){time_s, time_s + length_s, .midi = (float)step->pitch / WS_WARP_SEMITONE};
        time_s += length_s;
    }
}

int ws_fit_notes(const ws_notes *hummed, const ws_line *tune, float start_s, ws_note_fit *fit,
                 ws_error *error) {
    const ws_notes sung = {hummed->items, WS_MIN(hummed->count, WS_MAX_FITTED_NOTES), 0};
    ws_note notes[PASSAGE_NOTES(WS_MAX_FITTED_NOTES)];
    const ws_notes passage = {notes, PASSAGE_NOTES(sung.count), 0};
    copy_passage(tune, start_s, &passage);
    WS_FREED ws_alignment strict = {};
    WS_FREED ws_alignment loose = {};
    WS_TRY(ws_align(&sung, &passage, WS_ALIGN_STRICTLY, -INFINITY, &strict, error));
    WS_TRY(ws_align(&sung, &passage, WS_ALIGN_LOOSELY, -INFINITY, &loose, error));
    *fit = (ws_note_fit){strict.fit, loose.fit, ws_agreement_of(&loose.sung, &passage).rhythm};
    return 0;
}
