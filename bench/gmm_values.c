/* Prints, as one line of JSON each, a recording's samples, its MFCCs, the weights, means and
 * variances of a mixture fitted to them, and each frame's log-likelihood. bench/gmm_baseline.py
 * checks them. */
#include "classifiers/gmm.h"
#include "classifiers/mfcc_front_end.h"
#include "dsp/mfcc.h"

#include <stdio.h>

constexpr int DIMENSION = WS_PAPER_MFCC_COUNT;
constexpr int WIDTH = DIMENSION + 1;

typedef struct {
    ws_floats samples;
    ws_mfcc *mfcc;
    ws_floats rows;
    ws_frames frames;
    ws_gmm gmm;
    ws_floats log_likelihoods;
} values;

static void print_array(const float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        printf("%c%.9g", i ? ',' : '[', numbers[i]);
    }
    puts("]");
}

[[nodiscard]] static int compute(const char *path, values *all, ws_error *error) {
    WS_TRY(ws_read_all(&(ws_input){.name = path}, &all->samples, error));
    WS_TRY(ws_mfcc_new(WIDTH, &all->mfcc, error));
    WS_TRY(ws_mfcc_push(all->mfcc, all->samples.items, all->samples.count, &all->rows, error));
    const size_t row_count = all->rows.count / WIDTH;
    WS_TRY(ws_frames_add(&all->frames, all->rows.items + 1, row_count, WIDTH, error));
    WS_TRY(ws_gmm_fit(&all->frames, WS_PAPER_COMPONENT_COUNT, path, &all->gmm, error));
    for (size_t row = 0; row < row_count; row++) {
        all->frames.count = 0;
        WS_TRY(ws_frames_add(&all->frames, all->rows.items + row * WIDTH + 1, 1, WIDTH, error));
        const float log_likelihood = (float)ws_gmm_log_likelihood(&all->gmm, &all->frames);
        WS_TRY(ws_array_push(&all->log_likelihoods, log_likelihood, error));
    }
    return 0;
}

int main(int argc, char **argv) {
    values all = {.frames = {.dimension = DIMENSION}};
    ws_error error = {.message = "usage: bench_gmm_values AUDIO"};
    const bool has_failed = argc != 2 || compute(argv[1], &all, &error);
    if (has_failed) {
        fprintf(stderr, "%s\n", error.message);
    } else {
        print_array(all.samples.items, all.samples.count);
        print_array(all.rows.items, all.rows.count);
        print_array(all.gmm.weights, WS_PAPER_COMPONENT_COUNT);
        print_array(all.gmm.means, WS_PAPER_COMPONENT_COUNT * DIMENSION);
        print_array(all.gmm.variances, WS_PAPER_COMPONENT_COUNT * DIMENSION);
        print_array(all.log_likelihoods.items, all.log_likelihoods.count);
    }
    free(all.samples.items);
    ws_mfcc_free(all.mfcc);
    free(all.rows.items);
    free(all.frames.values.items);
    ws_gmm_free(&all.gmm);
    free(all.log_likelihoods.items);
    return has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
