#include "tables/table.h"

#include "audio/source.h"

#include <csv.h>
#include <libavutil/avstring.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

constexpr int MAX_TITLE_LINES = 50;

typedef struct {
    ws_table *table;
    const char *key_column;
    ws_table_row row;
    size_t cells_seen; /* in this row, empty ones at its end included */
    bool has_key;
    bool is_out_of_memory;
} parse_state;

/* A heading's letters and digits, in lower case: "Start S" and "start (s)" are both start_s. */
typedef struct {
    char text[48];
    size_t length;
} heading;

static heading heading_of(const char *cell) {
    heading plain = {};
    for (; *cell && plain.length + 1 < sizeof plain.text; cell++) {
        if (!strchr(" _-()[]", *cell)) {
            plain.text[plain.length++] = (char)av_tolower(*cell);
        }
    }
    return plain;
}

static bool is_in_seconds(const char *name) {
    const char *unit = strrchr(name, '_');
    return unit && strcmp(unit, "_s") == 0;
}

static bool is_heading(const char *cell, const char *name) {
    return strcmp(heading_of(cell).text, heading_of(name).text) == 0;
}

/* "start", "Start time" and "start (seconds)" stand in for start_s. */
static bool stands_for(const char *cell, const char *name) {
    const heading given = heading_of(cell);
    const heading wanted = heading_of(name);
    if (!is_in_seconds(name) || strncmp(given.text, wanted.text, wanted.length - 1) != 0) {
        return false;
    }
    const char *unit = given.text + wanted.length - 1;
    unit += strncmp(unit, "time", 4) == 0 ? 4 : 0;
    return !*unit || av_match_name(unit, "s,sec,secs,second,seconds");
}

/* One letter is wrong, missing or extra, or two are swapped. */
static bool is_misspelling(const char *given, const char *wanted) {
    for (; *given && *given == *wanted; given++) {
        wanted++;
    }
    const bool has_both = *given && *wanted;
    return (*given && strcmp(given + 1, wanted) == 0) ||
           (*wanted && strcmp(given, wanted + 1) == 0) ||
           (has_both && strcmp(given + 1, wanted + 1) == 0) ||
           (has_both && given[0] == wanted[1] && given[1] == wanted[0] &&
            strcmp(given + 2, wanted + 2) == 0);
}

static const char *cell_of(const ws_table *table, const ws_table_row *row, int column) {
    return column >= 0 && (size_t)column < row->cell_count
               ? table->text.items + table->cell_offsets.items[row->first_cell + (size_t)column]
               : "";
}

typedef enum {
    MARK_IS_ABSENT,
    MARK_IS_DECIMAL,
    MARK_IS_DOUBTFUL /* as in 1,234 */
} mark_role;

static mark_role role_in(const char *cell, char mark) {
    static const char digits[] = "0123456789";
    const size_t before = strspn(cell, digits);
    if (!mark || cell[before] != mark) {
        return MARK_IS_ABSENT;
    }
    const size_t after = strspn(cell + before + 1, digits);
    if (!after || cell[before + 1 + after]) {
        return MARK_IS_ABSENT;
    }
    return after == 3 && before >= 1 && before <= 3 && *cell != '0' ? MARK_IS_DOUBTFUL
                                                                    : MARK_IS_DECIMAL;
}

static void end_cell(void *bytes, size_t size, void *context) {
    parse_state *state = context;
    ws_table *table = state->table;
    const char *text = size ? bytes : "";
    for (; size && *text == ' '; size--) {
        text++;
    }
    while (size && text[size - 1] == ' ') {
        size--;
    }
    const size_t offset = table->text.count;
    if (ws_array_push(&table->cell_offsets, (uint32_t)offset, nullptr) ||
        ws_array_append(&table->text, text, size, nullptr) ||
        ws_array_push(&table->text, '\0', nullptr)) {
        state->is_out_of_memory = true;
        return;
    }
    state->cells_seen++;
    if (size) {
        state->row.cell_count = state->cells_seen;
        const char *cell = table->text.items + offset;
        if (!table->header.cell_count) {
            state->has_key |=
                is_heading(cell, state->key_column) || stands_for(cell, state->key_column);
        } else if (role_in(cell, table->thousands_mark) == MARK_IS_DECIMAL) {
            table->thousands_mark = 0;
        }
    }
}

static void end_row(int, void *context) {
    parse_state *state = context;
    ws_table *table = state->table;
    if (!table->header.cell_count && state->has_key) {
        table->header = state->row;
    } else if (table->header.cell_count && state->row.cell_count) {
        state->is_out_of_memory |= ws_array_push(&table->rows, state->row, nullptr) != 0;
    }
    table->cell_offsets.count = state->row.first_cell + state->row.cell_count;
    state->row = (ws_table_row){.first_cell = table->cell_offsets.count};
    state->cells_seen = 0;
}

/* With its ending, which is LF, CRLF or CR. */
static size_t line_length(const char *text, size_t size) {
    size_t length = 0;
    while (length < size && text[length] != '\n' && text[length] != '\r') {
        length++;
    }
    length += length + 1 < size && text[length] == '\r' && text[length + 1] == '\n';
    return WS_MIN(length + 1, size);
}

static bool must_stop(const parse_state *state) {
    return state->is_out_of_memory || state->table->rows.count > WS_MAX_TABLE_ROWS;
}

/* Fed line by line, because libcsv does not count lines. */
[[nodiscard]] static int parse(ws_table *table, const char *text, size_t size,
                               const char *key_column, char delimiter, size_t line_limit,
                               ws_error *error) {
    table->text.count = table->cell_offsets.count = table->rows.count = 0;
    table->header = (ws_table_row){};
    table->thousands_mark = delimiter == ';' ? '.' : ',';
    parse_state state = {.table = table, .key_column = key_column};
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)delimiter);
    csv_set_blk_size(&parser, 1 << 16);
    for (size_t line = 1; size && line <= line_limit && !must_stop(&state); line++) {
        const size_t length = line_length(text, size);
        state.row.line = state.row.line ? state.row.line : line;
        state.is_out_of_memory |=
            csv_parse(&parser, text, length, end_cell, end_row, &state) != length;
        text += length;
        size -= length;
    }
    const size_t last_line = state.row.line;
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    const bool has_open_quote = csv_fini(&parser, end_cell, end_row, &state) != 0;
    csv_free(&parser);
    if (state.is_out_of_memory) {
        return ws_fail_memory(error);
    }
    if (table->rows.count > WS_MAX_TABLE_ROWS) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s is over the limit of %d rows", table->name,
                       WS_MAX_TABLE_ROWS);
    }
    if (has_open_quote && line_limit == SIZE_MAX) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s, line %zu: a quote is never closed",
                       table->name, last_line);
    }
    return 0;
}

[[nodiscard]] static int check_row_lengths(const ws_table *table, ws_error *error) {
    for (size_t row = 0; row < table->rows.count; row++) {
        const size_t count = table->rows.items[row].cell_count;
        if (count > table->header.cell_count) {
            return ws_table_fail(table, row, error,
                                 "there are %zu cells under a header of %zu; put quotes round a "
                                 "cell that holds the separator, such as a decimal comma",
                                 count, table->header.cell_count);
        }
    }
    return 0;
}

[[nodiscard]] static int parse_text(ws_table *table, const char *text, size_t size,
                                    const char *key_column, ws_error *error) {
    if (memchr(text, '\0', size)) {
        return ws_fail(
            error, WHOSINGS_ERROR_INPUT,
            "%s is not UTF-8 text; if it is a spreadsheet or UTF-16, save it as CSV UTF-8",
            table->name);
    }
    if (size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0) {
        text += 3;
        size -= 3;
    }
    /* The separator is the one that gives the widest header. */
    char best = 0;
    size_t best_width = 0;
    for (const char *delimiter = ",;\t"; *delimiter; delimiter++) {
        WS_TRY(parse(table, text, size, key_column, *delimiter, MAX_TITLE_LINES, error));
        if (table->header.cell_count > best_width) {
            best = *delimiter;
            best_width = table->header.cell_count;
        }
    }
    if (!best) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s has no header with the column \"%s\"",
                       table->name, key_column);
    }
    WS_TRY(parse(table, text, size, key_column, best, SIZE_MAX, error));
    return check_row_lengths(table, error);
}

int ws_table_read(const ws_input *input, const char *key_column, ws_table *table, ws_error *error) {
    *table = (ws_table){.name = input->name};
    ws_bytes bytes = {};
    int status = ws_input_read_bytes(input, WS_MAX_TABLE_MIB, &bytes, error);
    if (!status) {
        status = parse_text(table, (const char *)bytes.items, bytes.count, key_column, error);
    }
    free(bytes.items);
    return status;
}

void ws_table_free(ws_table *table) {
    ws_array_free(&table->text);
    ws_array_free(&table->cell_offsets);
    ws_array_free(&table->rows);
}

[[nodiscard]] static int find_column(const ws_table *table, const char *name,
                                     bool (*matches)(const char *, const char *), int *column,
                                     ws_error *error) {
    *column = -1;
    for (int i = 0; (size_t)i < table->header.cell_count; i++) {
        if (!matches(cell_of(table, &table->header, i), name)) {
            continue;
        }
        if (*column >= 0) {
            return ws_fail(error, WHOSINGS_ERROR_INPUT,
                           "%s, line %zu: two columns are named \"%s\"", table->name,
                           table->header.line, name);
        }
        *column = i;
    }
    return 0;
}

bool ws_table_heading_resembles(const char *cell, const char *name) {
    const heading given = heading_of(cell);
    heading wanted = heading_of(name);
    if (is_misspelling(given.text, wanted.text)) {
        return true;
    }
    wanted.length -= is_in_seconds(name);
    wanted.text[wanted.length] = '\0';
    return strncmp(given.text, wanted.text, wanted.length) == 0 ||
           (wanted.length > 3 && is_misspelling(given.text, wanted.text));
}

const char *ws_table_heading(const ws_table *table, int column) {
    return cell_of(table, &table->header, column);
}

int ws_table_column(const ws_table *table, const char *name, bool is_required, int *column,
                    ws_error *error) {
    WS_TRY(find_column(table, name, is_heading, column, error));
    WS_TRY(*column < 0 ? find_column(table, name, stands_for, column, error) : 0);
    if (is_required && *column < 0) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s, line %zu: there is no column \"%s\"",
                       table->name, table->header.line, name);
    }
    return 0;
}

const char *ws_table_cell(const ws_table *table, size_t row, int column) {
    return cell_of(table, &table->rows.items[row], column);
}

int ws_table_number(const ws_table *table, size_t row, int column, double *number,
                    ws_error *error) {
    const char *cell = ws_table_cell(table, row, column);
    *number = NAN;
    if (role_in(cell, table->thousands_mark) == MARK_IS_DOUBTFUL) {
        return ws_table_fail(table, row, error,
                             "%s is \"%s\", which can be read in two ways; leave out a mark that "
                             "sets off thousands, or add a 0 after decimals",
                             cell_of(table, &table->header, column), cell);
    }
    char text[64];
    const bool fits = av_strlcpy(text, cell, sizeof text) < sizeof text;
    char *comma = strchr(text, ',');
    if (comma) {
        *comma = '.';
    }
    if (*cell && !(fits && ws_parse_number(text, number))) {
        return ws_table_fail(table, row, error, "%s is \"%.64s\", which is not a number",
                             cell_of(table, &table->header, column), cell);
    }
    return 0;
}

void ws_table_blame(const ws_table *table, size_t row, ws_error *error, const char *format, ...) {
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    ws_error_set(error, WHOSINGS_ERROR_INPUT, "%s, line %zu: %s", table->name,
                 table->rows.items[row].line, cause);
}
