#include "notes/rescue.h"

#include "notes/segment.h"

#include <math.h>

/* A slide through a note that was left out gives fewer. */
constexpr size_t MIN_FRAMES = 3;
/* A note that is written this brief has one frame fewer to give. */
constexpr double BRIEF_S = 0.13;
constexpr float MAX_MISS_SEMITONES = 0.6F;
/* How far into a neighbour the note may lie, having been taken for its attack or its release. */
constexpr double REACH_S = 0.1;
constexpr double MIN_LEFT_S = MIN_FRAMES * WS_PITCH_HOP_S;

static bool is_at(const ws_pitch_frames *pitch, size_t frame, float midi) {
    return fabsf(pitch->midi[frame] - midi) < MAX_MISS_SEMITONES;
}

/* None, if the neighbour's own frames would pass for the note. */
static double reach_into(const ws_note *neighbour, float midi) {
    const double spare_s = neighbour->offset_s - neighbour->onset_s - MIN_LEFT_S;
    return fabsf(neighbour->midi - midi) > 1.5F * MAX_MISS_SEMITONES
               ? fmax(fmin(REACH_S, spare_s), 0)
               : 0;
}

static void rescue(const ws_pitch_frames *pitch, float midi, size_t least_frames, ws_note *before,
                   ws_note *note, ws_note *after) {
    const size_t limit = ws_frame_at(pitch, after->onset_s + reach_into(after, midi));
    size_t first = ws_frame_at(pitch, before->offset_s - reach_into(before, midi));
    for (size_t end = first; first < limit; first = ++end) {
        while (end < limit && is_at(pitch, end, midi)) {
            end++;
        }
        if (end - first >= least_frames) {
            note->onset_s = ws_frame_time_s(pitch, first);
            note->offset_s = ws_frame_time_s(pitch, end);
            note->midi = ws_note_pitch(pitch, first, end);
            before->offset_s = fmin(before->offset_s, note->onset_s);
            after->onset_s = fmax(after->onset_s, note->offset_s);
            return;
        }
    }
}

void ws_rescue_notes(const ws_pitch_frames *pitch, const ws_notes *score, const ws_notes *placed) {
    ws_note *sung = placed->items;
    const ws_note *written = score->items;
    for (size_t next = 0, last = SIZE_MAX; next < score->count; next++) {
        if (sung[next].midi <= 0) {
            continue;
        }
        for (size_t j = last + 1; last != SIZE_MAX && j < next; j++) {
            const float key =
                (sung[last].midi - written[last].midi + sung[next].midi - written[next].midi) / 2;
            const bool is_brief = written[j].offset_s - written[j].onset_s < BRIEF_S;
            rescue(pitch, fmaxf(written[j].midi + key, 1), MIN_FRAMES - is_brief, &sung[last],
                   &sung[j], &sung[next]);
            last = sung[j].midi > 0 ? j : last;
        }
        last = next;
    }
}
