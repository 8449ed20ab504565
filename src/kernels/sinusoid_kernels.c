/* Overtones need no trigonometry: cos(h x) and sin(h x) both follow Chebyshev's recurrence,
 * u(h + 1) = 2 cos(x) u(h) - u(h - 1). */
#include "kernels/sinusoid_kernels.h"

#include "kernels/vector.h"

/* Vectors that are worked on together, to hide the latency of each step. */
constexpr int GROUP = 4;
constexpr int STEP = GROUP * WS_LANES;

static void best_arrival(const float *scores, const float *costs, int reach, size_t count,
                         float *best) {
    for (size_t first = 0; first < count; first += STEP) {
        ws_vfloat bests[GROUP];
        for (int v = 0; v < GROUP; v++) {
            bests[v] = ws_vload(scores + first + v * WS_LANES) - costs[0];
        }
        for (int d = 1; d <= reach; d++) {
            for (int v = 0; v < GROUP; v++) {
                const float *here = scores + first + v * WS_LANES;
                const ws_vfloat either = ws_vmax(ws_vload(here - d), ws_vload(here + d));
                bests[v] = ws_vmax(bests[v], either - costs[d]);
            }
        }
        memcpy(best + first, bests, sizeof bests);
    }
}

/* Taylor's series give half of the angle, which lies within a quarter turn, and it is doubled. */
static void turn(const float *turns, const ws_phasors *phasors) {
    for (size_t i = 0; i < phasors->count; i += WS_LANES) {
        const ws_vfloat phase = ws_vload(turns + i);
        const ws_vfloat half = ws_vselect(phase < 0, ws_vsplat(-0.5F), ws_vsplat(0.5F));
        const ws_vint whole = __builtin_convertvector(phase + half, ws_vint);
        const ws_vfloat x = (phase - __builtin_convertvector(whole, ws_vfloat)) * 3.14159265F;
        ws_vfloat sine = ws_vsplat(1);
        ws_vfloat cosine = ws_vsplat(1);
        for (int n = 12; n > 0; n -= 2) {
            sine = 1.0F - sine * x * x * (1.0F / (float)(n * (n + 1)));
            cosine = 1.0F - cosine * x * x * (1.0F / (float)(n * (n - 1)));
        }
        sine *= x;
        ws_vstore(phasors->cosines + i, 1.0F - 2.0F * sine * sine);
        ws_vstore(phasors->sines + i, 2.0F * sine * cosine);
    }
}

/* Adds to every other one of `sums`, from the overtones 0 and 1 of one group of samples. */
static inline void sum_overtones(const float *cosines, ws_vfloat *previous, ws_vfloat *current,
                                 size_t overtone_count, ws_vfloat *sums) {
    ws_vfloat factors[GROUP];
    for (int v = 0; v < GROUP; v++) {
        factors[v] = 2.0F * ws_vload(cosines + v * WS_LANES);
    }
    for (size_t h = 0; h < overtone_count; h++) {
        sums[2 * h] += (current[0] + current[1]) + (current[2] + current[3]);
        for (int v = 0; v < GROUP; v++) {
            const ws_vfloat next = factors[v] * current[v] - previous[v];
            previous[v] = current[v];
            current[v] = next;
        }
    }
}

static void correlate(const float *samples, const ws_phasors *phasors, size_t overtone_count,
                      float *pairs) {
    ws_vfloat sums[2 * WS_MAX_OVERTONES];
    memset(sums, 0, 2 * overtone_count * sizeof *sums);
    for (size_t first = 0; first < phasors->count; first += STEP) {
        for (int is_sine = 0; is_sine < 2; is_sine++) {
            const float *wave = (is_sine ? phasors->sines : phasors->cosines) + first;
            ws_vfloat previous[GROUP];
            ws_vfloat current[GROUP];
            for (int v = 0; v < GROUP; v++) {
                const ws_vfloat x = ws_vload(samples + first + v * WS_LANES);
                previous[v] = is_sine ? ws_vsplat(0) : x;
                current[v] = x * ws_vload(wave + v * WS_LANES);
            }
            sum_overtones(phasors->cosines + first, previous, current, overtone_count,
                          sums + is_sine);
        }
    }
    for (size_t i = 0; i < 2 * overtone_count; i++) {
        pairs[i] = ws_vsum(sums[i]);
    }
}

/* Clenshaw's sum of every other one of `weights`, down to its last two terms. */
static inline void fold_overtones(const float *cosines, const float *weights, size_t overtone_count,
                                  ws_vfloat *last, ws_vfloat *before) {
    ws_vfloat factors[GROUP];
    for (int v = 0; v < GROUP; v++) {
        factors[v] = 2.0F * ws_vload(cosines + v * WS_LANES);
        last[v] = before[v] = ws_vsplat(0);
    }
    for (size_t h = overtone_count; h-- > 0;) {
        for (int v = 0; v < GROUP; v++) {
            const ws_vfloat next = factors[v] * last[v] + (weights[2 * h] - before[v]);
            before[v] = last[v];
            last[v] = next;
        }
    }
}

static void synthesise(const float *pairs, size_t overtone_count, const ws_phasors *phasors,
                       float *samples) {
    for (size_t first = 0; first < phasors->count; first += STEP) {
        const float *cosines = phasors->cosines + first;
        ws_vfloat last[GROUP];
        ws_vfloat before[GROUP];
        fold_overtones(cosines, pairs, overtone_count, last, before);
        for (int v = 0; v < GROUP; v++) {
            ws_vstore(samples + first + v * WS_LANES,
                      last[v] * ws_vload(cosines + v * WS_LANES) - before[v]);
        }
        fold_overtones(cosines, pairs + 1, overtone_count, last, before);
        for (int v = 0; v < GROUP; v++) {
            const size_t i = first + v * WS_LANES;
            ws_vstore(samples + i, ws_vload(samples + i) + last[v] * ws_vload(phasors->sines + i));
        }
    }
}

WS_DEFINE_KERNELS(sinusoid) = {
    .best_arrival = best_arrival, .turn = turn, .correlate = correlate, .synthesise = synthesise};
