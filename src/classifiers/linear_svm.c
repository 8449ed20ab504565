/* For each singer against the rest, minimises |w|^2 / 2 + C sum of max(0, 1 - y w . x)^2, where x
 * ends in a constant 1. The primal solver does, because the dual one is not repeatable. */
#include "classifiers/linear_svm.h"

#include <linear.h>
#include <math.h>

/* LIBLINEAR's default. */
constexpr double COST = 1;
constexpr double TOLERANCE = 1e-4;
/* Under this, the differences between recordings are rounding errors. */
constexpr double LEAST_DEVIATION = 1e-6;

static void measure_elements(const float *vectors, size_t count, ws_linear_svm *svm) {
    for (size_t j = 0; j < svm->width; j++) {
        double known = 0;
        double squares = 0;
        for (size_t i = 0; i < count; i++) {
            const double value = vectors[i * svm->width + j];
            if (!isnan(value)) {
                const double step = value - svm->means[j];
                svm->means[j] += step / ++known;
                squares += step * (value - svm->means[j]);
            }
        }
        const double deviation = sqrt(squares / fmax(known, 1));
        svm->deviations[j] = deviation > LEAST_DEVIATION ? deviation : INFINITY;
    }
}

static double standardise(const ws_linear_svm *svm, const float *vector, size_t j) {
    return isnan(vector[j]) ? 0 : (vector[j] - svm->means[j]) / svm->deviations[j];
}

/* LIBLINEAR numbers its classes as they first come, which is as the set numbers its singers. */
static void solve(const ws_training_set *set, const float *vectors, struct problem *problem,
                  struct feature_node *nodes, ws_linear_svm *svm) {
    const int width = (int)svm->width;
    for (size_t i = 0; i < set->example_count; i++) {
        problem->y[i] = (double)set->examples[i].singer;
        problem->x[i] = nodes;
        for (int j = 0; j < width; j++) {
            *nodes++ = (struct feature_node){j + 1, standardise(svm, vectors + i * width, j)};
        }
        *nodes++ = (struct feature_node){width + 1, problem->bias};
        *nodes++ = (struct feature_node){-1, 0};
    }
    const struct parameter settings = {
        .solver_type = L2R_L2LOSS_SVC,
        .eps = TOLERANCE,
        .C = COST,
#if LIBLINEAR_VERSION >= 240
        .regularize_bias = 1, /* as earlier versions always do */
#endif
    };
    struct model *model = train(problem, &settings);
    double *weight = svm->weights;
    for (int singer = 0; singer < (int)svm->singer_count; singer++) {
        for (int j = 0; j < width; j++) {
            *weight++ = get_decfun_coef(model, j + 1, singer);
        }
        *weight++ = get_decfun_bias(model, singer);
    }
    free_and_destroy_model(&model);
}

static bool varies(const ws_linear_svm *svm) {
    size_t j = 0;
    while (j < svm->width && isinf(svm->deviations[j])) {
        j++;
    }
    return j < svm->width;
}

int ws_linear_svm_fit(const ws_training_set *set, const float *vectors, size_t width,
                      ws_linear_svm *svm, ws_error *error) {
    *svm = (ws_linear_svm){.width = width, .singer_count = set->singer_count};
    if (set->singer_count < 2) {
        return ws_fail(error, WHOSINGS_ERROR_MODEL,
                       "an SVM needs two singers to tell apart, and only %s is enrolled",
                       set->singer_names[0]);
    }
    const size_t count = set->example_count;
    if (!(svm->means = calloc(2 * width + set->singer_count * (width + 1), sizeof(double)))) {
        return ws_fail_memory(error);
    }
    svm->deviations = svm->means + width;
    svm->weights = svm->means + 2 * width;
    measure_elements(vectors, count, svm);
    if (!varies(svm)) {
        return ws_fail(error, WHOSINGS_ERROR_MODEL,
                       "an SVM cannot tell the singers apart: all their recordings sound the same");
    }
    struct problem problem = {(int)count, (int)width + 1, calloc(count, sizeof(double)),
                              calloc(count, sizeof(struct feature_node *)), .bias = 1};
    struct feature_node *nodes = calloc(count, (width + 2) * sizeof *nodes);
    const bool has_memory = problem.y && problem.x && nodes;
    if (has_memory) {
        solve(set, vectors, &problem, nodes, svm);
    }
    free(problem.y);
    free(problem.x);
    free(nodes);
    return has_memory ? 0 : ws_fail_memory(error);
}

void ws_linear_svm_free(ws_linear_svm *svm) {
    free(svm->means);
    *svm = (ws_linear_svm){};
}

void ws_linear_svm_decide(const ws_linear_svm *svm, const float *vector, double weight,
                          ws_score *scores) {
    for (size_t singer = 0; singer < svm->singer_count; singer++) {
        const double *weights = svm->weights + singer * (svm->width + 1);
        double value = weights[svm->width];
        for (size_t j = 0; j < svm->width; j++) {
            value += weights[j] * standardise(svm, vector, j);
        }
        scores[singer].score += weight * value;
    }
}
