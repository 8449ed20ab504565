/* Chunks of a second or two are clustered, the cells are dealt among the clusters again by Viterbi,
 * and clusters that then sound like one person are joined. */
#include "singer/voices.h"

#include "base/scope.h"
#include "singer/grouping.h"

#include <math.h>
#include <string.h>

/* Chosen on singers who take turns over a band. Finer voices help a timeline, and cost a search a
 * little. */
constexpr double CHUNK_S = 2;
constexpr double JOIN_EVIDENCE = 2;
constexpr double SWITCH_COST = 0.2;  /* in seconds of voice */
constexpr double BREATH_SHARE = 0.5; /* of that, after a breath */
constexpr double LEAST_VOICE_S = 4;
/* Bounds the clustering's time, which grows with its square. */
constexpr double MAX_CHUNKS = 1500;
constexpr int PASS_COUNT = 3;
constexpr int BREATH_FRAMES = 12;

constexpr double LEAST_SEGMENT_S = 0.3; /* of voice */

typedef WS_ARRAY(ws_embedding) embeddings;

static int by_voice(const void *a, const void *b) {
    const ws_embedding *first = a;
    const ws_embedding *second = b;
    return first->voice_s != second->voice_s ? (first->voice_s < second->voice_s ? 1 : -1)
                                             : memcmp(a, b, sizeof *first);
}

/* Keeps the largest of `sums` that have enough voice, and at least one. */
static void keep_largest(ws_embedding *sums, size_t count, size_t limit, ws_voices *voices) {
    qsort(sums, count, sizeof *sums, by_voice);
    voices->count = 1;
    while (voices->count < WS_MIN(count, limit) && sums[voices->count].voice_s >= LEAST_VOICE_S) {
        voices->count++;
    }
    memmove(voices->sums, sums, voices->count * sizeof *sums);
}

[[nodiscard]] static int cut_chunks(const ws_voice_cell *cells, size_t count, double chunk_s,
                                    embeddings *chunks, ws_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (!chunks->count || chunks->items[chunks->count - 1].voice_s >= chunk_s) {
            WS_TRY(ws_array_append(chunks, nullptr, 1, error));
        }
        ws_embedding_add(&chunks->items[chunks->count - 1], &cells[i].embedding);
    }
    return 0;
}

/* Sums the chunks of each cluster, in place, and keeps the largest. */
[[nodiscard]] static int cluster(const ws_scorer *scorer, embeddings *chunks, size_t limit,
                                 ws_voices *voices, ws_error *error) {
    WS_FREED size_t *groups = calloc(chunks->count, sizeof *groups);
    WS_FREED ws_profile *profiles = calloc(chunks->count, sizeof *profiles);
    if (!groups || !profiles) {
        return ws_fail_memory(error);
    }
    for (size_t i = 0; i < chunks->count; i++) {
        profiles[i] = ws_profile_of(scorer, &chunks->items[i]);
    }
    WS_TRY(ws_group_voices(scorer, profiles, chunks->count, JOIN_EVIDENCE, groups, error));
    size_t group_count = 0;
    for (size_t i = 0; i < chunks->count; i++) {
        if (groups[i] == group_count) {
            chunks->items[group_count++] = chunks->items[i];
        } else {
            ws_embedding_add(&chunks->items[groups[i]], &chunks->items[i]);
        }
    }
    keep_largest(chunks->items, group_count, limit, voices);
    return 0;
}

static size_t best_of(const double *totals, size_t count) {
    size_t best = 0;
    for (size_t i = 1; i < count; i++) {
        best = totals[i] > totals[best] ? i : best;
    }
    return best;
}

/* Labels the cells by Viterbi. A cell earns its length along its voice's direction. `cost` is that
 * of a change of voice; `stays` takes, for each cell, a bit for each voice that did not change. */
static void deal(const ws_scorer *scorer, const ws_voice_cell *cells, size_t count, double cost,
                 uint64_t *stays, ws_voices *voices) {
    unsigned char *labels = voices->labels.items;
    double totals[WS_MAX_VOICES] = {};
    for (size_t v = 0; v < voices->count; v++) {
        voices->sums[v] = ws_embedding_unit(&voices->sums[v]);
    }
    for (size_t i = 0; i < count; i++) {
        const bool breathes = i && cells[i].first_frame >= cells[i - 1].end_frame + BREATH_FRAMES;
        labels[i] = (unsigned char)best_of(totals, voices->count);
        const double changed = totals[labels[i]] - (breathes ? BREATH_SHARE : 1) * cost;
        stays[i] = 0;
        for (size_t v = 0; v < voices->count; v++) {
            stays[i] |= (uint64_t)(totals[v] >= changed) << v;
            totals[v] =
                fmax(totals[v], changed) + ws_cosine(scorer, &cells[i].embedding, &voices->sums[v]);
        }
    }
    memset(voices->sums, 0, voices->count * sizeof *voices->sums);
    for (size_t i = count, v = best_of(totals, voices->count); i--;) {
        const size_t before = stays[i] >> v & 1 ? v : labels[i];
        labels[i] = (unsigned char)v;
        ws_embedding_add(&voices->sums[v], &cells[i].embedding);
        v = before;
    }
}

/* Joins the two voices that are likeliest to be one, if they are likely enough. */
static bool join_nearest(const ws_scorer *scorer, ws_voices *voices, ws_profile *profiles) {
    double most = JOIN_EVIDENCE;
    size_t pair[2] = {};
    for (size_t a = 0; a < voices->count; a++) {
        for (size_t b = a + 1; b < voices->count; b++) {
            const double evidence = ws_evidence(scorer, &profiles[a], &profiles[b]);
            if (evidence > most) {
                most = evidence;
                pair[0] = a;
                pair[1] = b;
            }
        }
    }
    if (pair[1]) {
        ws_embedding_add(&voices->sums[pair[0]], &voices->sums[pair[1]]);
        profiles[pair[0]] = ws_profile_of(scorer, &voices->sums[pair[0]]);
        voices->sums[pair[1]] = voices->sums[--voices->count];
        profiles[pair[1]] = profiles[voices->count];
    }
    return pair[1] > 0;
}

static void join_alike(const ws_scorer *scorer, ws_voices *voices) {
    ws_profile profiles[WS_MAX_VOICES];
    for (size_t v = 0; v < voices->count && voices->count > 1; v++) {
        profiles[v] = ws_profile_of(scorer, &voices->sums[v]);
    }
    while (join_nearest(scorer, voices, profiles)) {
    }
}

/* Puts the voices in order of size, and drops those that were dealt nothing. */
static void sort_voices(const ws_voice_cell *cells, size_t count, ws_voices *voices) {
    unsigned char ranks[WS_MAX_VOICES] = {};
    size_t kept = 0;
    for (size_t v = 0; v < voices->count; v++) {
        const float own_s = voices->sums[v].voice_s;
        for (size_t other = 0; other < voices->count; other++) {
            const float other_s = voices->sums[other].voice_s;
            ranks[v] += other_s > own_s || (other_s == own_s && other < v);
        }
        kept += own_s > 0;
    }
    memset(voices->sums, 0, voices->count * sizeof *voices->sums);
    voices->count = kept;
    for (size_t i = 0; i < count; i++) {
        voices->labels.items[i] = ranks[voices->labels.items[i]];
        ws_embedding_add(&voices->sums[voices->labels.items[i]], &cells[i].embedding);
    }
}

[[nodiscard]] static int refine(const ws_scorer *scorer, const ws_voice_cell *cells, size_t count,
                                ws_voices *voices, ws_error *error) {
    uint64_t *stays = calloc(count, sizeof *stays);
    if (!stays) {
        return ws_fail_memory(error);
    }
    double length = 0;
    double voice_s = 0;
    for (size_t i = 0; i < count; i++) {
        length += sqrtf(ws_cosine(scorer, &cells[i].embedding, &cells[i].embedding));
        voice_s += cells[i].embedding.voice_s;
    }
    for (int pass = 0; pass < PASS_COUNT; pass++) {
        if (pass) {
            join_alike(scorer, voices);
        }
        keep_largest(voices->sums, voices->count, WS_MAX_VOICES, voices);
        deal(scorer, cells, count, SWITCH_COST * length / voice_s, stays, voices);
    }
    sort_voices(cells, count, voices);
    free(stays);
    return 0;
}

int ws_voices_find(const ws_scorer *scorer, const ws_voice_cell *cells, size_t cell_count,
                   size_t limit, ws_voices *voices, ws_error *error) {
    voices->count = voices->labels.count = 0;
    if (!cell_count) {
        return 0;
    }
    WS_TRY(ws_array_append(&voices->labels, nullptr, cell_count, error));
    const ws_embedding whole = ws_cells_sum(cells, cell_count);
    const double chunk_s = fmax(CHUNK_S, whole.voice_s / MAX_CHUNKS);
    WS_FREED embeddings chunks = {};
    WS_TRY(cut_chunks(cells, cell_count, chunk_s, &chunks, error));
    WS_TRY(cluster(scorer, &chunks, limit, voices, error));
    return refine(scorer, cells, cell_count, voices, error);
}

int ws_segments_find(const ws_voice_cell *cells, const unsigned char *labels, size_t cell_count,
                     ws_segments *segments, ws_error *error) {
    for (size_t first = 0, end = 0; first < cell_count; first = end) {
        double voice_s = cells[first].embedding.voice_s;
        for (end = first + 1; end < cell_count && labels[end] == labels[first]; end++) {
            if (ws_cell_start_s(&cells[end]) - ws_cell_end_s(&cells[end - 1]) >
                WS_LONGEST_BREATH_S) {
                break;
            }
            voice_s += cells[end].embedding.voice_s;
        }
        const ws_segment segment = {ws_cell_start_s(&cells[first]), ws_cell_end_s(&cells[end - 1]),
                                    labels[first]};
        if (voice_s >= LEAST_SEGMENT_S || end - first == cell_count) {
            WS_TRY(ws_array_push(segments, segment, error));
        }
    }
    return 0;
}
