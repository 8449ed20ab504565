/* The names of the things that a caller chooses among, the default first, and null past the last.
 */
#ifndef WS_API_CHOICES_H
#define WS_API_CHOICES_H

#include "base/error.h"

typedef const char *ws_choice_names(size_t index);

ws_choice_names ws_method_name, ws_separation_name, ws_matcher_name, ws_clustering_name;

/* Takes any case, and null for the default. `option` is for the message. */
[[nodiscard]] int ws_choose(const char *option, ws_choice_names *names, const char *text,
                            size_t *index, ws_error *error);

#endif
