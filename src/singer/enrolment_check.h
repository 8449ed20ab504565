/* What in an enrolment will hurt identification. */
#ifndef WS_SINGER_ENROLMENT_CHECK_H
#define WS_SINGER_ENROLMENT_CHECK_H

#include "singer/naming.h"

bool ws_has_too_little_voice(const ws_profile *singer);

/* `recording` and `singer` are sums from ws_singer_add, of that recording and of all of them. */
bool ws_is_odd_recording(const ws_scorer *scorer, const ws_embedding *recording,
                         const ws_embedding *singer);

/* The other singer who sounds most like this one. The probability is that they are one person, at
 * even odds. With one singer, the score is minus infinity. */
ws_guess ws_nearest_singer(const ws_gallery *gallery, size_t singer);
/* Whether a singer and their nearest sound like one person. */
bool ws_is_twin(const ws_gallery *gallery, const ws_guess *nearest);

#endif
