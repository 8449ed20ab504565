/* The ways to identify a singer: what --method chooses among. A method's describer turns each
 * recording into features; the method fits a model to labelled features, and scores others. */
#ifndef WS_SINGER_METHOD_H
#define WS_SINGER_METHOD_H

#include "singer/score.h"
#include "voice/separation.h"

/* Starts zeroed. */
typedef struct {
    ws_floats values; /* row after row */
    size_t width;
    size_t row_count; /* 0 if the recording has no voice */
    double voice_s;
    double duration_s;
} ws_features;

void ws_features_free(ws_features *features);

typedef struct ws_listener ws_listener;

/* Methods with the same describer share their features in an evaluation. */
typedef struct {
    /* Both optional. `load` sets the listener's describer_state, once its separation is loaded. */
    int (*load)(ws_listener *listener, const char *models, ws_error *error);
    void (*unload)(void *state);
    /* Reads a 16 kHz mono reader to its end, and fills all but the duration. */
    int (*describe)(const ws_listener *listener, ws_reader *reader, ws_features *features,
                    ws_error *error);
    /* Optional. Names the weights and whatever else the features depend on. With it, the database
     * caches the features of enrolled recordings under that name. */
    const char *(*cache_id)(const ws_listener *listener);
    /* With a cache: cuts features down to what `fit` needs; tells such features from damaged ones.
     */
    void (*condense)(ws_features *features);
    bool (*is_condensed)(const ws_features *features);
} ws_describer;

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
    const ws_listener *listener;
    int thread_count; /* for ws_tasks */
    const ws_cancel *cancel;
} ws_training_set;

typedef struct {
    const char *name;
    const ws_describer *describer;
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

/* Sets the probabilities to the softmax of `scale` times the scores. */
void ws_scores_softmax(ws_score *scores, size_t count, double scale);

/* A describer and a separation, loaded. Threads may share one. */
struct ws_listener {
    ws_separator separator;
    const ws_describer *describer;
    void *describer_state;
    size_t coefficient_count;
};

/* Close the listener also after a failure. */
[[nodiscard]] int ws_listener_open(ws_listener *listener, const ws_method *method,
                                   const ws_separation *separation, const char *models,
                                   ws_error *error);
void ws_listener_close(ws_listener *listener);

/* Separates a 16 kHz mono reader's sung frames. `voice_s` takes how much voice the separation
 * hears, or NaN if it does not listen for one. */
[[nodiscard]] int ws_listener_split(const ws_listener *listener, ws_reader *reader,
                                    ws_stem_sink stems, double *voice_s, ws_error *error);

/* Describes an input. `warning`, which may be null, gets a sentence if the input was damaged, and
 * otherwise an empty one. Free the features also after a failure. */
[[nodiscard]] int ws_listen(const ws_listener *listener, const ws_input *input,
                            ws_features *features, ws_error *warning, ws_error *error);

#endif
