/* The report ran PCA on the amplitudes of aligned recordings of each song, and had too few of
 * them. We run it on pitch: a window from every note of every tune, less its mean, is one sample.
 * The opening of the query is stretched to several tempos, and the nearest window wins. */
#include "hum/eigen.h"

#include "kernels/warp_kernels.h"

#include <lapacke.h>
#include <math.h>

constexpr int POINTS = 32;
constexpr int COMPONENTS = 12;
constexpr int TEMPO_COUNT = 16;
constexpr int MAX_FITTED_WINDOWS = 20000;
/* The spans reach from 3 to 8.3 s, the length of a usual query. */
constexpr float WINDOW_S = 5;
constexpr float SHORTEST_SPAN_S = 3;
constexpr float SPAN_RATIO = 1.07F;

typedef struct {
    float weights[COMPONENTS];
    float mean;
} window;

struct ws_eigen_index {
    ws_tune_lines tunes;
    float songs[COMPONENTS][POINTS]; /* the eigenvectors */
    window *windows;                 /* one for each step of each tune */
};

/* Returns the mean that it took out. */
static float cut_window(const ws_line *line, size_t step, float length_s, float points[POINTS]) {
    int16_t pitches[POINTS];
    ws_line_sample(line, step ? line->steps[step - 1].until_s : 0, length_s / POINTS, POINTS,
                   pitches);
    float mean = 0;
    for (int i = 0; i < POINTS; i++) {
        points[i] = (float)pitches[i] / WS_WARP_SEMITONE;
        mean += points[i] / POINTS;
    }
    for (int i = 0; i < POINTS; i++) {
        points[i] -= mean;
    }
    return mean;
}

static window project(const ws_eigen_index *index, const ws_line *line, size_t step,
                      float length_s) {
    float points[POINTS];
    window result = {.mean = cut_window(line, step, length_s, points)};
    for (int i = 0; i < POINTS; i++) {
        for (int c = 0; c < COMPONENTS; c++) {
            result.weights[c] += index->songs[c][i] * points[i];
        }
    }
    return result;
}

[[nodiscard]] static int fit_songs(ws_eigen_index *index, size_t window_count, ws_error *error) {
    double products[POINTS][POINTS] = {{}};
    double sums[POINTS] = {};
    double count = 0;
    for (const ws_line *line = index->tunes.lines; line < index->tunes.lines + index->tunes.count;
         line++) {
        for (size_t step = 0; step < line->count; step += window_count / MAX_FITTED_WINDOWS + 1) {
            float points[POINTS];
            cut_window(line, step, WINDOW_S, points);
            for (int i = 0; i < POINTS * POINTS; i++) {
                products[i / POINTS][i % POINTS] += points[i / POINTS] * points[i % POINTS];
            }
            for (int i = 0; i < POINTS; i++) {
                sums[i] += points[i];
            }
            count++;
        }
    }
    for (int i = 0; i < POINTS * POINTS; i++) {
        products[i / POINTS][i % POINTS] -= sums[i / POINTS] * sums[i % POINTS] / fmax(count, 1);
    }
    double variances[POINTS];
    if (LAPACKE_dsyev(LAPACK_COL_MAJOR, 'V', 'U', POINTS, products[0], POINTS, variances)) {
        return ws_fail(error, WHOSINGS_ERROR_MODEL, "PCA of the tunes did not converge");
    }
    for (int c = 0; c < COMPONENTS; c++) {
        for (int i = 0; i < POINTS; i++) {
            index->songs[c][i] = (float)products[POINTS - 1 - c][i]; /* they come smallest first */
        }
    }
    return 0;
}

int ws_eigen_index_new(ws_tune_lines tunes, ws_eigen_index **index, ws_error *error) {
    size_t count = 0;
    for (size_t i = 0; i < tunes.count; i++) {
        count += tunes.lines[i].count;
    }
    ws_eigen_index *made = calloc(1, sizeof *made);
    if (!made) {
        return ws_fail_memory(error);
    }
    made->tunes = tunes;
    made->windows = calloc(count + 1, sizeof(window));
    const int status = made->windows ? fit_songs(made, count, error) : ws_fail_memory(error);
    if (status) {
        ws_eigen_index_free(made);
        return status;
    }
    window *next = made->windows;
    for (size_t i = 0; i < tunes.count; i++) {
        for (size_t step = 0; step < tunes.lines[i].count; step++) {
            *next++ = project(made, &tunes.lines[i], step, WINDOW_S);
        }
    }
    *index = made;
    return 0;
}

void ws_eigen_index_free(ws_eigen_index *index) {
    if (index) {
        free(index->windows);
        free(index);
    }
}

/* The query at each tempo, laid out so that one window meets them all in a vector loop. */
typedef struct {
    float weights[COMPONENTS][TEMPO_COUNT];
    float means[TEMPO_COUNT];
} stretches;

static ws_tune_match match_tune(const stretches *query, const ws_line *tune,
                                const window *windows) {
    ws_tune_match best = {};
    float least = INFINITY;
    for (size_t step = 0; step < tune->count; step++) {
        float distances[TEMPO_COUNT] = {};
        for (int c = 0; c < COMPONENTS; c++) {
            for (int t = 0; t < TEMPO_COUNT; t++) {
                const float difference = query->weights[c][t] - windows[step].weights[c];
                distances[t] += difference * difference;
            }
        }
        for (int t = 0; t < TEMPO_COUNT; t++) {
            if (distances[t] < least) {
                least = distances[t];
                best.start_s = tune->steps[step].onset_s;
                best.transposition = query->means[t] - windows[step].mean;
            }
        }
    }
    best.score = expf(-sqrtf(least / POINTS));
    return best;
}

void ws_eigen_match(const ws_eigen_index *index, const ws_line *query, ws_tune_match *matches) {
    stretches stretched;
    for (int t = 0; t < TEMPO_COUNT; t++) {
        const float span_s = SHORTEST_SPAN_S * powf(SPAN_RATIO, (float)t);
        const window one = project(index, query, 0, fminf(span_s, ws_line_length_s(query)));
        stretched.means[t] = one.mean;
        for (int c = 0; c < COMPONENTS; c++) {
            stretched.weights[c][t] = one.weights[c];
        }
    }
    const window *windows = index->windows;
    for (size_t i = 0; i < index->tunes.count; i++) {
        matches[i] = match_tune(&stretched, &index->tunes.lines[i], windows);
        matches[i].tune = i;
        windows += index->tunes.lines[i].count;
    }
}
