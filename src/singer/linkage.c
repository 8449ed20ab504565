/* The nearest-neighbour chain (Murtagh, 1983). The mean cosine between two groups is the dot
 * product of their mean unit vectors, so no matrix of distances is kept. */
#include "singer/linkage.h"

#include "kernels/dsp_kernels.h"

typedef struct {
    ws_embedding mean;
    size_t size;
    size_t parent; /* a lower index, or itself */
    bool is_open;  /* may still be joined */
} cluster;

/* The nearest open cluster, or `count` if none is near enough. `preferred` wins a tie. */
static size_t nearest(const ws_dsp_kernels *dsp, const cluster *clusters, size_t count, size_t own,
                      size_t preferred, float least_cosine) {
    size_t best = count;
    for (size_t i = 0; i < count; i++) {
        if (i == own || !clusters[i].is_open) {
            continue;
        }
        float cosine =
            dsp->dot(clusters[own].mean.values, clusters[i].mean.values, WS_EMBEDDING_SIZE);
        if (cosine > least_cosine || (cosine == least_cosine && i == preferred)) {
            least_cosine = cosine;
            best = i;
        }
    }
    return best;
}

static void join(cluster *clusters, size_t low, size_t high) {
    cluster *kept = &clusters[low];
    const float share = (float)clusters[high].size / (float)(kept->size + clusters[high].size);
    for (size_t i = 0; i < WS_EMBEDDING_SIZE; i++) {
        kept->mean.values[i] += share * (clusters[high].mean.values[i] - kept->mean.values[i]);
    }
    kept->size += clusters[high].size;
    clusters[high].parent = low;
    clusters[high].is_open = false;
}

static bool is_in_chain(const size_t *chain, size_t length, size_t index) {
    while (length && chain[length - 1] != index) {
        length--;
    }
    return length > 0;
}

static void join_all(cluster *clusters, size_t count, float least_cosine, size_t *chain) {
    const ws_dsp_kernels *dsp = ws_dsp_kernels_for(ws_isa_best());
    size_t length = 0;
    for (size_t start = 0; start < count;) {
        if (!clusters[start].is_open) {
            start++;
            continue;
        }
        if (!length) {
            chain[length++] = start;
        }
        const size_t top = chain[length - 1];
        const size_t before = length > 1 ? chain[length - 2] : count;
        const size_t next = nearest(dsp, clusters, count, top, before, least_cosine);
        if (next == count) {
            clusters[top].is_open = false;
            length--;
        } else if (is_in_chain(chain, length, next)) {
            /* It is the one before, unless rounding has broken a near tie. */
            join(clusters, WS_MIN(top, next), WS_MAX(top, next));
            length = next == before ? length - 2 : 0;
        } else {
            chain[length++] = next;
        }
    }
}

int ws_link_average(const ws_profile *items, size_t count, float least_cosine, size_t *groups,
                    ws_error *error) {
    cluster *clusters = calloc(count + 1, sizeof *clusters);
    if (!clusters) {
        return ws_fail_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        clusters[i] = (cluster){items[i].centred, 1, i, true};
    }
    join_all(clusters, count, least_cosine, groups);
    size_t group_count = 0;
    for (size_t i = 0; i < count; i++) {
        groups[i] = clusters[i].parent == i ? group_count++ : groups[clusters[i].parent];
    }
    free(clusters);
    return 0;
}
