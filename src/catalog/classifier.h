/* One of the papers' classifiers, fitted to the enrolled singers' stored audio. */
#ifndef WS_CATALOG_CLASSIFIER_H
#define WS_CATALOG_CLASSIFIER_H

#include "catalog/enrolled.h"
#include "classifiers/method.h"

/* Starts zeroed, and stays where it is. Threads may share one. */
typedef struct {
    const ws_method *method;
    ws_feature_extractor extractor;
    ws_training_set set; /* the recordings in which it hears a voice, and their singers */
    void *model;
    ws_enrolled enrolled;
    WS_ARRAY(ws_features) features; /* of each of those */
    WS_ARRAY(ws_example) examples;
    WS_ARRAY(const char *) names;
} ws_classifier;

/* Fails if nobody is enrolled. Close it also after a failure. */
[[nodiscard]] int ws_classifier_open(ws_classifier *classifier, const ws_method *method,
                                     const ws_separation *separation, ws_models *models,
                                     const ws_catalog *catalog, ws_error *error);
void ws_classifier_close(ws_classifier *classifier);

/* Lets svm-error look among the tunes for singing that has no score. Does nothing for the others.
 */
[[nodiscard]] int ws_offer_stored_tunes(ws_store *store, const ws_feature_extractor *extractor,
                                        ws_error *error);

#endif
