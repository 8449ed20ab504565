/* Enrolment, for the command and for whosings_enroll: recordings are heard on any thread, and then
 * all of a singer's go into the database in one transaction. */
#ifndef WS_CATALOG_ENROLMENT_H
#define WS_CATALOG_ENROLMENT_H

#include "notes/intonation.h"
#include "singer/excerpt.h"
#include "store/store.h"

typedef struct {
    const ws_input *input;
    ws_excerpt excerpt;
    ws_intonation intonation; /* for the error model; empty without a score */
    char *warning;            /* a sentence if the recording was damaged, or null */
    bool is_new;              /* after the commit: the singer did not have it yet */
} ws_enrolment;

/* Fills an enrolment that has only its input set. Free it also after a failure. */
[[nodiscard]] int ws_enrolment_listen(const ws_separator *separator, ws_enrolment *enrolment,
                                      ws_error *error);
void ws_enrolment_free(ws_enrolment *enrolment);

/* Frees the pieces of one singer's recordings that the database would not keep, so that memory
 * does not grow with the length of their recordings. */
void ws_enrolments_thin(ws_enrolment *enrolments, size_t count);

/* Stores those that have a voice. If none has, the database is not touched. */
[[nodiscard]] int ws_enrolments_commit(ws_store *store, const char *singer,
                                       ws_enrolment *enrolments, size_t count, ws_error *error);

#endif
