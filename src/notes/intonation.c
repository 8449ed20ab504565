/* Every summary is a median, so that one wrong note is charged to that note alone. */
#include "notes/intonation.h"

#include "notes/keys.h"
#include "notes/spelling.h"
#include "notes/tuning.h"

#include <math.h>

constexpr int TEMPO_NOTES = 4;     /* to either side set the local tempo */
constexpr double PHRASE_GAP_S = 1; /* the pulse does not carry across a longer silence */

/* The notes that were sung. */
typedef struct {
    ws_note_error **notes;
    size_t count;
    float *scratch; /* two for each */
    int *keys;      /* one */
} performance;

static float miss(const ws_note_error *note) {
    return note->sung.midi - note->written.midi - (float)note->key_shift_semitones;
}

static float median_miss(const performance *p) {
    for (size_t i = 0; i < p->count; i++) {
        p->scratch[i] = miss(p->notes[i]);
    }
    return ws_median(p->scratch, p->count);
}

static void forgive_octaves(const performance *p) {
    const float usual = median_miss(p);
    for (size_t i = 0; i < p->count; i++) {
        const float excess = miss(p->notes[i]) - usual;
        if (fabsf(remainderf(excess, 12)) < 3) {
            p->notes[i]->written.midi += excess - remainderf(excess, 12);
        }
    }
}

/* Keys are counted in the reference's tuning. */
static void find_keys(const performance *p, double offset) {
    float *misses = p->scratch + p->count;
    for (size_t i = 0; i < p->count; i++) {
        misses[i] = miss(p->notes[i]) - (float)offset;
    }
    ws_find_keys(misses, p->count, p->scratch, p->keys);
    for (size_t i = 0; i < p->count; i++) {
        p->notes[i]->key_shift_semitones = p->keys[i];
    }
}

/* Theil's incomplete estimator of the slope, times the length. */
static double drift_cents(const performance *p) {
    const size_t half = p->count / 2;
    for (size_t i = 0; i < half; i++) {
        const ws_note_error *early = p->notes[i];
        const ws_note_error *late = p->notes[i + p->count - half];
        p->scratch[i] = (miss(late) - miss(early)) /
                        fmax(late->sung.onset_s - early->sung.onset_s, WS_PITCH_HOP_S);
    }
    const double span_s = p->notes[p->count - 1]->sung.onset_s - p->notes[0]->sung.onset_s;
    return 100 * span_s * ws_median(p->scratch, half);
}

static bool ends_phrase(const performance *p, size_t i) {
    return i + 1 == p->count ||
           p->notes[i + 1]->sung.onset_s - p->notes[i]->sung.offset_s > PHRASE_GAP_S ||
           p->notes[i + 1]->written.onset_s - p->notes[i]->written.offset_s > PHRASE_GAP_S;
}

/* Each pair of neighbours says when the note was due. */
static double timing_error_s(const performance *p, size_t at) {
    size_t first = at;
    size_t last = at;
    while (first > 0 && at - first < TEMPO_NOTES && !ends_phrase(p, first - 1)) {
        first--;
    }
    while (last - at < TEMPO_NOTES && !ends_phrase(p, last)) {
        last++;
    }
    float delays[2 * TEMPO_NOTES * TEMPO_NOTES];
    size_t count = 0;
    const ws_note_error *note = p->notes[at];
    for (size_t i = first; i < last; i++) {
        for (size_t j = i + 1; i != at && j <= last; j++) {
            const ws_note_error *a = p->notes[i];
            const ws_note_error *b = p->notes[j];
            const double written_s = b->written.onset_s - a->written.onset_s;
            if (j != at && written_s > 0) {
                const double share = (note->written.onset_s - a->written.onset_s) / written_s;
                delays[count++] = note->sung.onset_s - a->sung.onset_s -
                                  share * (b->sung.onset_s - a->sung.onset_s);
            }
        }
    }
    return count ? ws_median(delays, count) : NAN;
}

static void summarise(const performance *p, bool has_score, ws_intonation *result) {
    if (has_score) {
        find_keys(p, result->reference.offset);
    }
    result->first = (size_t)(p->notes[0] - result->notes.items);
    result->end = (size_t)(p->notes[p->count - 1] - result->notes.items) + 1;
    result->sung_count = p->count;
    result->key_shift_semitones = p->notes[0]->key_shift_semitones;
    result->tuning_cents = 100 * median_miss(p);
    if (result->reference.source == WHOSINGS_SINGERS_TUNING) {
        result->reference.offset = result->tuning_cents / 100;
    }
    result->drift_cents = drift_cents(p);
    for (size_t i = 0; i < p->count; i++) {
        ws_note_error *note = p->notes[i];
        note->error_cents = 100 * (miss(note) - result->reference.offset);
        note->timing_error_s = has_score ? timing_error_s(p, i) : NAN;
        result->mean_error_cents += fabs(note->error_cents) / (double)p->count;
    }
    int key = result->key_shift_semitones;
    for (size_t i = 0; i < result->notes.count; i++) {
        ws_note_error *note = &result->notes.items[i];
        key = note->sung.midi > 0 ? note->key_shift_semitones : key;
        note->key_shift_semitones = key;
    }
}

[[nodiscard]] static int measure(const ws_notes *sung, const ws_notes *score,
                                 ws_reference reference, bool forgives_octaves,
                                 ws_intonation *result, ws_error *error) {
    *result = (ws_intonation){.reference = reference};
    performance p = {.notes = calloc(sung->count + 1, sizeof(ws_note_error *)),
                     .scratch = calloc(sung->count + 1, 2 * sizeof(float)),
                     .keys = calloc(sung->count + 1, sizeof(int))};
    const int status = p.notes && p.scratch && p.keys
                           ? ws_array_append(&result->notes, nullptr, sung->count, error)
                           : ws_fail_memory(error);
    ws_tuning tuning = score ? (ws_tuning){} : ws_tuning_of(sung);
    /* Of the singer's grids, which are a semitone apart, the one nearest to the reference. */
    tuning.offset += round(reference.offset - tuning.offset);
    for (size_t i = 0; !status && i < sung->count; i++) {
        ws_note_error *note = &result->notes.items[i];
        *note = (ws_note_error){.written = score ? score->items[i] : sung->items[i],
                                .sung = sung->items[i],
                                .error_cents = NAN,
                                .timing_error_s = NAN};
        if (!score) {
            note->written.midi = (float)ws_nearest_note(&tuning, &note->sung);
            note->written.key = WS_NO_KEY;
        }
        if (note->sung.midi > 0) {
            p.notes[p.count++] = note;
        }
    }
    if (p.count && forgives_octaves) {
        forgive_octaves(&p);
    }
    if (p.count) {
        summarise(&p, score, result);
    }
    free(p.notes);
    free(p.scratch);
    free(p.keys);
    return status;
}

int ws_intonation_against_score(const ws_notes *sung, const ws_notes *score, ws_reference reference,
                                bool forgives_octaves, ws_intonation *result, ws_error *error) {
    return measure(sung, score, reference, forgives_octaves, result, error);
}

int ws_intonation_unaided(const ws_notes *sung, ws_reference reference, ws_intonation *result,
                          ws_error *error) {
    return measure(sung, nullptr, reference, false, result, error);
}
