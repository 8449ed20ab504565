/* Section 5.2 of the singer-error report: one mean is seeded at the centre of each written note,
 * the key is aligned by medians, Lloyd's algorithm settles in the nearest optimum, and a mean that
 * keeps no points drops out. It leaves two things as future work, and both are options here.
 *
 * With tempo alignment, each mean is seeded where its note was sung. Its distance in time is then
 * counted in half-lengths of that note, so that a short note takes no frames from a long one.
 *
 * With chroma, the weaker pitch classes of each frame are points too, weighted by intensity. They
 * move the means, and only the pitch track's frames make up the notes. */
#include "notes/cluster.h"

#include "notes/segment.h"

#include <math.h>

constexpr int MAX_ROUNDS = 20;
constexpr int REACH = 8; /* means to either side in time */
constexpr int MIN_FRAMES = 3;
/* What counts as far as a semitone. */
constexpr double SEMITONE_S = 0.1;
constexpr double SEMITONE_HALF_LENGTHS = 0.15;
constexpr float MIN_INTENSITY = 0.2F;

typedef struct {
    size_t note;
    double time_s;
    double midi;
    double semitone_s;
    double weight; /* the sums of this round */
    double time_sum;
    double midi_sum;
} mean;

typedef struct {
    const ws_cluster_input *input;
    mean *means;
    size_t count;
    size_t *owners; /* for each frame, its mean plus 1; 0 for a frame that takes no part */
} clustering;

[[nodiscard]] static int median_pitch(const ws_pitch_frames *pitch, float *median,
                                      ws_error *error) {
    ws_floats voiced = {};
    WS_TRY(ws_array_reserve(&voiced, pitch->frame_count, error));
    for (size_t i = 0; i < pitch->frame_count; i++) {
        if (pitch->midi[i] > 0) {
            voiced.items[voiced.count++] = pitch->midi[i];
        }
    }
    *median = ws_median(voiced.items, voiced.count);
    ws_array_free(&voiced);
    return 0;
}

/* Over time, as the frames' median is. */
static float median_written(const ws_notes *score) {
    double held_s[128] = {};
    double total_s = 0;
    for (size_t j = 0; j < score->count; j++) {
        const ws_note *note = &score->items[j];
        held_s[(int)note->midi & 127] += note->offset_s - note->onset_s;
        total_s += note->offset_s - note->onset_s;
    }
    int midi = 0;
    for (double below_s = held_s[0]; below_s < total_s / 2 && midi < 127;) {
        below_s += held_s[++midi];
    }
    return (float)midi;
}

/* The score at its written times, moved to the singer's median. */
[[nodiscard]] static int seed_as_written(const ws_cluster_input *input, ws_notes *seeds,
                                         ws_error *error) {
    float median = 0;
    WS_TRY(median_pitch(input->pitch, &median, error));
    seeds->count = 0;
    WS_TRY(ws_array_append(seeds, input->score->items, input->score->count, error));
    const float shift = median - median_written(input->score);
    for (size_t j = 0; j < seeds->count; j++) {
        seeds->items[j].midi += shift;
        seeds->items[j].onset_s += input->pitch->start_s;
        seeds->items[j].offset_s += input->pitch->start_s;
    }
    return 0;
}

static void seed(clustering *c, const ws_notes *seeds) {
    const ws_pitch_frames *pitch = c->input->pitch;
    const bool is_aligned = c->input->is_aligned;
    for (size_t i = 0; !is_aligned && i < pitch->frame_count; i++) {
        c->owners[i] = pitch->midi[i] > 0;
    }
    for (size_t j = 0; j < seeds->count; j++) {
        const ws_note *note = &seeds->items[j];
        const double half_s = (note->offset_s - note->onset_s) / 2;
        if (note->midi <= 0) {
            continue;
        }
        c->means[c->count++] = (mean){
            .note = j,
            .time_s = note->onset_s + half_s,
            .midi = note->midi,
            .semitone_s = is_aligned ? SEMITONE_HALF_LENGTHS * fmax(half_s, 0.01) : SEMITONE_S};
        const size_t end = is_aligned ? ws_frame_at(pitch, note->offset_s) : 0;
        for (size_t i = ws_frame_at(pitch, note->onset_s); i < end; i++) {
            c->owners[i] = pitch->midi[i] > 0 ? c->count : 0;
        }
    }
}

/* Adds a point to the nearest mean around `near`, and returns that mean. A pitch class is taken
 * in the octave of each mean in turn. */
static size_t assign(clustering *c, size_t near, double time_s, double midi, double weight,
                     bool is_class) {
    size_t best = near;
    double best_distance = INFINITY;
    double best_rise = 0;
    for (size_t k = near > REACH ? near - REACH : 0; k < c->count && k <= near + REACH; k++) {
        const mean *m = &c->means[k];
        const double delay = (time_s - m->time_s) / m->semitone_s;
        const double rise = is_class ? remainder(midi - m->midi, 12) : midi - m->midi;
        if (delay * delay + rise * rise < best_distance) {
            best_distance = delay * delay + rise * rise;
            best_rise = rise;
            best = k;
        }
    }
    mean *m = &c->means[best];
    m->weight += weight;
    m->time_sum += weight * time_s;
    m->midi_sum += weight * (m->midi + best_rise);
    return best;
}

/* Returns whether any frame changed hands. */
static bool run_round(clustering *c) {
    const ws_pitch_frames *pitch = c->input->pitch;
    bool has_changed = false;
    size_t near = 0;
    for (size_t i = 0; i < pitch->frame_count; i++) {
        if (!c->owners[i]) {
            continue;
        }
        const double time_s = ws_frame_time_s(pitch, i) + WS_PITCH_HOP_S / 2;
        while (near + 1 < c->count && c->means[near].time_s < time_s) {
            near++;
        }
        const size_t owner = 1 + assign(c, near, time_s, pitch->midi[i], 1, false);
        has_changed |= owner != c->owners[i];
        c->owners[i] = owner;
        for (int k = 0; c->input->chroma && k < WS_CHROMA_COUNT; k++) {
            const float intensity = c->input->chroma[i * WS_CHROMA_COUNT + k];
            if (intensity > MIN_INTENSITY && intensity < 1) {
                assign(c, near, time_s, k, intensity * intensity, true);
            }
        }
    }
    for (mean *m = c->means; m < c->means + c->count; m++) {
        m->time_s = m->weight > 0 ? m->time_sum / m->weight : m->time_s;
        m->midi = m->weight > 0 ? m->midi_sum / m->weight : m->midi;
        m->weight = m->time_sum = m->midi_sum = 0;
    }
    return has_changed;
}

/* Each note is its mean's longest run of frames, across those that take no part. */
static void collect(const clustering *c, ws_notes *notes) {
    const ws_pitch_frames *pitch = c->input->pitch;
    for (size_t j = 0; j < notes->count; j++) {
        notes->items[j] = c->input->score->items[j];
        notes->items[j].onset_s = notes->items[j].offset_s = notes->items[j].midi = 0;
    }
    for (size_t first = 0, end = 1; first < pitch->frame_count; first = end++) {
        const size_t owner = c->owners[first];
        if (!owner) {
            continue;
        }
        for (size_t i = end; i < pitch->frame_count && (!c->owners[i] || c->owners[i] == owner);
             i++) {
            end = c->owners[i] ? i + 1 : end;
        }
        ws_note *note = &notes->items[c->means[owner - 1].note];
        const double length_s = (double)(end - first) * WS_PITCH_HOP_S;
        if (end - first >= MIN_FRAMES && length_s > note->offset_s - note->onset_s) {
            note->onset_s = ws_frame_time_s(pitch, first);
            note->offset_s = ws_frame_time_s(pitch, end);
            note->midi = ws_note_pitch(pitch, first, end);
        }
    }
}

int ws_cluster_notes(const ws_cluster_input *input, ws_notes *notes, ws_error *error) {
    WS_TRY(input->is_aligned ? 0 : seed_as_written(input, notes, error));
    clustering c = {.input = input,
                    .means = calloc(input->score->count + 1, sizeof(mean)),
                    .owners = calloc(input->pitch->frame_count + 1, sizeof(size_t))};
    const int status = c.means && c.owners ? 0 : ws_fail_memory(error);
    if (!status) {
        seed(&c, notes);
        for (int round = 0; round < MAX_ROUNDS && c.count && run_round(&c); round++) {
        }
        collect(&c, notes);
    }
    free(c.means);
    free(c.owners);
    return status;
}
