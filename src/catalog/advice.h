/* What in an enrolment will hurt identification. */
#ifndef WS_CATALOG_ADVICE_H
#define WS_CATALOG_ADVICE_H

#include "base/labels.h"
#include "catalog/singers.h"

/* Warns of too little voice, a recording unlike its singer's others, and two names that sound like
 * one person, for those of `names` that are among the singers. */
[[nodiscard]] int ws_advise(const ws_catalog *catalog, const ws_singers *singers,
                            const ws_labels *names, ws_error *error);

#endif
