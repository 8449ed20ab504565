/* Local alignment (Smith and Waterman, 1981) of two note lists, with the fragmentation and
 * consolidation of Mongeau and Sankoff (1990). Each path carries its own key and tempo, and lets
 * them follow the singer. A first round takes both from each path's first note; a second starts
 * from what the first found, so that a wrong first note is a wrong note and not a key. */
#include "notes/align.h"

#include <math.h>
#include <stdcountof.h>
#include <stdint.h>
#include <string.h>

/* A perfect note gains 1. MIN_FIT parts right scores from wrong ones on MIR-QBSH. */
constexpr float PITCH_COST = 0.5F; /* a semitone */
constexpr float MAX_PITCH_COST = 1.5F;
constexpr float OCTAVE_COST = 0.3F;
constexpr float RHYTHM_COST = 0.6F; /* a factor of e, which is also the most that counts */
constexpr float SPLIT_COST = 0.3F;
constexpr float GAP_COST = 0.55F;
constexpr float LONGER_GAP_COST = 0.2F;
constexpr float SCORE_END_GAIN = 1.2F; /* for reaching either end of the score */
constexpr float SUNG_END_GAIN = 0.6F;
constexpr float KEY_FOLLOW = 0.2F;
constexpr float TEMPO_FOLLOW = 0.2F;
constexpr float MIN_FIT = 0.29F;
constexpr double MIN_SHARE_S = 0.08; /* of a sung note, for each written note that it covers */

constexpr int MAX_CELLS = 50000000;
constexpr int ROWS = 4;
constexpr int OPENING_NOTES = 9;
constexpr int START = 0;
constexpr int EXTRA = 1;
constexpr int MISSED = 2;

/* How many sung and written notes each move takes. */
static const struct {
    uint8_t sung;
    uint8_t written;
} MOVES[] = {{0, 0}, {1, 0}, {0, 1}, {1, 1}, {2, 1}, {3, 1}, {1, 2}, {1, 3}, {1, 4}};

typedef struct {
    float gain;
    float key;
    float log_tempo; /* of sung over written durations */
    float last_miss;
    float heard; /* how many notes the key and tempo rest on */
    uint8_t move;
} path;

typedef struct {
    const ws_notes *sung;
    const ws_notes *score;
    path *rows;     /* the last ROWS rows of the table */
    uint8_t *moves; /* the whole table */
    path start;
    size_t end_sung;
    size_t end_written;
    float gain;
} table;

static float clamp(float value, float limit) {
    return fminf(fmaxf(value, -limit), limit);
}

static double sounding_s(const ws_note *notes, size_t count) {
    return fmax(notes[count - 1].offset_s - notes[0].onset_s, WS_PITCH_HOP_S);
}

/* From the first onset to the onset that follows the group. */
static double lasting_s(const ws_notes *notes, size_t first, size_t count) {
    const ws_note *at = notes->items + first;
    return first + count < notes->count ? fmax(at[count].onset_s - at->onset_s, WS_PITCH_HOP_S)
                                        : sounding_s(at, count);
}

static float main_pitch(const ws_note *notes, size_t count) {
    const ws_note *longest = notes;
    for (size_t i = 1; i < count; i++) {
        longest = sounding_s(notes + i, 1) > sounding_s(longest, 1) ? notes + i : longest;
    }
    return longest->midi;
}

static float fold_octaves(float miss) {
    return miss - 12 * rintf(miss / 12);
}

static float pitch_cost(float miss) {
    const float cost = PITCH_COST * fabsf(fold_octaves(miss)) + (fabsf(miss) > 6 ? OCTAVE_COST : 0);
    return fminf(cost, MAX_PITCH_COST);
}

static void follow_key(path *p, float miss) {
    const bool has_modulated = fabsf(miss) > 1.5F && fabsf(miss - p->last_miss) < 0.5F;
    const float share = fmaxf(1 / (p->heard + 1), KEY_FOLLOW);
    p->key += has_modulated ? miss : share * clamp(fold_octaves(miss), 1.5F);
    p->last_miss = has_modulated ? 0 : miss;
}

/* Extends a path with sung notes from i and written notes from j. */
static path pair(const table *t, path p, size_t i, size_t j, uint8_t move) {
    const size_t sung_count = MOVES[move].sung;
    const size_t written_count = MOVES[move].written;
    const ws_note *sung = t->sung->items + i;
    const ws_note *written = t->score->items + j;
    const float midi = main_pitch(sung, sung_count);
    const float sounding = logf(sounding_s(sung, sung_count) / sounding_s(written, written_count));
    const float lasting = written_count > 1
                              ? sounding
                              : logf(lasting_s(t->sung, i, sung_count) / lasting_s(t->score, j, 1));
    if (p.heard == 0) {
        p = (path){.gain = p.gain - 1, .key = midi - written->midi, .log_tempo = lasting};
    }
    float cost = SPLIT_COST * (float)(sung_count + written_count - 2);
    for (size_t k = 0; k < written_count; k++) {
        cost += pitch_cost(midi - written[k].midi - p.key);
    }
    for (size_t k = 0; k < sung_count; k++) {
        const double share = sounding_s(sung + k, 1) / sounding_s(sung, sung_count);
        cost += (float)share * pitch_cost(sung[k].midi - midi);
    }
    /* A breath or a pause stretches the time to the next onset, but not the note itself. */
    const float rhythm = fminf(fabsf(lasting - p.log_tempo), fabsf(sounding - p.log_tempo) + 0.25F);
    p.gain += 1 - cost - RHYTHM_COST * fminf(rhythm, 1) + 0.2F * (float)(written_count - 1);
    p.log_tempo += fmaxf(1 / (p.heard + 1), TEMPO_FOLLOW) * clamp(lasting - p.log_tempo, 0.5F);
    follow_key(&p, midi - written->midi - p.key);
    p.heard++;
    return p;
}

static path *cell(const table *t, size_t i, size_t j) {
    return &t->rows[(i % ROWS) * (t->score->count + 1) + j];
}

static path best_path(const table *t, size_t i, size_t j) {
    path best = t->start;
    best.gain = (j == 0 ? SCORE_END_GAIN : 0) + (i == 0 ? SUNG_END_GAIN : 0);
    for (size_t move = EXTRA; move < countof(MOVES); move++) {
        if (MOVES[move].sung > i || MOVES[move].written > j) {
            continue;
        }
        path p = *cell(t, i - MOVES[move].sung, j - MOVES[move].written);
        if (move <= MISSED) {
            p.gain -= p.move == move ? LONGER_GAP_COST : GAP_COST;
        } else if (p.gain + 1 > best.gain &&
                   (MOVES[move].written == 1 ||
                    sounding_s(t->sung->items + i - 1, 1) > MIN_SHARE_S * MOVES[move].written)) {
            p = pair(t, p, i - MOVES[move].sung, j - MOVES[move].written, move);
        } else {
            continue;
        }
        p.move = move;
        best = p.gain > best.gain ? p : best;
    }
    return best;
}

static void fill(table *t) {
    t->gain = -INFINITY;
    for (size_t i = 0; i <= t->sung->count; i++) {
        for (size_t j = 0; j <= t->score->count; j++) {
            const path p = best_path(t, i, j);
            *cell(t, i, j) = p;
            t->moves[i * (t->score->count + 1) + j] = p.move;
            const float gain = p.gain + (j == t->score->count ? SCORE_END_GAIN : 0) +
                               (i == t->sung->count ? SUNG_END_GAIN : 0);
            /* Of equal verses, the first. */
            if (p.move != START && gain > t->gain + 1e-3F) {
                t->gain = gain;
                t->end_sung = i;
                t->end_written = j;
            }
        }
    }
}

/* Shares the sung notes' time among the written ones, in their written proportions. */
static void place(const ws_note *sung, size_t sung_count, const ws_note *written, size_t count,
                  ws_note *placed) {
    const double stretch = sounding_s(sung, sung_count) / sounding_s(written, count);
    for (size_t k = 0; k < count; k++) {
        placed[k] = written[k];
        placed[k].midi = main_pitch(sung, sung_count);
        placed[k].onset_s = sung->onset_s + stretch * (written[k].onset_s - written->onset_s);
        placed[k].offset_s = sung[sung_count - 1].offset_s;
        if (k > 0) {
            placed[k - 1].offset_s = placed[k].onset_s;
        }
    }
}

/* Returns the fit: the path's gain, without those for reaching ends, for each note on offer. */
static float trace(const table *t, ws_note *placed) {
    const size_t width = t->score->count + 1;
    size_t i = t->end_sung;
    size_t j = t->end_written;
    memset(placed, 0, t->score->count * sizeof *placed);
    for (uint8_t move = t->moves[i * width + j]; move != START; move = t->moves[i * width + j]) {
        i -= MOVES[move].sung;
        j -= MOVES[move].written;
        if (move > MISSED) {
            place(t->sung->items + i, MOVES[move].sung, t->score->items + j, MOVES[move].written,
                  placed + j);
        }
    }
    const float ends = SCORE_END_GAIN * (float)((j == 0) + (t->end_written == t->score->count)) +
                       SUNG_END_GAIN * (float)((i == 0) + (t->end_sung == t->sung->count));
    return fmaxf(0, t->gain - ends) / (float)WS_MAX(1, WS_MIN(t->sung->count, t->score->count));
}

/* The key and the tempo of the first few placed notes. */
static path opening(const ws_notes *score, const ws_note *placed) {
    float keys[OPENING_NOTES];
    float tempos[OPENING_NOTES];
    size_t count = 0;
    size_t tempo_count = 0;
    for (size_t j = 0; j < score->count && count < OPENING_NOTES; j++) {
        if (placed[j].midi > 0) {
            keys[count++] = placed[j].midi - score->items[j].midi;
        }
        if (placed[j].midi > 0 && j + 1 < score->count && placed[j + 1].midi > 0) {
            const double sung_s = fmax(placed[j + 1].onset_s - placed[j].onset_s, WS_PITCH_HOP_S);
            tempos[tempo_count++] = logf(sung_s / lasting_s(score, j, 1));
        }
    }
    return (path){.key = ws_median(keys, count),
                  .log_tempo = ws_median(tempos, tempo_count),
                  .heard = (float)count};
}

int ws_align(const ws_notes *sung, const ws_notes *score, ws_alignment *alignment,
             ws_error *error) {
    *alignment = (ws_alignment){};
    const size_t width = score->count + 1;
    if (sung->count + 1 > MAX_CELLS / width) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT,
                       "%zu sung notes are too many to align with %zu written ones; choose a part "
                       "with --start and --end",
                       sung->count, score->count);
    }
    table t = {.sung = sung,
               .score = score,
               .rows = calloc(ROWS * width, sizeof(path)),
               .moves = calloc(sung->count + 1, width)};
    const int status = t.rows && t.moves
                           ? ws_array_append(&alignment->sung, nullptr, score->count, error)
                           : ws_fail_memory(error);
    for (int round = 0; !status && round < 2; round++) {
        fill(&t);
        alignment->fit = trace(&t, alignment->sung.items);
        t.start = opening(score, alignment->sung.items);
    }
    alignment->is_mismatch = alignment->fit < MIN_FIT;
    free(t.rows);
    free(t.moves);
    return status;
}
