#include "hum/contour.h"

#include "kernels/warp_kernels.h"

#include <math.h>
#include <stdcountof.h>
#include <stdlib.h>
#include <string.h>

/* The sizes keep the cost of a path under WS_WARP_BARRIER. */
constexpr int MAX_ROWS = 256;
constexpr int MAX_FINE_FRAMES = 512;
constexpr int SHORTLIST = 300;

/* Costs are in semitones of miss. */
typedef struct {
    float frame_s;
    float max_query_s;
    float warp_cost;        /* for a frame that is held or skipped */
    float attack_cost;      /* for a sung note that begins where no written one does */
    float slur_cost;        /* for the reverse, which is common in humming */
    float follow_s;         /* how long the key takes to follow the singer */
    float trust_s;          /* how much singing the starting key is worth */
    float opening_discount; /* of the cost, because people mostly begin at the beginning */
} pass;

/* These were chosen on half the singers of MIR-QBSH; docs/humming.md says which. */
static const pass COARSE = {.frame_s = 0.16F,
                            .max_query_s = 10,
                            .warp_cost = 0.85F,
                            .attack_cost = 0.7F,
                            .slur_cost = 0.3F,
                            .follow_s = 1.2F,
                            .opening_discount = 0.3F};
static const pass FINE = {.frame_s = 0.08F,
                          .max_query_s = 16,
                          .warp_cost = 1.5F,
                          .attack_cost = 4,
                          .slur_cost = 0.7F,
                          .follow_s = 0.9F,
                          .trust_s = 0.3F,
                          .opening_discount = 0.14F};
constexpr float FREE_MISS = 0.55F;
constexpr float MAX_MISS = 3;
static const float TEMPOS[] = {0.55F, 0.67F, 0.82F, 1, 1.22F, 1.5F, 1.82F};
constexpr float TEMPO_COST = 0.1F; /* for each factor of e from the written tempo */
constexpr float NARROWING = 0.78F; /* of the intervals, by a singer who undershoots */
constexpr float NARROWING_SURCHARGE = 0.05F;
/* A longer tune has more places to fit by chance: a share for each factor of e above SHORT_TUNE_S.
 */
constexpr float LENGTH_SURCHARGE = 0.08F;
constexpr float SHORT_TUNE_S = 10;
constexpr float COARSE_SHARE = 0.1F; /* of the final cost */
constexpr float OPENING_S = 0.25F;
constexpr float LEAD_IN_S = 1; /* how far the fine pass may move the start */
constexpr float OVERRUN_S = 4; /* how far a query may go round again */

struct ws_contour_index {
    ws_tune_lines tunes;
    const ws_warp_kernels *kernels;
    int16_t *frames; /* every tune, at the coarse rate */
    size_t *starts;  /* of each tune in `frames`, and the end of the last */
    size_t longest;
};

typedef struct {
    const ws_warp_kernels *kernels;
    ws_warp_row rows[MAX_ROWS];
    size_t count;
    const pass *how;
} query_rows;

/* Where a query fits a stretch of frames best. */
typedef struct {
    float miss; /* the mean, in semitones, with the costs of warping */
    size_t frame;
    float key;
} fit;

static size_t whole_blocks(float frame_count) {
    return ((size_t)frame_count / WS_WARP_BLOCK + 1) * WS_WARP_BLOCK;
}

int ws_contour_index_new(ws_tune_lines tunes, ws_contour_index **index, ws_error *error) {
    ws_contour_index *made = calloc(1, sizeof *made);
    size_t *starts = calloc(tunes.count + 1, sizeof *starts);
    size_t longest = 0;
    for (size_t i = 0; starts && i < tunes.count; i++) {
        const float length_s = ws_line_length_s(&tunes.lines[i]) + OVERRUN_S;
        const size_t count = whole_blocks(length_s / COARSE.frame_s);
        starts[i + 1] = starts[i] + count;
        longest = count > longest ? count : longest;
    }
    int16_t *frames = starts ? calloc(starts[tunes.count] + 1, sizeof *frames) : nullptr;
    if (!made || !frames) {
        free(made);
        free(starts);
        free(frames);
        return ws_fail_memory(error);
    }
    for (size_t i = 0; i < tunes.count; i++) {
        ws_line_sample(&tunes.lines[i], 0, COARSE.frame_s, starts[i + 1] - starts[i],
                       frames + starts[i]);
    }
    *made = (ws_contour_index){tunes, ws_warp_kernels_for(ws_isa_best()), frames, starts, longest};
    *index = made;
    return 0;
}

void ws_contour_index_free(ws_contour_index *index) {
    if (index) {
        free(index->frames);
        free(index->starts);
        free(index);
    }
}

static int16_t to_cost(float semitones) {
    return (int16_t)(semitones * WS_WARP_SEMITONE / 4);
}

static void prepare_rows(const ws_line *query, const pass *how, query_rows *out) {
    int16_t pitches[MAX_ROWS];
    out->how = how;
    const float length_s = fminf(ws_line_length_s(query), how->max_query_s);
    out->count = (size_t)fminf(fmaxf(length_s / how->frame_s, 1), MAX_ROWS);
    ws_line_sample(query, 0, how->frame_s, out->count, pitches);
    for (size_t i = 0; i < out->count; i++) {
        /* The key is a running mean at first, and then forgets at a steady rate. */
        const float heard_s = how->trust_s + (float)(out->count - i) * how->frame_s;
        out->rows[i] = (ws_warp_row){
            .pitch = pitches[i],
            .attack_cost = to_cost(pitches[i] & 1 ? how->attack_cost : how->slur_cost),
            .follow = (int16_t)(INT16_MAX * how->frame_s / fminf(heard_s, how->follow_s)),
            .max_miss = (int16_t)(MAX_MISS * WS_WARP_SEMITONE),
            .free_miss = (int16_t)(FREE_MISS * WS_WARP_SEMITONE),
            .stay_cost = to_cost(how->warp_cost),
            .skip_cost = to_cost(how->warp_cost),
        };
    }
    out->rows[0].attack_cost = 0; /* a recording may begin in the middle of a note */
}

/* `key` holds the key that each path sets out with. */
static fit best_fit(const query_rows *query, const int16_t *frames, size_t count, bool is_opening,
                    int16_t *cost, int16_t *key) {
    memset(cost, 0, count * sizeof *cost);
    cost[count] = cost[count + 1] = WS_WARP_BARRIER;
    key[count] = key[count + 1] = 0;
    query->kernels->warp(query->rows, query->count, frames, count / WS_WARP_BLOCK, cost, key);
    for (size_t j = 0; is_opening && (float)j * query->how->frame_s < OPENING_S; j++) {
        cost[j] = (int16_t)((float)cost[j] * (1 - query->how->opening_discount));
    }
    int16_t least = INT16_MAX;
    for (size_t j = 0; j < count; j++) {
        least = (int16_t)(cost[j] < least ? cost[j] : least);
    }
    size_t frame = 0;
    while (cost[frame] != least) {
        frame++;
    }
    return (fit){4.0F * (float)least / (float)(WS_WARP_SEMITONE * query->count), frame,
                 (float)key[frame] / WS_WARP_SEMITONE};
}

/* Leaves start_s on the line's clock. */
static ws_tune_match match_coarsely(const ws_contour_index *index, size_t tune,
                                    const query_rows *query, int16_t *cost, int16_t *key) {
    const int16_t *frames = index->frames + index->starts[tune];
    const size_t count = index->starts[tune + 1] - index->starts[tune];
    const int16_t last_pitch = query->rows[query->count - 1].pitch;
    key[0] = 0;
    for (size_t j = 0; j < count; j++) {
        key[j + 1] = (int16_t)(last_pitch - frames[j]);
    }
    const fit found = best_fit(query, frames, count, true, cost, key);
    const float start_s = (float)found.frame * COARSE.frame_s;
    return (ws_tune_match){tune, expf(-found.miss),
                           fmodf(start_s, ws_line_length_s(&index->tunes.lines[tune])),
                           .transposition = found.key};
}

static void narrow_intervals(int16_t *frames, size_t count, size_t sung_count) {
    float mean = 0;
    for (size_t j = 0; j < sung_count; j++) {
        mean += (float)frames[j] / (float)sung_count;
    }
    for (size_t j = 0; j < count; j++) {
        frames[j] =
            (int16_t)(((int)(mean + NARROWING * ((float)frames[j] - mean)) & ~1) | (frames[j] & 1));
    }
}

/* A path's key follows the singer closely, so it is only a guide to the key of the whole. */
static float mean_key(const query_rows *query, const int16_t *frames, size_t count, float guide) {
    float sum = guide;
    float total = 1;
    for (size_t i = 0; i < query->count && i < count; i++) {
        const float key = (float)(query->rows[i].pitch - frames[i]) / WS_WARP_SEMITONE;
        sum += fabsf(key - guide) < 1.25F ? key : 0;
        total += fabsf(key - guide) < 1.25F;
    }
    return sum / total;
}

/* Leaves the cost in `score`. */
static ws_tune_match match_at_tempo(const ws_line *tune, const query_rows *query,
                                    ws_tune_match coarse, float tempo, bool is_narrowed) {
    int16_t frames[MAX_FINE_FRAMES];
    int16_t cost[MAX_FINE_FRAMES + 2];
    int16_t key[MAX_FINE_FRAMES + 2];
    const float from_s = fmaxf(0, coarse.start_s - LEAD_IN_S);
    const float frame_s = FINE.frame_s * tempo;
    const size_t count =
        whole_blocks(1.1F * (float)query->count + (coarse.start_s - from_s + LEAD_IN_S) / frame_s);
    ws_line_sample(tune, from_s, frame_s, count, frames);
    if (is_narrowed) {
        narrow_intervals(frames, count, query->count);
    }
    for (size_t j = 0; j < count; j++) {
        key[j] = (int16_t)(coarse.transposition * WS_WARP_SEMITONE);
    }
    const fit found = best_fit(query, frames, count, from_s == 0, cost, key);
    const float miss = found.miss * (is_narrowed ? 1 + NARROWING_SURCHARGE : 1);
    return (ws_tune_match){
        coarse.tune, miss + TEMPO_COST * fabsf(logf(tempo)),
        fmodf(from_s + (float)found.frame * frame_s, ws_line_length_s(tune)),
        .transposition = mean_key(query, frames + found.frame, count - found.frame, found.key)};
}

static ws_tune_match match_finely(const ws_line *tune, const query_rows *query,
                                  ws_tune_match coarse) {
    ws_tune_match best = {.score = INFINITY};
    float best_tempo = 1;
    for (size_t i = 0; i < countof(TEMPOS); i++) {
        const ws_tune_match match = match_at_tempo(tune, query, coarse, TEMPOS[i], false);
        if (match.score < best.score) {
            best = match;
            best_tempo = TEMPOS[i];
        }
    }
    const float narrowed = match_at_tempo(tune, query, coarse, best_tempo, true).score;
    const float cost =
        (1 - COARSE_SHARE) * fminf(best.score, narrowed) - COARSE_SHARE * logf(coarse.score);
    const float chances = best.start_s > 2 * OPENING_S ? ws_line_length_s(tune) / SHORT_TUNE_S : 0;
    best.score = expf(-cost * (1 + LENGTH_SURCHARGE * log1pf(chances)));
    return best;
}

int ws_contour_match(const ws_contour_index *index, const ws_line *query, ws_tune_match *matches,
                     ws_error *error) {
    const size_t stride = index->longest + WS_WARP_BLOCK;
    int16_t *state = malloc(2 * stride * sizeof *state);
    if (!state) {
        return ws_fail_memory(error);
    }
    query_rows rows = {.kernels = index->kernels};
    prepare_rows(query, &COARSE, &rows);
    for (size_t i = 0; i < index->tunes.count; i++) {
        matches[i] = match_coarsely(index, i, &rows, state, state + stride);
    }
    free(state);
    ws_sort_matches(matches, index->tunes.count);
    prepare_rows(query, &FINE, &rows);
    float lowest = 1;
    for (size_t i = 0; i < index->tunes.count; i++) {
        const ws_line *tune = &index->tunes.lines[matches[i].tune];
        if (i < SHORTLIST) {
            matches[i] = match_finely(tune, &rows, matches[i]);
            lowest = fminf(lowest, matches[i].score);
        } else {
            matches[i].score *= lowest;
        }
        /* Half a coarse frame later, so that rounding does not name the note before. */
        matches[i].start_s =
            ws_line_step_at(tune, matches[i].start_s + COARSE.frame_s / 2)->onset_s;
    }
    return 0;
}
