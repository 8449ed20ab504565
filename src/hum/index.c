#include "hum/index.h"

#include "hum/contour.h"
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
    if (matcher == WS_MATCHER_CONTOUR && !index->contour) {
        return ws_contour_index_new(all_lines(index), &index->contour, error);
    }
    if (matcher == WS_MATCHER_EIGEN && !index->eigen) {
        return ws_eigen_index_new(all_lines(index), &index->eigen, error);
    }
    return 0;
}

void ws_tune_index_free(ws_tune_index *index) {
    ws_contour_index_free(index->contour);
    ws_eigen_index_free(index->eigen);
    for (size_t i = 0; i < index->lines.count; i++) {
        free(index->names.items[i]);
        ws_line_free(&index->lines.items[i]);
    }
    free(index->names.items);
    free(index->lines.items);
    *index = (ws_tune_index){};
}

[[nodiscard]] static int match_all(const ws_tune_index *index, const ws_hum *hum,
                                   ws_tune_match *matches, ws_error *error) {
    if (index->matcher == WS_MATCHER_EDIT) {
        return ws_edit_match(all_lines(index), hum->notes, hum->singer, matches, error);
    }
    ws_line query;
    WS_TRY(ws_line_from_pitch(hum->pitch, hum->notes, &query, error));
    int status = 0;
    if (index->matcher == WS_MATCHER_EIGEN) {
        ws_eigen_match(index->eigen, &query, matches);
    } else {
        status = ws_contour_match(index->contour, &query, matches, error);
    }
    ws_line_free(&query);
    return status;
}

static bool is_listed(const ws_tune_index *index, const ws_tune_matches *matches, size_t tune) {
    for (size_t i = 0; i < matches->count; i++) {
        if (strcmp(index->names.items[matches->items[i].tune], index->names.items[tune]) == 0) {
            return true;
        }
    }
    return false;
}

int ws_tune_index_search(const ws_tune_index *index, const ws_hum *hum, size_t top,
                         ws_tune_matches *matches, ws_error *error) {
    const size_t count = index->lines.count;
    if (count == 0 || hum->notes->count == 0) {
        return 0;
    }
    WS_TRY(ws_array_reserve(matches, count, error));
    WS_TRY(match_all(index, hum, matches->items, error));
    ws_sort_matches(matches->items, count);
    for (size_t i = 0; i < count && matches->count < top; i++) {
        if (!is_listed(index, matches, matches->items[i].tune)) {
            matches->items[matches->count++] = matches->items[i];
        }
    }
    return 0;
}
