#include "support/tunes.h"

#include "base/random.h"
#include "notes/midi_write.h"
#include "support/test.h"

#include <math.h>
#include <stdcountof.h>

ws_notes test_tune(uint64_t seed, size_t count) {
    static const float SCALE[] = {55, 57, 59, 60, 62, 64, 65, 67, 69, 71, 72};
    static const double BEATS[] = {0.5, 0.5, 1, 1, 1, 2};
    ws_random random = {seed};
    ws_notes tune = {};
    int degree = 5;
    double beat = 0;
    for (size_t i = 0; i < count; i++) {
        degree = abs(degree + (int)ws_random_below(&random, 7) - 3);
        degree = degree > 10 ? 20 - degree : degree;
        const double end = beat + BEATS[ws_random_below(&random, countof(BEATS))];
        const ws_note note = {beat / 2, end / 2, SCALE[degree], 1 + (int)(beat / 4),
                              .beat = 1 + fmod(beat, 4)};
        ASSERT_OK(ws_array_push(&tune, note, &test_error));
        beat = end;
    }
    return tune;
}

ws_notes test_rendering(const ws_notes *tune, size_t first, size_t end, float shift,
                        double stretch) {
    ws_notes sung = {};
    for (const ws_note *at = tune->items + first; at < tune->items + end; at++) {
        const double origin_s = tune->items[first].onset_s;
        const ws_note note = {.onset_s = 0.5 + stretch * (at->onset_s - origin_s),
                              .offset_s = 0.44 + stretch * (at->offset_s - origin_s),
                              .midi = at->midi + shift};
        ASSERT_OK(ws_array_push(&sung, note, &test_error));
    }
    return sung;
}

ws_pitch_frames test_pitch_of(const ws_notes *notes, float vibrato_semitones) {
    const size_t count = (size_t)((notes->items[notes->count - 1].offset_s + 0.5) / WS_PITCH_HOP_S);
    const ws_pitch_frames pitch = {.midi = calloc(count, sizeof(float)), .frame_count = count};
    ck_assert_ptr_nonnull(pitch.midi);
    for (const ws_note *note = notes->items; note < notes->items + notes->count; note++) {
        for (size_t i = ws_frame_at(&pitch, note->onset_s); i < ws_frame_at(&pitch, note->offset_s);
             i++) {
            pitch.midi[i] =
                note->midi + vibrato_semitones * sin(2 * M_PI * 5.5 * ws_frame_time_s(&pitch, i));
        }
    }
    return pitch;
}

void test_write_midi(const char *path, const ws_notes *notes) {
    ws_bytes file = {};
    ASSERT_OK(ws_midi_encode(notes, &file, &test_error));
    test_write_file(path, file.items, file.count);
    ws_array_free(&file);
}
