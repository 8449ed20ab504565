#include "tables/manifest.h"

#include "tables/table.h"

#include <libavutil/avstring.h>
#include <math.h>
#include <stdcountof.h>
#include <string.h>
#include <unistd.h>

enum {
    PATH,
    ACCOMPANIMENT,
    PITCH,
    NOTES,
    SCORE,
    SINGER,
    SONG,
    ROLE,
    START,
    END,
    CHANNEL,
    ACCOMPANIMENT_CHANNEL,
    COLUMN_COUNT,
};

constexpr int MAX_ROWS = 1000000;

static const char *const COLUMN_NAMES[COLUMN_COUNT] = {
    "path", "accompaniment", "pitch",   "notes", "score",   "singer",
    "song", "role",          "start_s", "end_s", "channel", "accompaniment_channel",
};

/* Other words that people head these columns with. */
static const char *const SYNONYMS[COLUMN_COUNT] = {
    [SINGER] = "artist,vocalist,performer,name",
    [SONG] = "title",
    [START] = "begin,from,onset,offset",
    [END] = "stop,to,until,finish",
};

typedef struct {
    ws_table table;
    int columns[COLUMN_COUNT];
    int folder_length; /* of the manifest's own path, with the slash */
    ws_inputs *inputs;
} manifest_reader;

static const char *cell_at(const manifest_reader *reader, size_t row, int column) {
    return ws_table_cell(&reader->table, row, reader->columns[column]);
}

/* A backslash is Windows' separator, unless a file really has it in its name. */
static char *resolve(const manifest_reader *reader, const char *cell) {
    const int prefix_length = cell[0] == '/' ? 0 : reader->folder_length;
    char *path = ws_text_format("%.*s%s", prefix_length, reader->table.name, cell);
    if (path && strchr(cell, '\\') && access(path, F_OK) != 0) {
        for (char *next = path + prefix_length; (next = strchr(next, '\\'));) {
            *next = '/';
        }
    }
    return path;
}

[[nodiscard]] static int read_texts(const manifest_reader *reader, size_t row, ws_input *input,
                                    ws_error *error) {
    const char **const targets[] = {
        [PATH] = &input->name,   [ACCOMPANIMENT] = &input->mix.accompaniment,
        [PITCH] = &input->pitch, [NOTES] = &input->notes,
        [SCORE] = &input->score, [SINGER] = &input->singer,
        [SONG] = &input->song,
    };
    for (int column = 0; column < (int)countof(targets); column++) {
        const char *cell = cell_at(reader, row, column);
        /* A path may be any bytes, but a garbled label would make a second singer. */
        if (column > SCORE && !ws_text_is_valid(cell)) {
            return ws_table_fail(&reader->table, row, error,
                                 "the %s is not UTF-8 text; save the file as CSV UTF-8",
                                 COLUMN_NAMES[column]);
        }
        if (*cell) {
            *targets[column] = ws_strings_keep(
                &reader->inputs->strings, column <= SCORE ? resolve(reader, cell) : strdup(cell));
            if (!*targets[column]) {
                return ws_fail_memory(error);
            }
        }
    }
    const char *path = cell_at(reader, row, PATH);
    if (!*path) {
        return ws_table_fail(&reader->table, row, error, "the path is empty");
    }
    /* Only a path that stays below the manifest can be mirrored under an output folder. */
    if (!strchr("/\\", path[0]) && !strstr(path, "..")) {
        input->relative_path = input->name + reader->folder_length;
    }
    return 0;
}

[[nodiscard]] static int read_channel(const manifest_reader *reader, size_t row, int column,
                                      int *channel, ws_error *error) {
    const char *cell = cell_at(reader, row, column);
    if (*cell && !ws_parse_channel(cell, channel)) {
        return ws_table_fail(&reader->table, row, error,
                             "%s is \"%.64s\"; it must be left, right or a number from 1",
                             COLUMN_NAMES[column], cell);
    }
    return 0;
}

[[nodiscard]] static int read_part(const manifest_reader *reader, size_t row, ws_input *input,
                                   ws_error *error) {
    double start_s;
    double end_s;
    WS_TRY(ws_table_number(&reader->table, row, reader->columns[START], &start_s, error));
    WS_TRY(ws_table_number(&reader->table, row, reader->columns[END], &end_s, error));
    ws_part *part = &input->part;
    part->start_s = isnan(start_s) ? part->start_s : start_s;
    part->end_s = isnan(end_s) ? part->end_s : end_s;
    if (start_s < 0 || end_s <= 0 || (part->end_s > 0 && part->end_s <= part->start_s)) {
        return ws_table_fail(&reader->table, row, error,
                             "start_s must be at least 0, and end_s after it");
    }
    input->mix.accompaniment_part = (ws_part){.start_s = part->start_s, .end_s = part->end_s};
    WS_TRY(read_channel(reader, row, CHANNEL, &part->channel, error));
    return read_channel(reader, row, ACCOMPANIMENT_CHANNEL, &input->mix.accompaniment_part.channel,
                        error);
}

[[nodiscard]] static int read_role(const manifest_reader *reader, size_t row, ws_input *input,
                                   ws_error *error) {
    const char *cell = cell_at(reader, row, ROLE);
    if (av_strcasecmp(cell, "enroll") == 0 || av_strcasecmp(cell, "enrol") == 0) {
        input->role = "enroll";
    } else if (av_strcasecmp(cell, "test") == 0) {
        input->role = "test";
    } else if (*cell) {
        return ws_table_fail(&reader->table, row, error,
                             "role is \"%.64s\"; it must be enroll or test", cell);
    }
    return 0;
}

/* The missing column that an unused heading may be meant for, or null. */
static const char *meant_column(const manifest_reader *reader, int index) {
    const char *heading = ws_table_heading(&reader->table, index);
    const char *meant = nullptr;
    for (int column = 0; column < COLUMN_COUNT; column++) {
        if (reader->columns[column] == index) {
            return nullptr;
        }
        if (reader->columns[column] < 0 &&
            (ws_table_heading_resembles(heading, COLUMN_NAMES[column]) ||
             (*heading && av_match_name(heading, SYNONYMS[column])))) {
            meant = meant ? meant : COLUMN_NAMES[column];
        }
    }
    return meant;
}

[[nodiscard]] static int name_near_misses(const manifest_reader *reader, ws_error *error) {
    constexpr int MAX_NAMED = 12;
    const char *sentence = nullptr;
    for (int i = 0, named = 0; (size_t)i < reader->table.header.cell_count && named < MAX_NAMED;
         i++) {
        const char *meant = meant_column(reader, i);
        if (!meant) {
            continue;
        }
        reader->inputs->warning = sentence = ws_strings_keep(
            &reader->inputs->strings,
            ws_text_format("%s%s the column \"%.64s\" is not used (is it meant to be %s?)",
                           named ? sentence : reader->table.name, named ? ";" : ":",
                           ws_table_heading(&reader->table, i), meant));
        if (!sentence) {
            return ws_fail_memory(error);
        }
        named++;
    }
    return 0;
}

[[nodiscard]] static int read_rows(manifest_reader *reader, const ws_input *model,
                                   ws_error *error) {
    for (int column = 0; column < COLUMN_COUNT; column++) {
        WS_TRY(ws_table_column(&reader->table, COLUMN_NAMES[column], false,
                               &reader->columns[column], error));
    }
    WS_TRY(name_near_misses(reader, error));
    if (!reader->table.rows.count) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s has no rows", reader->table.name);
    }
    if (reader->table.rows.count > MAX_ROWS) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s is over the limit of %d rows",
                       reader->table.name, MAX_ROWS);
    }
    for (size_t row = 0; row < reader->table.rows.count; row++) {
        ws_input input = *model;
        input.is_from_manifest = true;
        WS_TRY(read_texts(reader, row, &input, error));
        WS_TRY(read_part(reader, row, &input, error));
        WS_TRY(read_role(reader, row, &input, error));
        WS_TRY(ws_array_push(reader->inputs, input, error));
    }
    return 0;
}

int ws_manifest_read(const ws_input *manifest, const ws_input *model, ws_inputs *inputs,
                     ws_error *error) {
    manifest_reader reader = {.folder_length = (int)(ws_path_name(manifest->name) - manifest->name),
                              .inputs = inputs};
    int status = ws_table_read(manifest, COLUMN_NAMES[PATH], &reader.table, error);
    status = status ? status : read_rows(&reader, model, error);
    ws_table_free(&reader.table);
    return status;
}
