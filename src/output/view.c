#include "output/view.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

constexpr int MAX_DECIMALS = 9;

size_t ws_view_row_count(const ws_view *view, const ws_record *record) {
    if (!view->rows) {
        return 0;
    }
    if (strcmp(view->rows, WS_SERIES_ROWS) == 0) {
        return record->series.count ? record->series.items[0].count : 0;
    }
    return json_array_size(json_object_get(record->fields, view->rows));
}

static const json_t *look_up(const json_t *object, const char *key) {
    const size_t length = strcspn(key, ".");
    const json_t *value = json_object_getn(object, key, length);
    if (!key[length]) {
        return value;
    }
    return json_object_get(json_is_array(value) ? json_array_get(value, 0) : value,
                           key + length + 1);
}

[[nodiscard]] static int join_texts(const json_t *list, ws_bytes *scratch, ws_error *error) {
    scratch->count = 0;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        WS_TRY(ws_array_append(scratch, "; ", i ? 2 : 0, error));
        WS_TRY(ws_array_append(scratch, json_string_value(item), json_string_length(item), error));
    }
    return ws_array_push(scratch, 0, error);
}

[[nodiscard]] static int cell_from(const json_t *value, ws_bytes *scratch, ws_cell *cell,
                                   ws_error *error) {
    if (json_is_number(value)) {
        *cell = (ws_cell){json_is_integer(value) ? WS_CELL_INTEGER : WS_CELL_FRACTION,
                          .number = json_number_value(value), .decimals = MAX_DECIMALS};
    } else if (json_is_string(value)) {
        *cell = (ws_cell){WS_CELL_TEXT, .text = json_string_value(value)};
    } else if (json_is_boolean(value)) {
        *cell = (ws_cell){WS_CELL_TEXT, .text = json_is_true(value) ? "true" : "false"};
    } else if (json_array_size(value)) {
        WS_TRY(join_texts(value, scratch, error));
        *cell = (ws_cell){WS_CELL_TEXT, .text = (const char *)scratch->items};
    }
    return 0;
}

int ws_view_cell(const ws_view *view, const ws_record *record, size_t row, const char *key,
                 ws_bytes *scratch, ws_cell *cell, ws_error *error) {
    *cell = (ws_cell){};
    if (strcmp(key, "#") == 0) {
        if (row < ws_view_row_count(view, record)) {
            *cell = (ws_cell){WS_CELL_INTEGER, .number = (double)row + 1};
        }
        return 0;
    }
    for (size_t i = 0; i < record->series.count; i++) {
        const ws_series *series = &record->series.items[i];
        if (row < series->count && strcmp(series->key, key) == 0) {
            const double number = ws_series_value(series, row);
            *cell = (ws_cell){isfinite(number) ? WS_CELL_FRACTION : WS_CELL_EMPTY, .number = number,
                              .decimals = series->decimals};
            return 0;
        }
    }
    const json_t *list = view->rows ? json_object_get(record->fields, view->rows) : nullptr;
    const json_t *value = look_up(json_array_get(list, row), key);
    return cell_from(value ? value : look_up(record->fields, key), scratch, cell, error);
}
