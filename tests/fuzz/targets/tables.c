/* A table gives an error that names it, or rows that are within their readers' ranges. */
#include "fuzz/target.h"
#include "tables/annotations.h"
#include "tables/manifest.h"

#include <math.h>
#include <string.h>

/* "|" is the separator, and "#" the row's number. */
static const char *const FORMS[][2] = {
    {"path|Singer|song|start_s|End (s)|channel|role",
     "a\\#.wav| \"Ada, Jr\"|x|#.5|\"9,5\"|left|test"},
    {"PATH|accompaniment|accompaniment_channel|pitch|notes|score",
     "/#.wav|../b.wav|2|p|n|\"s\ns\""},
    {"time_s|hz|confidence", "#e-2|\"220,5\"|1"},
    {"hz|time_s", "NaN|#"},
    {"onset_s|offset_s|midi", "0.#|#|6#.25"},
};

static void put_row(ws_bytes *bytes, const char *row, char separator, char digit,
                    const char *ending) {
    for (; *row; row++) {
        fuzz_put(bytes, *row == '|' ? &separator : *row == '#' ? &digit : row, 1);
    }
    fuzz_put(bytes, ending, strlen(ending));
}

void fuzz_example(ws_random *random, ws_bytes *bytes) {
    static const char *const openings[] = {"", "\xEF\xBB\xBF", "A title\n\n"};
    static const char *const endings[] = {"\n", "\r\n", "\r", "\n\n"};
    static const char separators[] = {',', ';', '\t'};
    const char *const *form = FUZZ_PICK(random, FORMS);
    const char *ending = FUZZ_PICK(random, endings);
    const char separator = FUZZ_PICK(random, separators);
    put_row(bytes, FUZZ_PICK(random, openings), 0, 0, "");
    put_row(bytes, form[0], separator, 0, ending);
    const size_t row_count = 1 + ws_random_below(random, 8);
    for (size_t i = 0; i < row_count; i++) {
        put_row(bytes, form[1], separator, (char)('1' + i), ending);
    }
}

static bool is_accepted(int status, const ws_error *error) {
    REQUIRE(!status || (status == WHOSINGS_ERROR_INPUT && strstr(error->message, "set/x.csv")));
    return !status;
}

static bool check_manifest(const ws_input *file) {
    ws_error error;
    ws_inputs inputs = {};
    const int status = ws_manifest_read(file, &(ws_input){}, &inputs, &error);
    for (size_t i = 0; i < inputs.count; i++) {
        const ws_input *input = &inputs.items[i];
        const ws_part part = input->part;
        REQUIRE(*input->name && part.start_s >= 0 && (!part.end_s || part.end_s > part.start_s));
        REQUIRE(part.channel >= 0 && part.channel <= WS_MAX_CHANNELS);
        /* It is joined to an output folder, and must stay inside. */
        const char *below = input->relative_path;
        REQUIRE(!below || (*below && *below != '/' && !strstr(below, "../")));
    }
    ws_inputs_free(&inputs);
    return is_accepted(status, &error);
}

static bool check_pitch(const ws_input *file) {
    ws_error error;
    ws_pitch_rows rows = {};
    const int status = ws_pitch_file_read(file, &rows, &error);
    for (size_t i = 0; i < rows.count; i++) {
        const ws_pitch_row *row = &rows.items[i];
        REQUIRE(row->time_s > (i ? row[-1].time_s : -1) && isfinite(row->time_s));
        REQUIRE(row->hz >= 0 && isfinite(row->hz));
    }
    ws_array_free(&rows);
    return is_accepted(status, &error);
}

static bool check_notes(const ws_input *file) {
    ws_error error;
    ws_note_rows rows = {};
    const int status = ws_note_file_read(file, &rows, &error);
    for (size_t i = 0; !status && i < rows.count; i++) {
        const ws_note_row *row = &rows.items[i];
        REQUIRE(row->onset_s >= (i ? row[-1].onset_s : 0) && row->offset_s >= row->onset_s);
        REQUIRE(isfinite(row->offset_s) && row->midi >= 0 && row->midi <= 127);
    }
    ws_array_free(&rows);
    return is_accepted(status, &error);
}

bool fuzz_check(const uint8_t *bytes, size_t size) {
    const ws_input file = {WS_INPUT_BYTES, "set/x.csv", .bytes = bytes, .size = size};
    return check_manifest(&file) + check_pitch(&file) + check_notes(&file) > 0;
}
