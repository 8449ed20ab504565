/* Each voiced run is cut into the level pieces that fit it best, at a price for each piece
 * (optimal partitioning, Jackson et al. 2005). The price is above what half a cycle of vibrato
 * could gain, and a piece that only slides into the next note is joined to it. */
#include "notes/segment.h"

#include "notes/vibrato.h"

#include <math.h>
#include <stdlib.h>

constexpr int MIN_NOTE_FRAMES = 4;
constexpr int SLIDE_FRAMES = 8;
constexpr int VIBRATO_FRAMES = 9;
constexpr int MAX_PIECE_FRAMES =
    150; /* bounds the search; level neighbours are joined afterwards */
constexpr int MEDIAN_POINTS = 101;
constexpr double PIECE_PRICE = 2.5; /* in squared semitones times frames */
constexpr float SAME_NOTE_SEMITONES = 0.6F;
constexpr float SLIDE_SEMITONES = 1;
constexpr double MAX_VIBRATO_RESIDUE = 0.1;

static float voiced_median(const float *midi, size_t count) {
    float points[MEDIAN_POINTS];
    size_t used = 0;
    for (size_t i = 0; i < count; i += count / MEDIAN_POINTS + 1) {
        if (midi[i] > 0) {
            points[used++] = midi[i];
        }
    }
    return ws_median(points, used);
}

/* The median ignores a scoop into the note, but a part cycle of vibrato would move it. */
float ws_note_pitch(const ws_pitch_frames *pitch, size_t first, size_t end) {
    const float median = voiced_median(pitch->midi + first, end - first);
    if (end - first < SLIDE_FRAMES || median <= 0) {
        return median;
    }
    const ws_vibrato fit =
        ws_fit_vibrato(pitch->midi + first, WS_MIN(end - first, MAX_PIECE_FRAMES), median);
    return fit.residue < MAX_VIBRATO_RESIDUE && fabs(fit.level - median) < SAME_NOTE_SEMITONES
               ? (float)fit.level
               : median;
}

typedef struct {
    double cost;  /* of the best partition of the frames before this one */
    size_t first; /* where its last piece starts */
    size_t next;  /* where the chosen piece that starts here ends */
} boundary;

/* About twice the square of the vibrato's depth: it moves the pitch in half a cycle, and brings it
 * back in a whole one. */
static float vibrato_power(const float *midi, size_t count) {
    float points[MEDIAN_POINTS];
    size_t used = 0;
    for (size_t i = 0; i + VIBRATO_FRAMES < count; i += count / MEDIAN_POINTS + 1) {
        const float half = midi[i + VIBRATO_FRAMES / 2] - midi[i];
        const float whole = midi[i + VIBRATO_FRAMES] - midi[i];
        points[used++] = half * half - whole * whole;
    }
    return fmaxf(ws_median(points, used), 0);
}

static void partition(const float *midi, size_t count, boundary *at) {
    const double price = PIECE_PRICE * (1 + 2 * vibrato_power(midi, count));
    at[0].cost = 0;
    for (size_t end = 1; end <= count; end++) {
        double sum = 0;
        double squares = 0;
        at[end] = (boundary){.cost = INFINITY};
        for (size_t length = 1; length <= end && length <= MAX_PIECE_FRAMES; length++) {
            const double value = midi[end - length];
            sum += value;
            squares += value * value;
            const double cost =
                at[end - length].cost + squares - sum * sum / (double)length + price;
            if (cost < at[end].cost) {
                at[end] = (boundary){.cost = cost, .first = end - length};
            }
        }
    }
    for (size_t end = count; end > 0; end = at[end].first) {
        at[at[end].first].next = end;
    }
}

/* Whether a piece is too brief to be a note, or brief and never level. */
static bool is_passing(const float *midi, size_t count) {
    float low = midi[0];
    float high = midi[0];
    for (size_t i = 1; i < count; i++) {
        low = fminf(low, midi[i]);
        high = fmaxf(high, midi[i]);
    }
    return count < MIN_NOTE_FRAMES || (count < SLIDE_FRAMES && high - low > SLIDE_SEMITONES);
}

[[nodiscard]] static int add_run(const ws_pitch_frames *pitch, size_t start, size_t count,
                                 boundary *at, ws_notes *notes, ws_error *error) {
    const size_t earlier = notes->count;
    size_t onset = start; /* of the note that the next level piece will make */
    int status = 0;
    partition(pitch->midi + start, count, at);
    for (size_t piece = 0; !status && piece < count; piece = at[piece].next) {
        const size_t first = start + piece;
        const size_t end = start + at[piece].next;
        ws_note *last = notes->count > earlier ? &notes->items[notes->count - 1] : nullptr;
        const bool is_only_chance = !last && end == start + count;
        if (is_passing(pitch->midi + first, end - first) && !is_only_chance) {
            continue;
        }
        const ws_note note = {.onset_s = ws_frame_time_s(pitch, onset),
                              .offset_s = ws_frame_time_s(pitch, end),
                              .midi = ws_note_pitch(pitch, is_only_chance ? onset : first, end)};
        if (last && fabsf(note.midi - last->midi) < SAME_NOTE_SEMITONES) {
            last->offset_s = note.offset_s;
            last->midi = ws_note_pitch(pitch, ws_frame_at(pitch, last->onset_s), end);
        } else {
            status = ws_array_push(notes, note, error);
        }
        onset = end;
    }
    if (notes->count > earlier) {
        notes->items[notes->count - 1].offset_s = ws_frame_time_s(pitch, start + count);
    }
    return status;
}

int ws_segment_pitch(const ws_pitch_frames *pitch, ws_notes *notes, ws_error *error) {
    boundary *boundaries = calloc(pitch->frame_count + 1, sizeof *boundaries);
    if (!boundaries) {
        return ws_fail_memory(error);
    }
    int status = 0;
    for (size_t start = 0; !status && start < pitch->frame_count; start++) {
        size_t end = start;
        while (end < pitch->frame_count && pitch->midi[end] > 0) {
            end++;
        }
        if (end - start >= MIN_NOTE_FRAMES) {
            status = add_run(pitch, start, end - start, boundaries, notes, error);
        }
        start = end;
    }
    free(boundaries);
    return status;
}
