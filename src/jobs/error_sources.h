/* What --method svm-error takes from the database. These do nothing for another listener. */
#ifndef WS_JOBS_ERROR_SOURCES_H
#define WS_JOBS_ERROR_SOURCES_H

#include "jobs/enrolled.h"
#include "singer/svm_error.h"

/* Lets the listener look among the tunes for singing that has no score. */
[[nodiscard]] int ws_offer_stored_tunes(ws_store *store, const ws_listener *listener,
                                        ws_error *error);

/* Gives each recording that was enrolled with a score the errors that were measured then. After
 * that, the listener needs a tune for whatever it hears. */
[[nodiscard]] int ws_take_stored_errors(ws_store *store, ws_enrolled *enrolled, ws_error *error);

#endif
