#include "hum/index.h"

#include "base/scope.h"
#include "hum/edit.h"
#include "hum/eigen.h"

#include <string.h>

int ws_tune_index_add(ws_tune_index *index, const char *name, const ws_notes *notes,
                      ws_error *error) {
    if (notes->count == 0) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "the tune %s has no notes", name);
    }
    WS_TRY(ws_array_reserve(&index->names, 1, error));
    WS_TRY(ws_array_reserve(&index->lines, 1, error));
    ws_line line;
    WS_TRY(ws_line_from_notes(notes, &line, error));
    char *copy = strdup(name);
    if (!copy) {
        ws_line_free(&line);
        return ws_fail_memory(error);
    }
    index->names.items[index->names.count++] = copy;
    index->lines.items[index->lines.count++] = line;
    return 0;
}

static ws_tune_lines all_lines(const ws_tune_index *index) {
    return (ws_tune_lines){index->lines.items, index->lines.count};
}

int ws_tune_index_prepare(ws_tune_index *index, ws_matcher matcher, ws_error *error) {
    index->matcher = matcher;
    if (!index->contour) {
        WS_TRY(ws_decoys_open(&index->decoys, error));
        WS_TRY(ws_contour_index_new(all_lines(index), &index->contour, error));
    }
    if (matcher == WS_MATCHER_EIGEN && !index->eigen) {
        return ws_eigen_index_new(all_lines(index), &index->eigen, error);
    }
    return 0;
}

void ws_tune_index_free(ws_tune_index *index) {
    ws_contour_index_free(index->contour);
    ws_decoys_close(&index->decoys);
    ws_eigen_index_free(index->eigen);
    for (size_t i = 0; i < index->lines.count; i++) {
        free(index->names.items[i]);
        ws_line_free(&index->lines.items[i]);
    }
    free(index->names.items);
    free(index->lines.items);
    *index = (ws_tune_index){};
}

static bool is_listed(const ws_tune_index *index, const ws_tune_matches *matches, size_t tune) {
    for (size_t i = 0; i < matches->count; i++) {
        if (strcmp(index->names.items[matches->items[i].tune], index->names.items[tune]) == 0) {
            return true;
        }
    }
    return false;
}

/* Fills `matches`, which have room for every tune, with the `top` best. */
[[nodiscard]] static int rank(const ws_tune_index *index, ws_matcher matcher, const ws_hum *hum,
                              const ws_line *query, size_t top, ws_tune_matches *matches,
                              ws_error *error) {
    if (matcher == WS_MATCHER_EIGEN) {
        ws_eigen_match(index->eigen, query, matches->items);
    } else {
        WS_TRY(matcher == WS_MATCHER_EDIT
                   ? ws_edit_match(all_lines(index), hum->notes, hum->singer, matches->items, error)
                   : ws_contour_match(index->contour, query, matches->items, error));
    }
    ws_sort_matches(matches->items, index->lines.count);
    matches->count = 0;
    for (size_t i = 0; i < index->lines.count && matches->count < top; i++) {
        if (!is_listed(index, matches, matches->items[i].tune)) {
            matches->items[matches->count++] = matches->items[i];
        }
    }
    return 0;
}

static void pass_on_probabilities(const ws_tune_index *index, const ws_contenders *contenders,
                                  ws_tune_matches *matches) {
    char *const *names = index->names.items;
    for (ws_tune_match *match = matches->items; match < matches->items + matches->count; match++) {
        for (size_t i = 0; i < contenders->count; i++) {
            if (strcmp(names[contenders->matches[i].tune], names[match->tune]) == 0) {
                match->probability = contenders->matches[i].probability;
            }
        }
    }
}

/* A match that is passed keeps no higher score than those before it, so both still rank. */
static void order_by_probability(const ws_contenders *contenders, ws_tune_match *matches) {
    for (size_t i = 0; i < contenders->count; i++) {
        size_t at = i;
        for (; at && matches[at - 1].probability < contenders->matches[i].probability; at--) {
            matches[at] = matches[at - 1];
            matches[at].score = contenders->matches[i].score;
        }
        matches[at] = contenders->matches[i];
    }
}

int ws_tune_index_search(const ws_tune_index *index, const ws_hum *hum, size_t top,
                         ws_tune_matches *matches, ws_contenders *contenders, ws_error *error) {
    if (index->lines.count == 0 || hum->notes->count == 0) {
        return 0;
    }
    WS_SCOPED(ws_line_free) ws_line query = {};
    WS_TRY(ws_array_reserve(matches, index->lines.count, error));
    WS_TRY(ws_line_from_pitch(hum->pitch, hum->notes, &query, error));
    if (!contenders) {
        return rank(index, index->matcher, hum, &query, top, matches, error);
    }
    WS_TRY(rank(index, WS_MATCHER_CONTOUR, hum, &query, WS_MAX(top, WS_CONTENDER_COUNT), matches,
                error));
    contenders->count = WS_MIN(matches->count, WS_CONTENDER_COUNT);
    memcpy(contenders->matches, matches->items, contenders->count * sizeof *matches->items);
    WS_TRY(ws_weigh_contenders(&index->decoys, all_lines(index), &query, hum->notes, contenders,
                               error));
    if (index->matcher == WS_MATCHER_CONTOUR) {
        order_by_probability(contenders, matches->items);
        matches->count = WS_MIN(matches->count, top);
    } else {
        WS_TRY(rank(index, index->matcher, hum, &query, top, matches, error));
        pass_on_probabilities(index, contenders, matches);
    }
    return 0;
}
