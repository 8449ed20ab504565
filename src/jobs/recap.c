#include "jobs/recap.h"

static const char *words_for(const char *status) {
    return strcmp(status, "no_voice") == 0 ? "with no voice"
           : strcmp(status, "error") == 0  ? "failed"
                                           : status;
}

int ws_recap_add(ws_recap *recap, ws_record *record, ws_error *error) {
    const ws_object top = ws_record_top(record);
    const char *status = ws_get_text(top, "status");
    const char *singer = ws_get_text(top, "singer");
    const char *reason = ws_get_text(top, "reason");
    const bool has_reason = *reason && strcmp(status, "no_voice") != 0;
    /* What follows a semicolon is advice for that one file. */
    WS_FREED char *outcome = ws_text_format("%s%s%.*s", words_for(status), has_reason ? ": " : "",
                                            has_reason ? (int)strcspn(reason, ";") : 0, reason);
    size_t number = 0;
    WS_TRY(outcome ? ws_labels_add(&recap->outcomes, outcome, &number, error)
                   : ws_fail_memory(error));
    WS_TRY(number == recap->counts.count ? ws_array_push(&recap->counts, 0, error) : 0);
    recap->counts.items[number]++;
    recap->record_count++;
    const bool is_enrolled = strcmp(status, "enrolled") == 0 || strcmp(status, "unchanged") == 0;
    return *singer && is_enrolled ? ws_labels_add(&recap->singers, singer, &number, error) : 0;
}

static void write_count(ws_sink *sink, size_t count, const char *words, const char *ending) {
    ws_sink_text(sink, ws_format_number((double)count, 0).text);
    ws_sink_text(sink, " ");
    ws_sink_text(sink, words);
    ws_sink_text(sink, ending);
}

int ws_recap_write(const ws_recap *recap, const char *noun, bool has_rows, ws_sink *sink,
                   ws_error *error) {
    const size_t singer_count = recap->singers.names.count;
    if (!recap->record_count) {
        return 0;
    }
    ws_sink_text(sink, has_rows ? "\n" : "");
    write_count(sink, recap->record_count, noun, ws_plural(recap->record_count));
    if (singer_count) {
        ws_sink_text(sink, ", ");
        write_count(sink, singer_count, "singer", ws_plural(singer_count));
    }
    const bool is_one_line = recap->counts.count == 1;
    ws_sink_text(sink, is_one_line ? ": " : ":\n");
    for (size_t i = 0; i < recap->counts.count; i++) {
        WS_FREED char *outcome = ws_text_printable(recap->outcomes.names.items[i]);
        if (!outcome) {
            return ws_fail_memory(error);
        }
        ws_sink_text(sink, is_one_line ? "" : "  ");
        write_count(sink, recap->counts.items[i], outcome, "\n");
    }
    if (!has_rows && recap->warning_count > WS_SCREENFUL) {
        write_count(sink, recap->warning_count - WS_SCREENFUL, "more warnings were left out.",
                    "\n");
    }
    ws_sink_text(sink, has_rows ? "" : "--csv or --json gives every row.\n");
    return ws_sink_flush(sink, error);
}

void ws_recap_free(ws_recap *recap) {
    ws_labels_free(&recap->outcomes);
    ws_labels_free(&recap->singers);
    ws_array_free(&recap->counts);
}
