/* What every reader of scores promises. */
#ifndef TESTS_FUZZ_SCORES_H
#define TESTS_FUZZ_SCORES_H

#include "base/scope.h"
#include "base/text.h"
#include "fuzz/target.h"
#include "hum/line.h"
#include "notes/midi_write.h"
#include "notes/spelling.h"
#include "score/midi_read.h"
#include "score/tracks.h"

#include <math.h>

#define FUZZ_PUT(bytes, text) fuzz_put((bytes), (text), sizeof(text) - 1)

static inline void fuzz_check_line(const ws_notes *notes) {
    REQUIRE(notes->count > 0);
    for (size_t i = 0; i < notes->count; i++) {
        const ws_note *note = &notes->items[i];
        REQUIRE(note->onset_s >= (i ? note[-1].offset_s : 0) && note->offset_s > note->onset_s);
        REQUIRE(note->midi > 0 && note->midi <= 127 && note->bar >= 0 && note->beat >= 0);
        REQUIRE(ws_text_is_valid(note->lyric) && *ws_written_name(note).text);
    }
    WS_SCOPED(ws_line_free) ws_line line = {};
    REQUIRE(!ws_line_from_notes(notes, &line, nullptr) && isfinite(ws_line_length_s(&line)));

    WS_FREED ws_bytes file = {};
    WS_SCOPED(ws_arrangement_free) ws_arrangement again = {};
    REQUIRE(!ws_midi_encode(notes, &file, nullptr));
    REQUIRE(!ws_midi_parse(file.items, file.count, "again.mid", &again, nullptr));
    REQUIRE(again.parts.count == 1 && again.parts.items->notes.count == notes->count);
}

typedef int fuzz_score_parser(const uint8_t *, size_t, const char *, ws_arrangement *, ws_error *);

/* The bytes give an error that names them, or lines of ordered notes that survive writing. */
static inline bool fuzz_check_score(fuzz_score_parser *parse, const uint8_t *bytes, size_t size) {
    ws_error error;
    WS_SCOPED(ws_arrangement_free) ws_arrangement arrangement = {};
    WS_SCOPED(ws_score_lines_free) ws_score_lines lines = {};
    if (parse(bytes, size, "the score", &arrangement, &error) ||
        ws_arrangement_lines(&arrangement, "the score", nullptr, &lines, &error)) {
        REQUIRE(error.code == WHOSINGS_ERROR_INPUT && strstr(error.message, "the score"));
        return false;
    }
    for (size_t i = 0; i < lines.count; i++) {
        fuzz_check_line(&lines.items[i].notes);
    }
    return true;
}

#endif
