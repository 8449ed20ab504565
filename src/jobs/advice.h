/* What in an enrolment will hurt identification. These take a gallery of the embedding method. */
#ifndef WS_JOBS_ADVICE_H
#define WS_JOBS_ADVICE_H

#include "base/labels.h"
#include "jobs/listening.h"
#include "singer/enrolment_check.h"

/* Warns of too little voice, a recording unlike its singer's others, and two names that sound like
 * one person, for those of `names` that are in the gallery. */
[[nodiscard]] int ws_advise(ws_job *job, const ws_gallery *gallery, const ws_labels *names,
                            ws_error *error);

#endif
