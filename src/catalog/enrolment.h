/* Enrolment, for the command and for whosings_enroll: recordings are heard on any thread, and then
 * all of a singer's go into the database in one transaction. */
#ifndef WS_CATALOG_ENROLMENT_H
#define WS_CATALOG_ENROLMENT_H

#include "catalog/recognition.h"
#include "notes/intonation.h"

typedef struct {
    const ws_input *input;
    ws_excerpt excerpt;
    ws_copies copies;
    ws_intonation intonation; /* for the error model; empty without a score */
    char *warning;            /* a sentence if the recording was damaged, or null */
    /* After the commit. */
    int64_t id;
    bool is_new;
    double kept_s;
    char *dispute; /* a sentence if another singer has it, or null */
} ws_enrolment;

/* Fills an enrolment that has only its input set. Free it also after a failure. */
[[nodiscard]] int ws_enrolment_listen(const ws_separator *separator, ws_enrolment *enrolment,
                                      ws_error *error);
void ws_enrolment_free(ws_enrolment *enrolment);

/* For the store's thread, after each of one singer's recordings is heard. It looks for the last of
 * them in the database. It then frees the pieces that the database would not keep, so that memory
 * does not grow with the length of the recordings. */
[[nodiscard]] int ws_enrolments_settle(ws_store *store, ws_enrolment *enrolments, size_t count,
                                       ws_error *error);

typedef enum {
    WS_LEAVE_DISPUTED, /* a recording that another singer has */
    WS_REFUSE_DISPUTED,
    WS_SHARE_DISPUTED, /* as for a duet */
} ws_dispute_rule;

typedef struct {
    const char *singer;
    bool
        is_named_by_files; /* by their folder or tag, so that the same files mean the same singer */
    ws_dispute_rule disputes;
    char *renamed_to; /* after the commit: the singer's present name if it is another, to free */
} ws_enrolment_batch;

/* Stores those that have a voice. If none has, the database is not touched. */
[[nodiscard]] int ws_enrolments_commit(ws_store *store, ws_enrolment_batch *batch,
                                       ws_enrolment *enrolments, size_t count, ws_error *error);

#endif
