#include "score/midi_bends.h"

#include "notes/segment.h"

#include <math.h>

constexpr int CENTRE = 8192;
constexpr float DEFAULT_RANGE_SEMITONES = 2;
constexpr int DATA_COARSE = 6;
constexpr int DATA_FINE = 38;
constexpr int UNREGISTERED_FINE = 98;
constexpr int UNREGISTERED_COARSE = 99;
constexpr int REGISTERED_FINE = 100;
constexpr int REGISTERED_COARSE = 101;
constexpr int RESET_CONTROLLERS = 121;
/* Nearer a semitone than these, a wheel that rests, or one that moves, means that semitone. */
constexpr float RESTING_SNAP = 0.02F;
constexpr float MOVING_SNAP = 0.2F;

int ws_midi_wheel_take(ws_midi_wheel *wheel, double tick, unsigned status, unsigned first,
                       unsigned second, ws_error *error) {
    const float range = wheel->has_range ? wheel->range_semitones : DEFAULT_RANGE_SEMITONES;
    const bool is_bend = status >> 4 == 0xe;
    if (is_bend || first == RESET_CONTROLLERS) {
        const int position = is_bend ? (int)((second & 127) << 7 | (first & 127)) - CENTRE : 0;
        const ws_bend bend = {tick, range * (float)position / CENTRE, (uint32_t)wheel->bends.count};
        return position || wheel->bends.count ? ws_array_push(&wheel->bends, bend, error) : 0;
    }
    if (first == REGISTERED_FINE || first == REGISTERED_COARSE) {
        wheel->parameter[first - REGISTERED_FINE] = (uint8_t)(second + 1);
    } else if (first == UNREGISTERED_FINE || first == UNREGISTERED_COARSE) {
        wheel->parameter[0] = wheel->parameter[1] = 0;
    } else if (wheel->parameter[0] == 1 && wheel->parameter[1] == 1 &&
               (first == DATA_COARSE || first == DATA_FINE)) {
        wheel->has_range = true;
        wheel->range_semitones =
            first == DATA_COARSE ? (float)second : floorf(range) + (float)second / 100;
    }
    return 0;
}

static int compare_bends(const void *left, const void *right) {
    const ws_bend *a = left;
    const ws_bend *b = right;
    return a->tick != b->tick ? (a->tick < b->tick ? -1 : 1)
                              : (a->order > b->order) - (a->order < b->order);
}

static size_t count_until(const ws_midi_wheel *wheel, double tick) {
    size_t low = 0;
    for (size_t high = wheel->bends.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (wheel->bends.items[middle].tick <= tick) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static float pitch_at(const ws_midi_wheel *wheel, const ws_note *note, double tick) {
    const size_t count = count_until(wheel, tick);
    return fminf(fmaxf(note->midi + (count ? wheel->bends.items[count - 1].semitones : 0), 1), 127);
}

static float snap(float midi, float reach) {
    return fabsf(midi - roundf(midi)) < reach ? roundf(midi) : midi;
}

/* The note's course is cut into notes as a singer's is, so a scoop or vibrato adds none. */
[[nodiscard]] static int add_levels(const ws_midi_wheel *wheel, ws_note note, double frame_ticks,
                                    size_t frame_count, ws_notes *notes, ws_error *error) {
    const ws_pitch_frames course = {calloc(frame_count, sizeof(float)), frame_count, 0};
    if (!course.midi) {
        return ws_fail_memory(error);
    }
    for (size_t i = 0; i < frame_count; i++) {
        course.midi[i] = pitch_at(wheel, &note, note.onset_s + ((double)i + 0.5) * frame_ticks);
    }
    ws_notes levels = {};
    int status = ws_segment_pitch(&course, &levels, error);
    for (size_t i = 0; !status && i < WS_MAX(levels.count, 1); i++) {
        ws_note piece = note;
        const double scale = frame_ticks / WS_PITCH_HOP_S;
        piece.onset_s += i ? scale * levels.items[i].onset_s : 0;
        piece.offset_s = i + 1 < levels.count ? note.onset_s + scale * levels.items[i + 1].onset_s
                                              : note.offset_s;
        const float midi = levels.count ? levels.items[i].midi : course.midi[frame_count / 2];
        piece.midi = snap(fminf(fmaxf(midi, 1), 127), MOVING_SNAP);
        status = ws_array_push(notes, piece, error);
    }
    free(levels.items);
    free(course.midi);
    return status;
}

int ws_midi_wheel_bend(ws_midi_wheel *wheel, const ws_midi_clock *clock, ws_notes *notes,
                       size_t *budget, ws_error *error) {
    if (!wheel->bends.count) {
        return 0;
    }
    if (!wheel->is_sorted) {
        qsort(wheel->bends.items, wheel->bends.count, sizeof(ws_bend), compare_bends);
        wheel->is_sorted = true;
    }
    ws_notes bent = {};
    int status = 0;
    for (size_t i = 0; !status && i < notes->count; i++) {
        ws_note note = notes->items[i];
        const double frame_ticks = WS_PITCH_HOP_S / ws_midi_clock_tick_s(clock, note.onset_s);
        const double frames = floor((note.offset_s - note.onset_s) / frame_ticks);
        const bool moves = count_until(wheel, note.onset_s) < count_until(wheel, note.offset_s - 1);
        if (moves && frames >= 1 && frames <= (double)*budget) {
            *budget -= (size_t)frames;
            status = add_levels(wheel, note, frame_ticks, (size_t)frames, &bent, error);
        } else {
            note.midi =
                snap(pitch_at(wheel, &note, (note.onset_s + note.offset_s) / 2), RESTING_SNAP);
            status = ws_array_push(&bent, note, error);
        }
    }
    free(notes->items);
    *notes = bent;
    return status;
}
