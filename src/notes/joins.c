/* A wide vibrato swells and fades with each cycle, and so looks like a row of onsets. Singers who
 * have one also come at a long note from below. A consonant or a sure mark always divides. */
#include "notes/joins.h"

#include "notes/segment.h"
#include "notes/vibrato.h"

#include <math.h>

constexpr double MAX_SLIDE_S = 0.2;
constexpr float MIN_SLIDE_SEMITONES = 2;
/* These were compared on SSVD's train rows and on a trained singer with a wide vibrato. */
constexpr float SURE_ONSET = 0.9F;
constexpr double MAX_GAP_S = 0.07;
constexpr int CYCLE_FRAMES = 11; /* of the slowest vibrato */
constexpr double MAX_THROUGH_RESIDUE = 0.15;
constexpr double MIN_THROUGH_DEPTH = 0.35;
constexpr float SAME_NOTE_SEMITONES = 0.6F;
constexpr double MAX_SCOOP_S = 0.3;
constexpr double MIN_HELD_RATIO = 1.7; /* of a note's length to its scoop's */
constexpr float MAX_SCOOP_SEMITONES = 2.2F;
constexpr int ATTACK_FRAMES = 3;
constexpr double MAX_HELD_RESIDUE = 0.45;
constexpr double MIN_HELD_DEPTH = 0.2;

/* A long slide can be marked at both its ends. */
static bool is_slide(const ws_pitch_frames *pitch, const ws_note *note, const ws_note *next) {
    const size_t first = ws_frame_at(pitch, note->onset_s);
    const size_t end = ws_frame_at(pitch, note->offset_s);
    bool slides = next->onset_s - note->onset_s < MAX_SLIDE_S && end > first;
    for (size_t at = first; slides && at < end; at++) {
        const float rise =
            at + 1 < end ? pitch->midi[at + 1] - pitch->midi[at] : next->midi - note->midi;
        slides = pitch->midi[at] > 0 && rise * (next->midi - note->midi) > 0;
    }
    return slides && fabsf(pitch->midi[end - 1] - pitch->midi[first]) > MIN_SLIDE_SEMITONES;
}

/* Whether the voice goes on from one note into the next, past a mark that is in doubt. */
static bool runs_on(const ws_pitch_frames *pitch, const ws_edge *edges, const ws_note *note,
                    const ws_note *next) {
    bool is_unbroken = next->onset_s - note->offset_s < MAX_GAP_S;
    const size_t end = ws_frame_at(pitch, next->onset_s + 2 * WS_PITCH_HOP_S);
    for (size_t at = ws_frame_at(pitch, note->offset_s - 2 * WS_PITCH_HOP_S); at < end; at++) {
        is_unbroken &= pitch->midi[at] > 0 && edges[at].onset < SURE_ONSET;
    }
    return is_unbroken;
}

/* Over two cycles from frame `first`. */
static ws_vibrato vibrato_from(const ws_pitch_frames *pitch, size_t first, float midi) {
    constexpr size_t COUNT = 2 * (size_t)CYCLE_FRAMES;
    return first + COUNT <= pitch->frame_count ? ws_fit_vibrato(pitch->midi + first, COUNT, midi)
                                               : (ws_vibrato){.residue = 1};
}

static bool is_one_vibrato(const ws_pitch_frames *pitch, const ws_note *note, const ws_note *next) {
    const size_t mark = ws_frame_at(pitch, next->onset_s);
    if (mark < CYCLE_FRAMES || fabsf(next->midi - note->midi) > SAME_NOTE_SEMITONES ||
        next->onset_s - note->offset_s > 1.5 * WS_PITCH_HOP_S) {
        return false;
    }
    const ws_vibrato fit = vibrato_from(pitch, mark - CYCLE_FRAMES, next->midi);
    return fit.residue < MAX_THROUGH_RESIDUE && fit.depth > MIN_THROUGH_DEPTH;
}

static bool is_scoop(const ws_pitch_frames *pitch, const ws_note *note, const ws_note *next) {
    const double length_s = note->offset_s - note->onset_s;
    const float rise = next->midi - note->midi;
    if (length_s > MAX_SCOOP_S || next->offset_s - next->onset_s < MIN_HELD_RATIO * length_s ||
        rise < SAME_NOTE_SEMITONES || rise > MAX_SCOOP_SEMITONES) {
        return false;
    }
    const ws_vibrato fit =
        vibrato_from(pitch, ws_frame_at(pitch, next->onset_s) + ATTACK_FRAMES, next->midi);
    return fit.residue < MAX_HELD_RESIDUE && fit.depth > MIN_HELD_DEPTH;
}

/* From the last note back, so that a note is whole before its scoop is judged. */
void ws_join_pieces(const ws_pitch_frames *pitch, const ws_edge *edges, ws_notes *notes) {
    if (notes->count == 0) {
        return;
    }
    ws_note *next = &notes->items[notes->count - 1];
    for (size_t i = notes->count - 1; i-- > 0;) {
        const ws_note *note = &notes->items[i];
        const bool is_unbroken = runs_on(pitch, edges, note, next);
        if (is_unbroken && is_one_vibrato(pitch, note, next)) {
            next->onset_s = note->onset_s;
            next->midi = ws_note_pitch(pitch, ws_frame_at(pitch, next->onset_s),
                                       ws_frame_at(pitch, next->offset_s));
        } else if (is_slide(pitch, note, next) || (is_unbroken && is_scoop(pitch, note, next))) {
            next->onset_s = note->onset_s;
        } else {
            *--next = *note;
        }
    }
    ws_array_drop(notes, (size_t)(next - notes->items));
}
