/* Pitch bend, which belongs to a channel across all the tracks. */
#ifndef WS_SCORE_MIDI_BENDS_H
#define WS_SCORE_MIDI_BENDS_H

#include "score/midi_clock.h"

typedef struct {
    double tick;
    float semitones;
    uint32_t order;
} ws_bend;

/* Of one channel. Starts zeroed. */
typedef struct {
    WS_ARRAY(ws_bend) bends;
    bool is_sorted;
    uint8_t parameter[2]; /* the registered one that is chosen, plus 1 in each byte */
    bool has_range;
    float range_semitones;
} ws_midi_wheel;

/* Takes every controller and pitch-bend message of the channel. */
[[nodiscard]] int ws_midi_wheel_take(ws_midi_wheel *wheel, double tick, unsigned status,
                                     unsigned first, unsigned second, ws_error *error);

/* Gives notes, still in ticks, the pitch at which they sound. A note that is bent from one held
 * level to another becomes two. `*budget` is how many frames may still be looked at. */
[[nodiscard]] int ws_midi_wheel_bend(ws_midi_wheel *wheel, const ws_midi_clock *clock,
                                     ws_notes *notes, size_t *budget, ws_error *error);

#endif
