/* The enrolled singers with a method fitted to them: identification, for the command and for
 * whosings_identify. */
#ifndef WS_JOBS_GALLERY_H
#define WS_JOBS_GALLERY_H

#include "jobs/enrolled.h"
#include "jobs/roster.h"

/* Starts zeroed, and stays where it is. */
typedef struct {
    const ws_method *method;
    const ws_listener *listener;
    const char *const *singer_names; /* in order of their case folds */
    size_t singer_count;
    size_t silent_count; /* others, in whose recordings the listener hears no voice */
    void *model;
    /* What the model and the names rest on: the first for the embedding, the second otherwise. */
    ws_named_roster named;
    ws_enrolled enrolled;
} ws_gallery;

/* Fails if nobody is enrolled. The listener must outlive the gallery, which is closed also after a
 * failure. */
[[nodiscard]] int ws_gallery_open(ws_gallery *gallery, ws_store *store, const ws_method *method,
                                  const ws_listener *listener, int thread_count,
                                  const ws_cancel *cancel, ws_error *error);
void ws_gallery_close(ws_gallery *gallery);

/* The probability that a name needs: `given`, or the method's own if that is negative. */
double ws_gallery_threshold(const ws_gallery *gallery, double given);

/* Lists at most `top` candidates. A negative threshold is the method's own. Threads may share the
 * gallery. The result is freed with whosings_identity_free. */
[[nodiscard]] int ws_gallery_identify(const ws_gallery *gallery, const ws_input *input,
                                      double threshold, size_t top, whosings_identity **identity,
                                      ws_error *error);
/* The same for features that are already made. `warning`, a sentence or null, is passed on. */
[[nodiscard]] int ws_gallery_decide(const ws_gallery *gallery, const ws_features *features,
                                    const char *warning, double threshold, size_t top,
                                    whosings_identity **identity, ws_error *error);

#endif
