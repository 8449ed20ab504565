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

int ws_gallery_open(ws_gallery *gallery, ws_store *store, const ws_method *method,
                    const ws_listener *listener, int thread_count, const ws_cancel *cancel,
                    ws_error *error) {
    gallery->method = method;
    WS_TRY(ws_offer_stored_tunes(store, listener, error));
    WS_TRY(ws_enrolled_load(&gallery->enrolled, store, listener, thread_count, cancel, error));
    if (!gallery->enrolled.set.singer_count) {
        return ws_fail(error, WHOSINGS_ERROR_DATABASE,
                       gallery->enrolled.recordings.count
                           ? "no voice can be heard in the recordings that %s holds"
                           : "nobody is enrolled in %s; add singers with `whosings enroll`",
                       ws_store_path(store));
    }
    WS_TRY(ws_take_stored_errors(store, &gallery->enrolled, error));
    return method->fit(&gallery->enrolled.set, &gallery->model, error);
}

void ws_gallery_close(ws_gallery *gallery) {
    if (gallery->model) {
        gallery->method->free(gallery->model);
    }
    ws_enrolled_free(&gallery->enrolled);
    *gallery = (ws_gallery){0};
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

static int rank_candidates(const ws_gallery *gallery, const ws_features *features,
                           whosings_candidate *candidates, ws_error *error) {
    const ws_training_set *set = &gallery->enrolled.set;
    ws_score *scores = calloc(set->singer_count, sizeof *scores);
    if (!scores) {
        return ws_fail_memory(error);
    }
    const int status = gallery->method->score(gallery->model, &features, 1, scores, error);
    for (size_t i = 0; i < set->singer_count; i++) {
        candidates[i] = (whosings_candidate){set->singer_names[i], scores[i].score,
                                             scores[i].probability, scores[i].voice_s};
    }
    free(scores);
    qsort(candidates, set->singer_count, sizeof *candidates, compare_candidates);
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

static int own_text(owned_identity *result, const char **text, ws_error *error) {
    *text = ws_strings_keep(&result->texts, strdup(*text));
    return *text ? 0 : ws_fail_memory(error);
}

static int decide(const ws_gallery *gallery, const ws_input *input, double threshold, size_t top,
                  ws_features *features, owned_identity *result, ws_error *error) {
    const ws_training_set *set = &gallery->enrolled.set;
    whosings_identity *identity = &result->identity;
    ws_error warning;
    WS_TRY(ws_listen(set->listener, input, features, &warning, error));
    *identity = (whosings_identity){.verdict = WHOSINGS_NO_VOICE,
                                    .voice_s = features->voice_s,
                                    .duration_s = features->duration_s,
                                    .candidates = result->candidates};
    if (*warning.message) {
        identity->warning = warning.message;
        WS_TRY(own_text(result, &identity->warning, error));
    }
    if (!features->row_count) {
        return 0;
    }
    WS_TRY(rank_candidates(gallery, features, result->candidates, error));
    identity->singers = result->singers;
    identity->singer_count =
        pick_singers(result->candidates, set->singer_count,
                     ws_gallery_threshold(gallery, threshold), result->singers);
    for (size_t i = 0; i < identity->singer_count; i++) {
        WS_TRY(own_text(result, &result->singers[i].singer, error));
    }
    identity->candidate_count = WS_MIN(top, set->singer_count);
    for (size_t i = 0; i < identity->candidate_count; i++) {
        WS_TRY(own_text(result, &result->candidates[i].singer, error));
    }
    identity->verdict = identity->singer_count ? WHOSINGS_IDENTIFIED : WHOSINGS_UNKNOWN;
    identity->singer = result->singers[0].singer;
    return 0;
}

int ws_gallery_identify(const ws_gallery *gallery, const ws_input *input, double threshold,
                        size_t top, whosings_identity **identity, ws_error *error) {
    *identity = NULL;
    owned_identity *result =
        calloc(1, sizeof *result + gallery->enrolled.set.singer_count * sizeof(whosings_candidate));
    if (!result) {
        return ws_fail_memory(error);
    }
    ws_features features = {0};
    const int status = decide(gallery, input, threshold, top, &features, result, error);
    ws_features_free(&features);
    if (status) {
        whosings_identity_free(&result->identity);
        return status;
    }
    *identity = &result->identity;
    return 0;
}

void whosings_identity_free(whosings_identity *identity) {
    if (identity) {
        ws_strings_free(&((owned_identity *)identity)->texts);
        free(identity);
    }
}
