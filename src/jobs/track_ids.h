#ifndef WS_JOBS_TRACK_IDS_H
#define WS_JOBS_TRACK_IDS_H

#include "jobs/job.h"

[[nodiscard]] static inline int ws_parse_track_id(const char *word, int64_t *id, ws_error *error) {
    constexpr size_t MOST_DIGITS = 18;
    const size_t length = strspn(word, "0123456789");
    *id = strtoll(word, nullptr, 10);
    return length && length <= MOST_DIGITS && !word[length]
               ? 0
               : ws_fail(error, WHOSINGS_ERROR_USAGE,
                         "\"%s\" is not a track's id, as `whosings find` prints them", word);
}

#endif
