/* What in an enrolment will hurt identification. These take a gallery of the embedding method. */
#ifndef WS_JOBS_ADVICE_H
#define WS_JOBS_ADVICE_H

#include "base/labels.h"
#include "jobs/listening.h"

/* Warns of too little voice, a recording unlike its singer's others, and two names that sound like
 * one person, for those of `names` that are in the gallery. */
[[nodiscard]] int ws_advise(ws_job *job, const ws_gallery *gallery, const ws_labels *names,
                            ws_error *error);

/* The other singer who sounds most like this one. The probability is that they are one person, at
 * even odds. With one singer, the score is minus infinity. */
ws_guess ws_nearest_singer(const ws_roster *roster, size_t singer);

#endif
