/* A result: an object with `file`, `status` and any other fields, which may be lists of objects.
 * Long arrays of numbers are kept apart, as series, at four bytes a value.
 *
 * Building never returns an error: a record remembers that memory ran out, and rendering fails.
 * Text is copied, and bytes that are not UTF-8 are spelled \xNN. */
#ifndef WS_OUTPUT_RECORD_H
#define WS_OUTPUT_RECORD_H

#include "base/array.h"

typedef struct {
    const char *key; /* a constant */
    int decimals;
    size_t count;
    float *values; /* Null for first + index * step */
    double first;
    double step;
} ws_series;

typedef struct {
    struct json_t *fields;
    WS_ARRAY(ws_series) series;
    bool is_out_of_memory;
} ws_record;

/* A record's top level, or an object inside it. */
typedef struct {
    ws_record *record;
    struct json_t *fields;
} ws_object;

/* Fills `record`, with the status "ok", and returns its top level. */
ws_object ws_record_start(ws_record *record, const char *file);
ws_object ws_record_top(ws_record *record);
/* Leaves a zeroed record, which may be freed again. */
void ws_record_free(ws_record *record);

/* Putting a key again replaces its value. Null text and NaN become null. */
void ws_put_text(ws_object object, const char *key, const char *text);
void ws_put_number(ws_object object, const char *key, double number, int decimals);
void ws_put_integer(ws_object object, const char *key, long long number);
void ws_put_boolean(ws_object object, const char *key, bool value);
ws_object ws_put_object(ws_object object, const char *key);

/* "" if the key is missing, or is not text. */
const char *ws_get_text(ws_object object, const char *key);

/* An empty list. The two functions after it also make the list if it is missing. */
void ws_put_list(ws_object object, const char *key);
ws_object ws_add_object(ws_object object, const char *list_key);
void ws_add_text(ws_object object, const char *list_key, const char *text);

/* Series go at the top level, and those of one record have one length. The values are copied. */
void ws_put_series(ws_object top, const char *key, const float *values, size_t count, int decimals);
/* Evenly spaced values, such as frame times, which a float would hold too coarsely. */
void ws_put_steps(ws_object top, const char *key, double first, double step, size_t count,
                  int decimals);
double ws_series_value(const ws_series *series, size_t index);

/* Adds to `warnings`, unless `sentence` is null. */
void ws_add_warning(ws_object top, const char *sentence);
/* Drops every field but `file`, and sets the status "error" with this sentence. */
void ws_record_fail(ws_record *record, const char *sentence);

#endif
