#include "singer/gmm_artist.h"

#include "base/parallel.h"
#include "singer/gmm.h"
#include "singer/mfcc_describer.h"

/* A long recording is tiled a part at a time, which keeps it in the cache and out of memory. */
enum {
    SCORED_ROWS = 512
};
/* Neighbouring frames are far from independent, so a recording counts as at most this many. The
 * two values are a guess, and the probability that they give is not calibrated. */
static const double MAX_INDEPENDENT_FRAMES = 6;
static const double FRAMES_TO_HALF_OF_THAT = 100;

typedef struct {
    const ws_training_set *set;
    size_t singer_count;
    ws_gmm mixtures[];
} artist_model;

static int fit_singer(void *context, size_t singer, ws_error *error) {
    artist_model *model = context;
    const ws_training_set *set = model->set;
    ws_frames frames = {.dimension = WS_PAPER_MFCC_COUNT};
    int status = 0;
    for (size_t i = 0; i < set->example_count && !status; i++) {
        const ws_features *features = set->examples[i].features;
        if (set->examples[i].singer == singer) {
            status = ws_frames_add(&frames, features->values.items, features->row_count,
                                   features->width, error);
        }
    }
    if (!status) {
        status = ws_gmm_fit(&frames, WS_PAPER_COMPONENT_COUNT, set->singer_names[singer],
                            &model->mixtures[singer], error);
    }
    free(frames.values.items);
    return status;
}

static int fit(const ws_training_set *set, void **result, ws_error *error) {
    artist_model *model = *result = calloc(1, sizeof *model + set->singer_count * sizeof(ws_gmm));
    if (!model) {
        return ws_fail_memory(error);
    }
    model->set = set;
    model->singer_count = set->singer_count;
    const ws_tasks tasks = {set->singer_count, set->thread_count, set->cancel, model,
                            .work = fit_singer};
    return ws_run_tasks(&tasks, error);
}

static int add_log_likelihoods(const artist_model *model, const ws_features *features,
                               ws_frames *frames, ws_score *scores, ws_error *error) {
    for (size_t first = 0; first < features->row_count; first += SCORED_ROWS) {
        frames->count = 0;
        WS_TRY(ws_frames_add(frames, features->values.items + first * features->width,
                             WS_MIN(SCORED_ROWS, features->row_count - first), features->width,
                             error));
        for (size_t singer = 0; singer < model->singer_count; singer++) {
            scores[singer].score += ws_gmm_log_likelihood(&model->mixtures[singer], frames);
        }
    }
    return 0;
}

static int score(const void *fitted, const ws_features *const *recordings, size_t count,
                 ws_score *scores, ws_error *error) {
    const artist_model *model = fitted;
    for (size_t singer = 0; singer < model->singer_count; singer++) {
        scores[singer].score = 0;
    }
    ws_frames frames = {.dimension = WS_PAPER_MFCC_COUNT};
    double frame_count = 0;
    int status = 0;
    for (size_t i = 0; i < count && !status; i++) {
        status = add_log_likelihoods(model, recordings[i], &frames, scores, error);
        frame_count += (double)recordings[i]->row_count;
    }
    free(frames.values.items);
    for (size_t singer = 0; singer < model->singer_count; singer++) {
        scores[singer].score /= frame_count;
    }
    ws_scores_softmax(scores, model->singer_count,
                      MAX_INDEPENDENT_FRAMES * frame_count /
                          (frame_count + FRAMES_TO_HALF_OF_THAT));
    return status;
}

static void free_model(void *fitted) {
    artist_model *model = fitted;
    for (size_t singer = 0; model && singer < model->singer_count; singer++) {
        ws_gmm_free(&model->mixtures[singer]);
    }
    free(model);
}

const ws_method ws_method_gmm_a = {
    .name = "gmm-a",
    .describer = &ws_mfcc_describer,
    .coefficient_count = WS_PAPER_MFCC_COUNT,
    .fit = fit,
    .score = score,
    .free = free_model,
};
