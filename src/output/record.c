#include "output/record.h"

#include "base/text.h"

#include <jansson.h>
#include <math.h>

static json_t *new_text(const char *text) {
    if (!text) {
        return json_null();
    }
    char *valid = ws_text_valid(text);
    json_t *value = json_string(valid);
    free(valid);
    return value;
}

/* Returns the value, or null if memory ran out. Jansson takes null for the object and the value. */
static json_t *put(ws_object object, const char *key, json_t *value) {
    if (json_object_set_new(object.fields, key, value)) {
        object.record->is_out_of_memory = true;
        return nullptr;
    }
    return value;
}

static json_t *add(ws_object object, const char *list_key, json_t *value) {
    json_t *list = json_object_get(object.fields, list_key);
    if (json_array_append_new(list ? list : put(object, list_key, json_array()), value)) {
        object.record->is_out_of_memory = true;
        return nullptr;
    }
    return value;
}

ws_object ws_record_start(ws_record *record, const char *file) {
    *record = (ws_record){.fields = json_object()};
    const ws_object top = ws_record_top(record);
    ws_put_text(top, "file", file);
    ws_put_text(top, "status", "ok");
    return top;
}

ws_object ws_record_top(ws_record *record) {
    return (ws_object){record, record->fields};
}

void ws_record_free(ws_record *record) {
    json_decref(record->fields);
    for (size_t i = 0; i < record->series.count; i++) {
        free(record->series.items[i].values);
    }
    free(record->series.items);
    *record = (ws_record){};
}

void ws_put_text(ws_object object, const char *key, const char *text) {
    put(object, key, new_text(text));
}

void ws_put_number(ws_object object, const char *key, double number, int decimals) {
    const double scale = pow(10, decimals);
    /* Adding zero turns -0 into 0. */
    const double rounded = round(number * scale) / scale + 0.0;
    put(object, key, isfinite(rounded) ? json_real(rounded) : json_null());
}

void ws_put_integer(ws_object object, const char *key, long long number) {
    put(object, key, json_integer(number));
}

void ws_put_boolean(ws_object object, const char *key, bool value) {
    put(object, key, json_boolean(value));
}

ws_object ws_put_object(ws_object object, const char *key) {
    return (ws_object){object.record, put(object, key, json_object())};
}

const char *ws_get_text(ws_object object, const char *key) {
    const char *text = json_string_value(json_object_get(object.fields, key));
    return text ? text : "";
}

void ws_put_list(ws_object object, const char *key) {
    put(object, key, json_array());
}

ws_object ws_add_object(ws_object object, const char *list_key) {
    return (ws_object){object.record, add(object, list_key, json_object())};
}

void ws_add_text(ws_object object, const char *list_key, const char *text) {
    add(object, list_key, new_text(text));
}

static void add_series(ws_record *record, ws_series series) {
    if (ws_array_push(&record->series, series, nullptr)) {
        free(series.values);
        record->is_out_of_memory = true;
    }
}

void ws_put_series(ws_object top, const char *key, const float *values, size_t count,
                   int decimals) {
    ws_floats copy = {};
    if (ws_array_append(&copy, values, count, nullptr)) {
        top.record->is_out_of_memory = true;
        return;
    }
    add_series(top.record, (ws_series){key, decimals, count, .values = copy.items});
}

void ws_put_steps(ws_object top, const char *key, double first, double step, size_t count,
                  int decimals) {
    add_series(top.record, (ws_series){key, decimals, count, .first = first, .step = step});
}

double ws_series_value(const ws_series *series, size_t index) {
    return series->values ? series->values[index] : series->first + (double)index * series->step;
}

void ws_add_warning(ws_object top, const char *sentence) {
    if (sentence) {
        ws_add_text(top, "warnings", sentence);
    }
}

void ws_record_fail(ws_record *record, const char *sentence) {
    ws_record failed;
    const ws_object top = ws_record_start(&failed, ws_get_text(ws_record_top(record), "file"));
    ws_put_text(top, "status", "error");
    ws_put_text(top, "error", sentence);
    ws_record_free(record);
    *record = failed;
}
