#include "api/choices.h"

#include "classifiers/method.h"

#include <libavutil/avstring.h>
#include <stdcountof.h>

const char *ws_method_name(size_t index) {
    const ws_method *method = ws_method_at(index);
    return method ? method->name : nullptr;
}

const char *ws_separation_name(size_t index) {
    const ws_separation *separation = ws_separation_at(index);
    return separation ? separation->name : nullptr;
}

const char *ws_matcher_name(size_t index) {
    static const char *const names[] = {"contour", "edit", "eigen"};
    return index < countof(names) ? names[index] : nullptr;
}

const char *ws_clustering_name(size_t index) {
    static const char *const names[] = {"aligned", "aligned-chroma", "plain", "plain-chroma"};
    return index < countof(names) ? names[index] : nullptr;
}

int ws_choose(const char *option, ws_choice_names *names, const char *text, size_t *index,
              ws_error *error) {
    char all[512] = "";
    for (*index = 0; names(*index); ++*index) {
        if (!text || av_strcasecmp(names(*index), text) == 0) {
            return 0;
        }
        av_strlcatf(all, sizeof all, "%s%s", *index ? ", " : "", names(*index));
    }
    return ws_fail(error, WHOSINGS_ERROR_USAGE, "--%s takes one of %s, not \"%s\"", option, all,
                   text);
}
