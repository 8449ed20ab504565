/* Local alignment (Smith and Waterman, 1981) of two note lists, with the fragmentation and
 * consolidation of Mongeau and Sankoff (1990). Each path carries its own key and tempo, and lets
 * them follow the singer. A first round takes both from each path's first note; a second starts
 * from what the first found, so that a wrong first note is a wrong note and not a key. A large
 * table is filled only near its best paths, so that the time grows as the length does. */
#include "notes/align.h"

#include <math.h>
#include <stdcountof.h>
#include <stdint.h>
#include <string.h>

/* A perfect note gains 1. */
typedef struct {
    float pitch; /* for each semitone */
    float max_pitch;
    float split;    /* for each further piece of a sung note */
    float approach; /* the share of its pitch's cost that a low first piece bears */
} costs;

/* The loose ones were compared on the trials of bench/fit_decisions.py. */
static const costs COSTS[] = {[WS_ALIGN_STRICTLY] = {0.5F, 1.5F, 0.3F, 1},
                              [WS_ALIGN_LOOSELY] = {0.3F, 1.3F, 0.15F, 0.3F}};
constexpr float RHYTHM_COST = 0.6F; /* a factor of e, which is also the most that counts */
constexpr float SLUR_COST = 0.1F;   /* for each further written note that a sung one covers */
constexpr float GAP_COST = 0.55F;
constexpr float KEY_FOLLOW = 0.2F;
constexpr float TEMPO_FOLLOW = 0.2F;
constexpr float OCTAVE_COST = 0.3F;
constexpr float LONGER_GAP_COST = 0.2F;
constexpr float SCORE_END_GAIN = 1.2F; /* for reaching either end of the score */
constexpr float SUNG_END_GAIN = 0.6F;
constexpr float RETURN_COST = 0.3F;  /* for going back to the key before a change */
constexpr double MIN_SHARE_S = 0.08; /* of a sung note, for each written note that it covers */

constexpr int MAX_CELLS = 50000000;
constexpr int MAX_WHOLE_CELLS = 250000;
/* A path that is this far behind the best is dropped. It lets a singer skip 120 notes. */
constexpr float BEAM = 25;
/* Above what a sung note gains in any long passage. */
constexpr float MOST_GAIN = 1.02F;
constexpr int BLOCK = 16;
constexpr int MAX_GROUP = 4;
constexpr int ROWS = MAX_GROUP + 1;
constexpr int OPENING_NOTES = 9;
constexpr int START = 0;
constexpr int EXTRA = 1;
constexpr int MISSED = 2;

/* How many sung and written notes each move takes. */
static const struct {
    uint8_t sung;
    uint8_t written;
} MOVES[] = {{0, 0}, {1, 0}, {0, 1}, {1, 1}, {2, 1}, {3, 1}, {4, 1}, {1, 2}, {1, 3}, {1, 4}};

typedef struct {
    float gain;
    float key;
    float log_tempo; /* of sung over written durations */
    float last_miss;
    float way_back; /* from the key to the one before its last change */
    uint32_t row;   /* plus 1, for a cell of an older row is dead */
    float heard;    /* how many notes the key and tempo rest on */
    uint8_t move;
} path;

/* Notes that follow each other, taken as one. */
typedef struct {
    float midi;
    float log_sounding;
    float log_lasting;
    float cost; /* of the other pitches in it */
    float sounding_s;
} group;

typedef struct {
    const ws_notes *sung;
    const ws_notes *score;
    ws_tolerance tolerance;
    group (*sung_groups)[MAX_GROUP]; /* by first note, and then by size */
    group (*written_groups)[MAX_GROUP];
    size_t *live_until; /* for each block of columns, the first row that its paths cannot reach */
    float least_gain;
    path *rows;     /* the last ROWS rows of the table */
    uint8_t *moves; /* the whole table */
    path start;
    size_t end_sung;
    size_t end_written;
    float gain;
} table;

static float clamp(float value, float limit) {
    return WS_MIN(WS_MAX(value, -limit), limit);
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

/* The longest note's, where a later and higher one counts more, as the end of an approach. */
static float main_pitch(const costs *c, const ws_note *notes, size_t count) {
    const ws_note *longest = notes;
    for (size_t i = 1; i < count; i++) {
        const double weight = notes[i].midi > longest->midi ? c->approach : 1;
        longest = sounding_s(notes + i, 1) > weight * sounding_s(longest, 1) ? notes + i : longest;
    }
    return longest->midi;
}

static float fold_octaves(float miss) {
    return miss - 12 * (float)((int)(miss / 12 + 64.5F) - 64);
}

static float pitch_cost(const costs *c, float miss) {
    const float cost = c->pitch * fabsf(fold_octaves(miss)) + (fabsf(miss) > 6 ? OCTAVE_COST : 0);
    return WS_MIN(cost, c->max_pitch);
}

static void make_groups(const costs *c, const ws_notes *notes, group (*groups)[MAX_GROUP]) {
    for (size_t i = 0; i < notes->count; i++) {
        const ws_note *first = notes->items + i;
        for (size_t count = 1; count <= MAX_GROUP && i + count <= notes->count; count++) {
            const float length_s = (float)sounding_s(first, count);
            group *g = &groups[i][count - 1];
            *g = (group){main_pitch(c, first, count), logf(length_s),
                         logf(lasting_s(notes, i, count)), c->split * (float)(count - 1), length_s};
            for (size_t k = 0; k < count; k++) {
                const float miss = first[k].midi - g->midi;
                const float share = (float)sounding_s(first + k, 1) / length_s;
                g->cost += share * pitch_cost(c, miss) * (k == 0 && miss < 0 ? c->approach : 1);
            }
        }
    }
}

static void follow_key(path *p, float miss) {
    const bool has_modulated = fabsf(miss) > 1.5F && fabsf(miss - p->last_miss) < 0.5F;
    const float share = WS_MAX(1 / (p->heard + 1), KEY_FOLLOW);
    p->key += has_modulated ? miss : share * clamp(fold_octaves(miss), 1.5F);
    p->way_back = has_modulated ? -miss : p->way_back;
    p->last_miss = has_modulated ? 0 : miss;
}

/* Extends a path with sung notes from i and written notes from j. */
static path pair(const table *t, path p, size_t i, size_t j, uint8_t move) {
    const size_t written_count = MOVES[move].written;
    const group *sung = &t->sung_groups[i][MOVES[move].sung - 1];
    const group *written = &t->written_groups[j][written_count - 1];
    const costs *c = &COSTS[t->tolerance];
    /* A score that was itself sung has approaches too. */
    const bool is_loose = t->tolerance == WS_ALIGN_LOOSELY;
    const float first_midi = (is_loose ? written : t->written_groups[j])->midi;
    const float sounding = sung->log_sounding - written->log_sounding;
    const float lasting = written_count > 1 ? sounding : sung->log_lasting - written->log_lasting;
    if (p.heard == 0) {
        p = (path){.gain = p.gain - 1, .key = sung->midi - first_midi, .log_tempo = lasting};
    }
    float cost = sung->cost + (is_loose ? written->cost : SLUR_COST * (float)(written_count - 1));
    if (p.way_back != 0 && fabsf(sung->midi - first_midi - p.key - p.way_back) < 0.5F) {
        p.key += p.way_back;
        p.way_back = 0;
        cost += RETURN_COST;
    }
    cost += pitch_cost(c, sung->midi - first_midi - p.key);
    for (size_t k = 1; !is_loose && k < written_count; k++) {
        cost += pitch_cost(c, sung->midi - t->written_groups[j + k]->midi - p.key);
    }
    /* A breath or a pause stretches the time to the next onset, but not the note itself. */
    const float rhythm =
        WS_MIN(fabsf(lasting - p.log_tempo), fabsf(sounding - p.log_tempo) + 0.25F);
    p.gain += 1 - cost - RHYTHM_COST * WS_MIN(rhythm, 1);
    p.log_tempo += WS_MAX(1 / (p.heard + 1), TEMPO_FOLLOW) * clamp(lasting - p.log_tempo, 0.5F);
    follow_key(&p, sung->midi - first_midi - p.key);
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
        const size_t sung_count = MOVES[move].sung;
        const size_t written_count = MOVES[move].written;
        if (sung_count > i || written_count > j) {
            continue;
        }
        path p = *cell(t, i - sung_count, j - written_count);
        if (p.row != i - sung_count + 1 || p.gain + 1 <= best.gain) {
            continue;
        }
        if (move <= MISSED) {
            p.gain -= p.move == move ? LONGER_GAP_COST : GAP_COST;
        } else if (written_count == 1 ||
                   t->sung_groups[i - 1]->sounding_s > MIN_SHARE_S * (double)written_count) {
            p = pair(t, p, i - sung_count, j - written_count, move);
        } else {
            continue;
        }
        p.move = move;
        best = p.gain > best.gain ? p : best;
    }
    best.row = (uint32_t)i + 1;
    return best;
}

/* Returns the best gain in the row. */
static float fill_row(table *t, size_t i, float floor) {
    const size_t width = t->score->count + 1;
    float most = 0;
    for (size_t block = 0; block * BLOCK < width; block++) {
        if (floor > 0 && t->live_until[block] <= i && (!block || t->live_until[block - 1] <= i)) {
            continue;
        }
        for (size_t j = block * BLOCK; j < WS_MIN((block + 1) * BLOCK, width); j++) {
            const path p = *cell(t, i, j) = best_path(t, i, j);
            t->moves[i * width + j] = p.move;
            t->live_until[block] = p.gain >= floor ? i + ROWS : t->live_until[block];
            most = WS_MAX(most, p.gain);
            const float gain = p.gain + (j + 1 == width ? SCORE_END_GAIN : 0) +
                               (i == t->sung->count ? SUNG_END_GAIN : 0);
            /* Of equal verses, the first. */
            if (p.move != START && gain > t->gain + 1e-3F) {
                t->gain = gain;
                t->end_sung = i;
                t->end_written = j;
            }
        }
    }
    return most;
}

/* Returns false if it gave up. */
static bool fill(table *t) {
    const size_t width = t->score->count + 1;
    const float beam = t->sung->count > MAX_WHOLE_CELLS / width ? BEAM : INFINITY;
    memset(t->rows, 0, ROWS * width * sizeof *t->rows);
    memset(t->live_until, 0, (width / BLOCK + 1) * sizeof *t->live_until);
    t->gain = -INFINITY;
    float most = 0;
    for (size_t i = 0; i <= t->sung->count; i++) {
        most = fill_row(t, i, most - beam);
        const float reach =
            MOST_GAIN * (float)(t->sung->count - i + MAX_GROUP) + 2 * SCORE_END_GAIN;
        if (fmaxf(most + reach, t->gain) < t->least_gain) {
            return false;
        }
    }
    return true;
}

/* Shares the sung notes' time among the written ones, in their written proportions. */
static void place(const costs *c, const ws_note *sung, size_t sung_count, const ws_note *written,
                  size_t count, ws_note *placed) {
    const double stretch = sounding_s(sung, sung_count) / sounding_s(written, count);
    for (size_t k = 0; k < count; k++) {
        placed[k] = written[k];
        placed[k].midi = main_pitch(c, sung, sung_count);
        placed[k].onset_s = sung->onset_s + stretch * (written[k].onset_s - written->onset_s);
        placed[k].offset_s = sung[sung_count - 1].offset_s;
        if (k > 0) {
            placed[k - 1].offset_s = placed[k].onset_s;
        }
    }
}

static void trace(const table *t, ws_alignment *alignment) {
    ws_note *placed = alignment->sung.items;
    const size_t width = t->score->count + 1;
    size_t i = t->end_sung;
    size_t j = t->end_written;
    memset(placed, 0, t->score->count * sizeof *placed);
    for (uint8_t move = t->moves[i * width + j]; move != START; move = t->moves[i * width + j]) {
        i -= MOVES[move].sung;
        j -= MOVES[move].written;
        if (move > MISSED) {
            place(&COSTS[t->tolerance], t->sung->items + i, MOVES[move].sung, t->score->items + j,
                  MOVES[move].written, placed + j);
        }
    }
    const float ends = SCORE_END_GAIN * (float)((j == 0) + (t->end_written == t->score->count)) +
                       SUNG_END_GAIN * (float)((i == 0) + (t->end_sung == t->sung->count));
    alignment->gain = fmaxf(0, t->gain);
    alignment->fit =
        fmaxf(0, t->gain - ends) / (float)WS_MAX(1, WS_MIN(t->sung->count, t->score->count));
    alignment->first_sung = i;
    alignment->sung_count = t->end_sung - i;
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

int ws_align(const ws_notes *sung, const ws_notes *score, ws_tolerance tolerance, float least_gain,
             ws_alignment *alignment, ws_error *error) {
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
               .tolerance = tolerance,
               .sung_groups = calloc(sung->count + 1, sizeof *t.sung_groups),
               .written_groups = calloc(width, sizeof *t.written_groups),
               .live_until = calloc(width / BLOCK + 1, sizeof *t.live_until),
               .least_gain = least_gain,
               .rows = calloc(ROWS * width, sizeof(path)),
               .moves = calloc(sung->count + 1, width)};
    const int status = t.sung_groups && t.written_groups && t.live_until && t.rows && t.moves
                           ? ws_array_append(&alignment->sung, nullptr, score->count, error)
                           : ws_fail_memory(error);
    if (!status) {
        make_groups(&COSTS[tolerance], sung, t.sung_groups);
        make_groups(&COSTS[tolerance], score, t.written_groups);
    }
    for (int round = 0; !status && round < 2 && fill(&t); round++) {
        trace(&t, alignment);
        t.start = opening(score, alignment->sung.items);
        alignment->key = t.start.key;
    }
    free(t.sung_groups);
    free(t.written_groups);
    free(t.live_until);
    free(t.rows);
    free(t.moves);
    return status;
}
