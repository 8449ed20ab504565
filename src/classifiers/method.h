/* The ways to identify a singer that --method and evaluation choose among: the papers' classifiers,
 * and the embedding in the same form. A method's front end turns each recording into features; the
 * method fits a model to labelled features, and scores others. */
#ifndef WS_CLASSIFIERS_METHOD_H
#define WS_CLASSIFIERS_METHOD_H

#include "singer/models.h"
#include "singer/score.h"

/* Starts zeroed. */
typedef struct {
    ws_floats values; /* row after row */
    size_t width;
    ws_voiceprint cells; /* the rows of the embedding, which has no `values` */
    size_t row_count;    /* 0 if the recording has no voice */
    double voice_s;
    double duration_s;
} ws_features;

void ws_features_free(ws_features *features);

typedef struct ws_feature_extractor ws_feature_extractor;

/* Methods with the same front end share their features in an evaluation. */
typedef struct {
    /* Both optional. `load` sets the extractor's state, once its separator is set. */
    int (*load)(ws_feature_extractor *extractor, ws_models *models, ws_error *error);
    void (*unload)(void *state);
    /* Reads a 16 kHz mono reader to its end, and fills all but the duration. */
    int (*describe)(const ws_feature_extractor *extractor, ws_reader *reader, ws_features *features,
                    ws_error *error);
} ws_front_end;

typedef struct {
    const ws_features *features; /* with at least one row */
    size_t singer;
    size_t song; /* clips of one song by one singer share this number */
} ws_example;

/* Every singer has an example, and examples come in order of singer and then of song. */
typedef struct {
    const ws_example *examples;
    size_t example_count;
    const char *const *singer_names;
    size_t singer_count;
    const ws_feature_extractor *extractor;
    int thread_count; /* for ws_tasks */
    const ws_cancel *cancel;
} ws_training_set;

typedef struct {
    const char *name;
    const ws_front_end *front_end;
    size_t coefficient_count; /* the first MFCCs of each row that it needs; rows may be wider */
    double default_threshold; /* the probability that a name needs */
    /* The model may point into the set, which outlives it. One that cannot be fitted fails with
     * WHOSINGS_ERROR_MODEL. A model left in `*model` by a failure is freed by the caller. */
    int (*fit)(const ws_training_set *set, void **model, ws_error *error);
    /* Fills a score for each singer, from all of the recordings together. Each has at least one
     * row. Threads share the model. */
    int (*score)(const void *model, const ws_features *const *recordings, size_t count,
                 ws_score *scores, ws_error *error);
    void (*free)(void *model); /* takes null */
} ws_method;

/* Null past the last. The first is the default. */
const ws_method *ws_method_at(size_t index);

/* The same, but null for the embedding, which needs no classifier. */
const ws_method *ws_classifier_at(size_t index);

/* Sets the probabilities to the softmax of `scale` times the scores. */
void ws_scores_softmax(ws_score *scores, size_t count, double scale);

/* A front end behind a separation. Threads may share one. */
struct ws_feature_extractor {
    ws_separator separator;
    const ws_front_end *front_end;
    void *state;
    size_t coefficient_count;
};

/* Close the extractor also after a failure. */
[[nodiscard]] int ws_feature_extractor_open(ws_feature_extractor *extractor,
                                            const ws_method *method,
                                            const ws_separation *separation, ws_models *models,
                                            ws_error *error);
void ws_feature_extractor_close(ws_feature_extractor *extractor);

/* Describes an input. `warning`, which may be null, gets a sentence if the input was damaged, and
 * otherwise an empty one. Free the features also after a failure. */
[[nodiscard]] int ws_extract_features(const ws_feature_extractor *extractor, const ws_input *input,
                                      ws_features *features, ws_error *warning, ws_error *error);

#endif
