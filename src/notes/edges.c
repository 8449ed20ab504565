/* A note runs from a peak of the onset probability until it stops sounding or the next begins.
 * The network listens for syllables first, so a clear step of pitch within one also splits it. */
#include "notes/edges.h"

#include "notes/joins.h"
#include "notes/segment.h"

#include <math.h>

/* Frame counts and thresholds were compared on SSVD and MIR-QBSH. */
constexpr int PEAK_REACH = 3;
constexpr int MIN_FRAMES = 3;
constexpr int MIN_UNMARKED_FRAMES = 10;
constexpr float ONSET_THRESHOLD = 0.42F;
constexpr float SOUNDING_THRESHOLD = 0.5F;
constexpr double MIN_STEP_NOTE_S = 0.3;
constexpr double MIN_FLAT_NOTE_S = 0.14;
constexpr float FLAT_SEMITONES = 0.1F;
constexpr float MIN_STEP_SEMITONES = 0.8F;

static bool is_onset(const ws_edge *edges, size_t count, size_t at) {
    if (edges[at].onset < ONSET_THRESHOLD) {
        return false;
    }
    for (size_t i = at > PEAK_REACH ? at - PEAK_REACH : 0; i <= at + PEAK_REACH && i < count; i++) {
        if (i < at ? edges[i].onset >= edges[at].onset : edges[i].onset > edges[at].onset) {
            return false;
        }
    }
    return true;
}

/* In frames, to the top of the parabola through a peak and its neighbours. */
static double peak_shift(const ws_edge *edges, size_t count, size_t at) {
    if (at == 0 || at + 1 == count) {
        return 0;
    }
    const double before = edges[at - 1].onset;
    const double after = edges[at + 1].onset;
    return (after - before) / (2 * (2 * edges[at].onset - before - after));
}

/* Too long, or too flat, to be a scoop or an ornament. */
static bool is_held(const ws_pitch_frames *pitch, const ws_note *level) {
    double flat_s = 0;
    const size_t end = ws_frame_at(pitch, level->offset_s);
    for (size_t i = ws_frame_at(pitch, level->onset_s); i < end; i++) {
        flat_s += fabsf(pitch->midi[i] - level->midi) < FLAT_SEMITONES ? WS_PITCH_HOP_S : 0;
    }
    return level->offset_s - level->onset_s >= MIN_STEP_NOTE_S ||
           flat_s > MIN_FLAT_NOTE_S - WS_PITCH_HOP_S / 2;
}

/* A consonant can be marked as an onset, and have a frame or two of some stray pitch. */
static bool is_sung(const ws_pitch_frames *pitch, const ws_edge *edges, size_t first, size_t end) {
    int count = 0;
    for (size_t i = first; i < end; i++) {
        count += pitch->midi[i] > 0 && edges[i].sounding >= SOUNDING_THRESHOLD;
    }
    return count >= MIN_FRAMES;
}

/* Frames first..end-1 as one note, or as several if they hold levels a step apart. */
[[nodiscard]] static int add_notes(const ws_pitch_frames *pitch, size_t first, size_t end,
                                   ws_note note, ws_notes *notes, ws_error *error) {
    const ws_pitch_frames part = {pitch->midi + first, end - first, ws_frame_time_s(pitch, first)};
    ws_notes levels = {};
    int status = ws_segment_pitch(&part, &levels, error);
    const ws_note *held = nullptr;
    for (size_t i = 0; !status && i < levels.count; i++) {
        const ws_note *level = &levels.items[i];
        if (!is_held(pitch, level)) {
            continue;
        }
        if (held && fabsf(level->midi - held->midi) > MIN_STEP_SEMITONES) {
            const size_t step = ws_frame_at(pitch, level->onset_s);
            const ws_note before = {.onset_s = note.onset_s,
                                    .offset_s = level[-1].offset_s,
                                    .midi = ws_note_pitch(pitch, first, step)};
            status = ws_array_push(notes, before, error);
            note.onset_s = level->onset_s;
            first = step;
        }
        held = level;
    }
    ws_array_free(&levels);
    note.midi = ws_note_pitch(pitch, first, end);
    return status || note.midi == 0 ? status : ws_array_push(notes, note, error);
}

int ws_notes_from_edges(const ws_pitch_frames *pitch, const ws_edge *edges, ws_notes *notes,
                        ws_error *error) {
    const size_t count = pitch->frame_count;
    double free_from_s = pitch->start_s;
    for (size_t first = 0, end = 1; first < count; first = end++) {
        const bool is_marked = is_onset(edges, count, first);
        if (!is_marked && edges[first].sounding < SOUNDING_THRESHOLD) {
            continue;
        }
        while (end < count && !is_onset(edges, count, end) &&
               (edges[end].sounding >= SOUNDING_THRESHOLD ||
                (is_marked && end - first < MIN_FRAMES))) {
            end++;
        }
        if ((is_marked || end - first >= MIN_UNMARKED_FRAMES) &&
            is_sung(pitch, edges, first, end)) {
            const double shift = is_marked ? peak_shift(edges, count, first) : 0;
            const ws_note note = {.onset_s = fmax(free_from_s, ws_frame_time_s(pitch, first) +
                                                                   shift * WS_PITCH_HOP_S),
                                  .offset_s = ws_frame_time_s(pitch, end) - WS_PITCH_HOP_S / 2};
            WS_TRY(add_notes(pitch, first, end, note, notes, error));
            free_from_s = note.offset_s;
        }
    }
    ws_join_pieces(pitch, edges, notes);
    return 0;
}
