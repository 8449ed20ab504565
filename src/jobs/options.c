#include "jobs/option_table.h"

#include "api/choices.h"

#include <libavutil/avstring.h>
#include <math.h>
#include <string.h>

ws_options ws_default_options(void) {
    const ws_choices first = {.count = 1};
    const ws_decibels solo = {.count = 1, .items = {INFINITY}};
    return (ws_options){.threshold = -1,
                        .kind = first,
                        .format = first,
                        .method = first,
                        .separation = first,
                        .matcher = first,
                        .clustering = first,
                        .sar = solo,
                        .enroll_sar = solo};
}

const whosings_option *ws_option_info(ws_option_id id) {
    return &ws_option_table[id].info;
}

ws_option_id ws_option_named(const char *name) {
    ws_option_id id = 0;
    while (id < WS_OPTION_COUNT && strcmp(ws_option_table[id].info.name, name) != 0) {
        id++;
    }
    return id;
}

const char *whosings_option_choice_at(const whosings_option *option, size_t index) {
    const ws_option_row *row = (const ws_option_row *)option;
    return row->choice_at ? row->choice_at(index) : nullptr;
}

ws_input *ws_option_input(ws_options *options, ws_option_id id) {
    const ws_option_row *row = &ws_option_table[id];
    return row->type == WS_VALUE_FILE ? (ws_input *)((char *)options + row->offset) : nullptr;
}

[[nodiscard]] static int parse_number(const ws_option_row *row, const char *text, double *number,
                                      ws_error *error) {
    const bool is_whole = row->type == WS_VALUE_INTEGER;
    if (!ws_parse_number(text, number) || *number < row->minimum || *number > row->maximum ||
        (is_whole && *number != floor(*number))) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE,
                       "--%s takes a %snumber from %.0f to %.0f, not \"%s\"", row->info.name,
                       is_whole ? "whole " : "", row->minimum, row->maximum, text);
    }
    return 0;
}

[[nodiscard]] static int parse_item(const ws_option_row *row, const char *text, void *field,
                                    size_t index, ws_error *error) {
    if (row->type == WS_VALUE_CHOICES) {
        ws_choices *choices = field;
        choices->count = index + 1;
        return ws_choose(row->info.name, row->choice_at, text, &choices->items[index], error);
    }
    ws_decibels *levels = field;
    levels->count = index + 1;
    levels->items[index] = INFINITY;
    return av_strcasecmp(text, "solo") == 0 ? 0
                                            : parse_number(row, text, &levels->items[index], error);
}

[[nodiscard]] static int parse_list(const ws_option_row *row, const char *text, size_t limit,
                                    void *field, ws_error *error) {
    for (size_t index = 0; index < limit; index++) {
        text += strspn(text, " ");
        const size_t length = strcspn(text, ",");
        char item[64];
        av_strlcpy(item, text, WS_MIN(length + 1, sizeof item));
        WS_TRY(parse_item(row, item, field, index, error));
        if (!text[length]) {
            return 0;
        }
        text += length + 1;
    }
    return ws_fail(error, WHOSINGS_ERROR_USAGE, "--%s takes at most %zu value%s here",
                   row->info.name, limit, limit == 1 ? "" : "s");
}

[[nodiscard]] static int parse_value(const ws_option_row *row, const char *value, size_t list_limit,
                                     void *field, ws_error *error) {
    double number;
    switch (row->type) {
    case WS_VALUE_FLAG:
        *(bool *)field = true;
        return 0;
    case WS_VALUE_TEXT:
        *(const char **)field = value;
        return 0;
    case WS_VALUE_TEXTS:
        return ws_array_push((ws_texts *)field, value, error);
    case WS_VALUE_FILE:
        *(ws_input *)field = ws_input_from_argument(value);
        return 0;
    case WS_VALUE_INTEGER:
        WS_TRY(parse_number(row, value, &number, error));
        *(int *)field = (int)number;
        return 0;
    case WS_VALUE_NUMBER:
        return parse_number(row, value, field, error);
    case WS_VALUE_CHANNEL:
        return ws_parse_channel(value, field)
                   ? 0
                   : ws_fail(error, WHOSINGS_ERROR_USAGE,
                             "--channel takes left, right or a number from 1, not \"%s\"", value);
    default:
        return parse_list(row, value, list_limit, field, error);
    }
}

int ws_option_parse(ws_options *options, ws_option_id id, const char *value, bool takes_lists,
                    ws_error *error) {
    const ws_option_row *row = &ws_option_table[id];
    if (row->type == WS_VALUE_FLAG ? value != nullptr : !value || !*value) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE, "--%s %s", row->info.name,
                       row->type == WS_VALUE_FLAG ? "takes no value" : "needs a value");
    }
    const size_t list_limit = takes_lists && id != WS_OPTION_ENROLL_SAR ? WS_MAX_LIST_LENGTH : 1;
    ws_options changed = *options;
    WS_TRY(parse_value(row, value, list_limit, (char *)&changed + row->offset, error));
    changed.given |= (ws_option_set)1 << id;
    *options = changed;
    return 0;
}
