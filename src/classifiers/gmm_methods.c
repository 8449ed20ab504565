#include "classifiers/gmm_methods.h"

#include "base/parallel.h"
#include "classifiers/frame_groups.h"
#include "classifiers/mfcc_front_end.h"

#include <math.h>

typedef struct {
    ws_grouping grouping;
    bool uses_divergence;
    size_t voter_count; /* 0 for the nearest mixture alone */
    double scale;       /* see ws_weigh_scores */
} variant;

static const variant GMM_A = {WS_BY_SINGER, .scale = 4.5};
static const variant GMM_KL_A = {WS_BY_SINGER, .uses_divergence = true, .scale = 0.45};
static const variant GMM_S = {WS_BY_SONG, .scale = 3};
static const variant GMM_KL_S_1NN = {WS_BY_SONG, .uses_divergence = true, .scale = 1.2};
static const variant GMM_KL_S_3NN = {WS_BY_SONG, .uses_divergence = true, .voter_count = 3,
                                     .scale = 2.4};

typedef struct {
    const variant *kind;
    size_t singer_count;
    ws_frame_groups groups;
    WS_ARRAY(ws_fitted_mixture) mixtures; /* one for each group */
} mixture_model;

static double mean_log_likelihood(const ws_gmm *gmm, const ws_frames *frames) {
    return ws_gmm_log_likelihood(gmm, frames) / (double)frames->count;
}

int ws_fit_mixture(const ws_frames *frames, size_t component_count, const char *owner,
                   ws_fitted_mixture *mixture, ws_error *error) {
    WS_TRY(ws_gmm_fit(frames, component_count, owner, &mixture->gmm, error));
    mixture->frames = frames;
    mixture->own_fit = mean_log_likelihood(&mixture->gmm, frames);
    return 0;
}

double ws_empirical_divergence(const ws_fitted_mixture *p, const ws_fitted_mixture *q) {
    return (p->own_fit - mean_log_likelihood(&q->gmm, p->frames)) +
           (q->own_fit - mean_log_likelihood(&p->gmm, q->frames));
}

[[nodiscard]] static int fit_group(void *context, size_t index, ws_error *error) {
    const mixture_model *model = context;
    ws_frame_group *group = &model->groups.items[index];
    WS_TRY(ws_fit_mixture(&group->frames, WS_PAPER_COMPONENT_COUNT, group->name,
                          &model->mixtures.items[index], error));
    if (!model->kind->uses_divergence) {
        ws_array_free(&group->frames.values);
    }
    return 0;
}

[[nodiscard]] static int fit(const ws_training_set *set, const variant *kind, void **result,
                             ws_error *error) {
    mixture_model *model = *result = calloc(1, sizeof *model);
    if (!model) {
        return ws_fail_memory(error);
    }
    model->kind = kind;
    model->singer_count = set->singer_count;
    WS_TRY(ws_group_frames(set, kind->grouping, &model->groups, error));
    if (model->groups.count < kind->voter_count) {
        return ws_fail(error, WHOSINGS_ERROR_MODEL,
                       "%zu nearest neighbours need that many enrolled songs, not %zu",
                       kind->voter_count, model->groups.count);
    }
    WS_TRY(ws_array_append(&model->mixtures, nullptr, model->groups.count, error));
    const ws_tasks tasks = {model->groups.count, set->thread_count, set->cancel, model,
                            .work = fit_group};
    return ws_run_tasks(&tasks, error);
}

/* Replaces each singer's nearness by their votes, and a fraction that grows with that nearness. */
static void vote(const mixture_model *model, double *nearness, ws_score *scores) {
    for (size_t singer = 0; singer < model->singer_count; singer++) {
        scores[singer].score = 0.5 + atan(scores[singer].score) / M_PI;
    }
    for (size_t round = 0; round < model->kind->voter_count; round++) {
        size_t nearest = 0;
        for (size_t i = 1; i < model->groups.count; i++) {
            nearest = nearness[i] > nearness[nearest] ? i : nearest;
        }
        nearness[nearest] = -INFINITY;
        scores[model->groups.items[nearest].singer].score++;
    }
}

/* A long recording is tiled a part at a time, which keeps it in the cache and out of memory. */
[[nodiscard]] static int add_likelihoods(const mixture_model *model, const ws_features *features,
                                         double weight, double *nearness, ws_error *error) {
    constexpr int PART_ROWS = 2048;
    ws_frames frames = {.dimension = WS_PAPER_MFCC_COUNT};
    int status = 0;
    for (size_t first = 0; first < features->row_count && !status; first += PART_ROWS) {
        frames.count = 0;
        status =
            ws_frames_add(&frames, features->values.items + first * features->width,
                          WS_MIN(PART_ROWS, features->row_count - first), features->width, error);
        for (size_t i = 0; i < model->groups.count && !status; i++) {
            nearness[i] += weight * ws_gmm_log_likelihood(&model->mixtures.items[i].gmm, &frames);
        }
    }
    free(frames.values.items);
    return status;
}

[[nodiscard]] static int find_divergences(const mixture_model *model,
                                          const ws_features *const *recordings, size_t count,
                                          double *nearness, ws_error *error) {
    ws_frames frames = {};
    ws_fitted_mixture tested = {};
    int status = ws_pool_frames(recordings, count, &frames, error);
    if (!status) {
        status = ws_fit_mixture(&frames, WS_PAPER_COMPONENT_COUNT, WS_TESTED_NAME, &tested, error);
    }
    for (size_t i = 0; i < model->groups.count && !status; i++) {
        nearness[i] = -ws_empirical_divergence(&model->mixtures.items[i], &tested);
    }
    ws_gmm_free(&tested.gmm);
    free(frames.values.items);
    return status;
}

static void score_singers(const mixture_model *model, double *nearness, size_t frame_count,
                          ws_score *scores) {
    for (size_t singer = 0; singer < model->singer_count; singer++) {
        scores[singer].score = -INFINITY;
    }
    for (size_t i = 0; i < model->groups.count; i++) {
        ws_score *singer = &scores[model->groups.items[i].singer];
        singer->score = fmax(singer->score, nearness[i]);
    }
    if (model->kind->voter_count) {
        vote(model, nearness, scores);
    }
    ws_weigh_scores(scores, model->singer_count, model->kind->scale, frame_count);
}

[[nodiscard]] static int score(const void *fitted, const ws_features *const *recordings,
                               size_t count, ws_score *scores, ws_error *error) {
    const mixture_model *model = fitted;
    double *nearness = calloc(model->groups.count, sizeof *nearness);
    if (!nearness) {
        return ws_fail_memory(error);
    }
    size_t frame_count = 0;
    for (size_t i = 0; i < count; i++) {
        frame_count += recordings[i]->row_count;
    }
    const bool diverges = model->kind->uses_divergence;
    int status = diverges ? find_divergences(model, recordings, count, nearness, error) : 0;
    for (size_t i = 0; i < count && !diverges && !status; i++) {
        status = add_likelihoods(model, recordings[i], 1 / (double)frame_count, nearness, error);
    }
    if (!status) {
        score_singers(model, nearness, frame_count, scores);
    }
    free(nearness);
    return status;
}

static void free_model(void *fitted) {
    mixture_model *model = fitted;
    if (model) {
        for (size_t i = 0; i < model->mixtures.count; i++) {
            ws_gmm_free(&model->mixtures.items[i].gmm);
        }
        free(model->mixtures.items);
        ws_frame_groups_free(&model->groups);
        free(model);
    }
}

#define DEFINE_METHOD(symbol, method_name, kind)                                                   \
    static int fit_##symbol(const ws_training_set *set, void **model, ws_error *error) {           \
        return fit(set, &(kind), model, error);                                                    \
    }                                                                                              \
    const ws_method ws_method_##symbol = {WS_PAPER_METHOD(method_name), .fit = fit_##symbol,       \
                                          .score = score, .free = free_model}

DEFINE_METHOD(gmm_a, "gmm-a", GMM_A);
DEFINE_METHOD(gmm_kl_a, "gmm-kl-a", GMM_KL_A);
DEFINE_METHOD(gmm_s, "gmm-s", GMM_S);
DEFINE_METHOD(gmm_kl_s_1nn, "gmm-kl-s-1nn", GMM_KL_S_1NN);
DEFINE_METHOD(gmm_kl_s_3nn, "gmm-kl-s-3nn", GMM_KL_S_3NN);
