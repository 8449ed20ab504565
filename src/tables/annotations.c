#include "tables/annotations.h"

#include "tables/table.h"

#include <libavutil/avstring.h>
#include <math.h>

[[nodiscard]] static int read_time(const ws_table *table, size_t row, int column, double *time_s,
                                   ws_error *error) {
    WS_TRY(ws_table_number(table, row, column, time_s, error));
    if (!(*time_s >= 0 && *time_s <= WS_MAX_HOURS * 3600.0)) {
        return ws_table_fail(table, row, error, "a time must be in seconds, from 0 to %d hours",
                             WS_MAX_HOURS);
    }
    return 0;
}

[[nodiscard]] static int read_pitch_rows(const ws_table *table, ws_pitch_rows *rows,
                                         ws_error *error) {
    int time_column;
    int hz_column;
    WS_TRY(ws_table_column(table, "time_s", true, &time_column, error));
    WS_TRY(ws_table_column(table, "hz", true, &hz_column, error));
    double previous_s = -1;
    for (size_t row = 0; row < table->rows.count; row++) {
        ws_pitch_row pitch = {};
        WS_TRY(read_time(table, row, time_column, &pitch.time_s, error));
        if (av_strcasecmp(ws_table_cell(table, row, hz_column), "nan") != 0) {
            WS_TRY(ws_table_number(table, row, hz_column, &pitch.hz, error));
        }
        if (pitch.time_s <= previous_s) {
            return ws_table_fail(table, row, error, "the time is not after the one before");
        }
        if (pitch.hz > 20000) {
            return ws_table_fail(table, row, error, "the pitch is above 20000 Hz");
        }
        previous_s = pitch.time_s;
        pitch.hz = pitch.hz > 0 ? pitch.hz : 0;
        WS_TRY(ws_array_push(rows, pitch, error));
    }
    return 0;
}

int ws_pitch_file_read(const ws_input *input, ws_pitch_rows *rows, ws_error *error) {
    WS_SCOPED(ws_table_free) ws_table table = {};
    WS_TRY(ws_table_read(input, "time_s", &table, error));
    return read_pitch_rows(&table, rows, error);
}

static int compare_onsets(const void *a, const void *b) {
    const ws_note_row *first = a;
    const ws_note_row *second = b;
    return first->onset_s != second->onset_s
               ? (first->onset_s > second->onset_s ? 1 : -1)
               : (first->midi > second->midi) - (first->midi < second->midi);
}

[[nodiscard]] static int read_note_rows(const ws_table *table, ws_note_rows *rows,
                                        ws_error *error) {
    int onset_column;
    int offset_column;
    int midi_column;
    int lyric_column;
    WS_TRY(ws_table_column(table, "lyric", false, &lyric_column, error));
    WS_TRY(ws_table_column(table, "onset_s", true, &onset_column, error));
    WS_TRY(ws_table_column(table, "offset_s", true, &offset_column, error));
    WS_TRY(ws_table_column(table, "midi", true, &midi_column, error));
    for (size_t row = 0; row < table->rows.count; row++) {
        ws_note_row note;
        av_strlcpy(note.lyric, ws_table_cell(table, row, lyric_column), sizeof note.lyric);
        WS_TRY(read_time(table, row, onset_column, &note.onset_s, error));
        WS_TRY(read_time(table, row, offset_column, &note.offset_s, error));
        WS_TRY(ws_table_number(table, row, midi_column, &note.midi, error));
        if (note.offset_s < note.onset_s) {
            return ws_table_fail(table, row, error, "the note ends before it starts");
        }
        if (!(note.midi >= 0 && note.midi <= 127)) {
            return ws_table_fail(table, row, error, "midi must be a note number from 0 to 127");
        }
        WS_TRY(ws_array_push(rows, note, error));
    }
    if (rows->count) {
        qsort(rows->items, rows->count, sizeof *rows->items, compare_onsets);
    }
    return 0;
}

int ws_note_file_read(const ws_input *input, ws_note_rows *rows, ws_error *error) {
    WS_SCOPED(ws_table_free) ws_table table = {};
    WS_TRY(ws_table_read(input, "onset_s", &table, error));
    return read_note_rows(&table, rows, error);
}
