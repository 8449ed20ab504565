/* Names singers from a tag, for `enroll --singer-tag`. Tags name acts, not voices, so every track
 * is heard first. It goes to the act's enrolled singer whom it sounds like, and the rest are
 * grouped by voice. */
#ifndef WS_CATALOG_TAG_NAMES_H
#define WS_CATALOG_TAG_NAMES_H

#include "catalog/singers.h"

/* Either the singer, or why the input is not to be enrolled. */
typedef struct {
    const char *singer;
    const char *status; /* "skipped", "no_voice" or "error" */
    const char *reason;
} ws_tag_name;

/* Starts zeroed. */
typedef struct {
    WS_ARRAY(ws_tag_name) list; /* for each input */
    ws_strings texts;
} ws_tag_names;

/* Free them also after a failure. */
[[nodiscard]] int ws_name_by_tag(const ws_catalog *catalog, const ws_singers *singers,
                                 const ws_inputs *inputs, const char *tag, ws_tag_names *names,
                                 ws_error *error);
void ws_tag_names_free(ws_tag_names *names);

#endif
