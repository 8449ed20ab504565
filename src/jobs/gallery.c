#include "jobs/gallery.h"

#include "jobs/error_sources.h"
#include "jobs/options.h"
#include "singer/voices.h"

#include <string.h>

typedef struct {
    whosings_identity identity; /* first, so that it leads back to the whole */
    ws_strings texts;
    whosings_candidate singers[WS_MAX_VOICES];
    whosings_candidate candidates[];
} owned_identity;

[[nodiscard]] static int load_roster(ws_gallery *gallery, ws_store *store, int thread_count,
                                     const ws_cancel *cancel, ws_error *error) {
    ws_named_roster *named = &gallery->named;
    WS_TRY(ws_roster_load(named, store, gallery->listener, thread_count, cancel, error));
    gallery->singer_names = (const char *const *)named->names.items;
    gallery->singer_count = named->names.count;
    gallery->silent_count = named->silent_count;
    gallery->model = named->roster;
    named->roster = nullptr;
    return 0;
}

[[nodiscard]] static int fit_method(ws_gallery *gallery, ws_store *store, int thread_count,
                                    const ws_cancel *cancel, ws_error *error) {
    ws_enrolled *enrolled = &gallery->enrolled;
    WS_TRY(ws_offer_stored_tunes(store, gallery->listener, error));
    WS_TRY(ws_enrolled_load(enrolled, store, gallery->listener, thread_count, cancel, error));
    gallery->singer_names = enrolled->set.singer_names;
    gallery->singer_count = enrolled->set.singer_count;
    gallery->silent_count = enrolled->names.count - gallery->singer_count;
    if (!gallery->singer_count) {
        return 0;
    }
    WS_TRY(ws_take_stored_errors(store, enrolled, error));
    return gallery->method->fit(&enrolled->set, &gallery->model, error);
}

int ws_gallery_open(ws_gallery *gallery, ws_store *store, const ws_method *method,
                    const ws_listener *listener, int thread_count, const ws_cancel *cancel,
                    ws_error *error) {
    gallery->method = method;
    gallery->listener = listener;
    WS_TRY(method == &ws_method_embedding
               ? load_roster(gallery, store, thread_count, cancel, error)
               : fit_method(gallery, store, thread_count, cancel, error));
    if (!gallery->singer_count) {
        return ws_fail(error, WHOSINGS_ERROR_DATABASE,
                       gallery->silent_count
                           ? "no voice can be heard in the recordings that %s holds"
                           : "nobody is enrolled in %s; add singers with `whosings enroll`",
                       ws_store_path(store));
    }
    return 0;
}

void ws_gallery_close(ws_gallery *gallery) {
    if (gallery->model) {
        gallery->method->free(gallery->model);
    }
    ws_named_roster_free(&gallery->named);
    ws_enrolled_free(&gallery->enrolled);
    *gallery = (ws_gallery){};
}

static int compare_candidates(const void *a, const void *b) {
    const whosings_candidate *first = a;
    const whosings_candidate *second = b;
    return first->score != second->score ? (first->score < second->score ? 1 : -1)
                                         : strcmp(first->singer, second->singer);
}

static int by_voice(const void *a, const void *b) {
    const whosings_candidate *first = a;
    const whosings_candidate *second = b;
    return first->voice_s != second->voice_s ? (first->voice_s < second->voice_s ? 1 : -1)
                                             : compare_candidates(a, b);
}

[[nodiscard]] static int rank_candidates(const ws_gallery *gallery, const ws_features *features,
                                         whosings_candidate *candidates, ws_error *error) {
    ws_score *scores = calloc(gallery->singer_count, sizeof *scores);
    if (!scores) {
        return ws_fail_memory(error);
    }
    const int status = gallery->method->score(gallery->model, &features, 1, scores, error);
    for (size_t i = 0; i < gallery->singer_count; i++) {
        candidates[i] = (whosings_candidate){gallery->singer_names[i], scores[i].score,
                                             scores[i].probability, scores[i].voice_s};
    }
    free(scores);
    qsort(candidates, gallery->singer_count, sizeof *candidates, compare_candidates);
    return status;
}

double ws_gallery_threshold(const ws_gallery *gallery, double given) {
    return ws_threshold_or(given, gallery->method->default_threshold);
}

/* The best candidate, and any other who has a voice of their own, if they are likely enough. */
static size_t pick_singers(const whosings_candidate *candidates, size_t count, double threshold,
                           whosings_candidate *singers) {
    size_t picked = 0;
    for (size_t i = 0; i < count && picked < WS_MAX_VOICES; i++) {
        if ((i == 0 || candidates[i].voice_s > 0) && candidates[i].probability >= threshold) {
            singers[picked++] = candidates[i];
        }
    }
    qsort(singers, picked, sizeof *singers, by_voice);
    return picked;
}

[[nodiscard]] static int own_text(owned_identity *result, const char **text, ws_error *error) {
    *text = ws_strings_keep(&result->texts, strdup(*text));
    return *text ? 0 : ws_fail_memory(error);
}

[[nodiscard]] static int decide(const ws_gallery *gallery, const ws_features *features,
                                double threshold, size_t top, owned_identity *result,
                                ws_error *error) {
    whosings_identity *identity = &result->identity;
    *identity = (whosings_identity){.verdict = WHOSINGS_NO_VOICE,
                                    .voice_s = features->voice_s,
                                    .duration_s = features->duration_s,
                                    .candidates = result->candidates};
    if (!features->row_count) {
        return 0;
    }
    WS_TRY(rank_candidates(gallery, features, result->candidates, error));
    identity->singers = result->singers;
    identity->singer_count =
        pick_singers(result->candidates, gallery->singer_count,
                     ws_gallery_threshold(gallery, threshold), result->singers);
    for (size_t i = 0; i < identity->singer_count; i++) {
        WS_TRY(own_text(result, &result->singers[i].singer, error));
    }
    identity->candidate_count = WS_MIN(top, gallery->singer_count);
    for (size_t i = 0; i < identity->candidate_count; i++) {
        WS_TRY(own_text(result, &result->candidates[i].singer, error));
    }
    identity->verdict = identity->singer_count ? WHOSINGS_IDENTIFIED : WHOSINGS_UNKNOWN;
    identity->singer = result->singers[0].singer;
    return 0;
}

int ws_gallery_decide(const ws_gallery *gallery, const ws_features *features, const char *warning,
                      double threshold, size_t top, whosings_identity **identity, ws_error *error) {
    *identity = nullptr;
    owned_identity *result =
        calloc(1, sizeof *result + gallery->singer_count * sizeof(whosings_candidate));
    if (!result) {
        return ws_fail_memory(error);
    }
    int status = decide(gallery, features, threshold, top, result, error);
    if (!status && warning) {
        result->identity.warning = warning;
        status = own_text(result, &result->identity.warning, error);
    }
    if (status) {
        whosings_identity_free(&result->identity);
        return status;
    }
    *identity = &result->identity;
    return 0;
}

int ws_gallery_identify(const ws_gallery *gallery, const ws_input *input, double threshold,
                        size_t top, whosings_identity **identity, ws_error *error) {
    *identity = nullptr;
    ws_features features = {};
    ws_error warning;
    int status = ws_listen(gallery->listener, input, &features, &warning, error);
    if (!status) {
        status = ws_gallery_decide(gallery, &features, *warning.message ? warning.message : nullptr,
                                   threshold, top, identity, error);
    }
    ws_features_free(&features);
    return status;
}

void whosings_identity_free(whosings_identity *identity) {
    if (identity) {
        ws_strings_free(&((owned_identity *)identity)->texts);
        free(identity);
    }
}
