/* What a `whosings` holds: the weights, the database, and what was made from them. A job has one
 * too. Each part is loaded when it is first asked for, on the owner's thread. */
#ifndef WS_API_CONTEXT_H
#define WS_API_CONTEXT_H

#include "catalog/classifier.h"
#include "catalog/singers.h"
#include "catalog/tune_finder.h"

/* The first group is set, and the rest start zeroed. It stays where it is. */
struct whosings {
    const char *database;
    ws_models models;
    const ws_method *classifier_method; /* or null, to identify by the embedding */
    const ws_separation *separation;
    double threshold; /* as in whosings_settings */
    int thread_count;
    const ws_cancel *cancel;
    ws_observer observer;

    ws_cancel own_cancel;
    ws_strings texts;
    ws_store *store;
    int64_t data_version; /* of the database, when the next three were loaded */
    ws_singers singers;
    ws_classifier classifier;
    ws_tune_finder tunes;
};

void ws_context_release(whosings *context);

[[nodiscard]] int ws_context_store(whosings *context, ws_store **store, ws_error *error);
/* Without an extractor, and with one. */
[[nodiscard]] int ws_context_plain_catalog(whosings *context, ws_catalog *catalog, ws_error *error);
[[nodiscard]] int ws_context_catalog(whosings *context, ws_catalog *catalog, ws_error *error);

/* Drops what was loaded from the database: after a change of our own, and after another's. */
void ws_context_forget(whosings *context);
[[nodiscard]] int ws_context_refresh(whosings *context, ws_error *error);

/* These load the field of their name, unless it is there. There may be no singers. */
[[nodiscard]] int ws_context_load_singers(whosings *context, ws_error *error);
[[nodiscard]] int ws_context_load_classifier(whosings *context, ws_error *error);

/* A public call's request, with the settings' threshold filled in. */
typedef struct {
    whosings *context;
    whosings_request request;
    double threshold; /* negative for the usual one */
} ws_api_call;

/* `WS_SCOPED(ws_api_call_end) ws_api_call call = {};` `request` may be null. */
[[nodiscard]] int ws_api_call_begin(ws_api_call *call, whosings *context,
                                    const whosings_request *request, ws_error *error);
void ws_api_call_end(ws_api_call *call);
/* A recording, with the call's part, cancelling and all of its threads. */
[[nodiscard]] int ws_api_call_input(const ws_api_call *call, const whosings_audio *audio,
                                    ws_input *input, ws_error *error);

/* Fails unless a struct's reserved space is all zero. */
[[nodiscard]] int ws_check_reserved(const uint64_t *reserved, size_t size, ws_error *error);

#endif
