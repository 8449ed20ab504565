/* The evaluation protocols that change a recording: adding its accompaniment at a given
 * singer-to-accompaniment ratio (SAR), and passing it through a random equaliser. The ratio is of
 * energies over the whole clip, so a mix is held in memory. */
#ifndef WS_AUDIO_MIX_H
#define WS_AUDIO_MIX_H

#include "audio/input.h"

/* Appends an input as 16 kHz mono, as ws_read_all does. The reader itself makes mixes, so it is
 * handed in. */
typedef int ws_stem_reader(const ws_input *input, ws_floats *samples, ws_error *error);

/* Fills two empty arrays, of one length, with 16 kHz mono: the voice alone (`voice` may be null)
 * and what input->mix makes of it. An accompaniment that is shorter than the voice is
 * repeated. The caller frees both, also after a failure. */
[[nodiscard]] int ws_mix_read(ws_stem_reader *read, const ws_input *input, ws_floats *voice,
                              ws_floats *mixture, ws_error *error);

/* One input's stems, kept so that they can be mixed in several ways. Starts zeroed. */
typedef struct {
    ws_floats voice;
    ws_floats band;
} ws_stems;

/* Replaces `mixture` as ws_mix_read fills it, and decodes only the stems that are not there yet. */
[[nodiscard]] int ws_stems_mix(ws_stems *stems, ws_stem_reader *read, const ws_input *input,
                               ws_floats *mixture, ws_error *error);
void ws_stems_free(ws_stems *stems);

#endif
