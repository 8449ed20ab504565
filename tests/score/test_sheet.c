/* Charts and tables as scores. */
#include "base/scope.h"
#include "score/sheet.h"
#include "support/test.h"

#include <libavutil/avstring.h>

/* The line as "midi onset-offset lyric; ...", or else the failure. */
static const char *read_text(const char *text, const char *track) {
    static char line[512];
    const ws_input input = {WS_INPUT_BYTES, "upload", .bytes = text, .size = strlen(text)};
    WS_SCOPED(ws_sheet_free) ws_sheet sheet = {};
    if (ws_sheet_read_written(nullptr, &input, track, &sheet, &test_error)) {
        return test_error.message;
    }
    line[0] = '\0';
    const ws_notes *notes = &sheet.lines.items->notes;
    for (const ws_note *note = notes->items; note < notes->items + notes->count; note++) {
        av_strlcatf(line, sizeof line, "%g %g-%g %s%s; ", note->midi, note->onset_s, note->offset_s,
                    note->lyric, note->joins_next ? "-" : "");
    }
    return line;
}

START_TEST(a_chart_has_its_times_and_words) {
    ck_assert_str_eq(read_text("#TITLE:x\r\n#BPM:37,5\r\n#GAP:1000\r\n: 0 1 0 Caf\r\n"
                               "* 1 2 2 \xe9\r\n: 3 1 4 ~\r\nF 5 1 0  hey\r\n: 6 1 -1  noir\r\n"
                               "- 8\r\n: 10 1 0 End\r\nE\r\nanything",
                               nullptr),
                     "60 1-1.4 Caf-; 62 1.4-2.2 é; 64 2.2-2.6 ; 59 3.4-3.8 noir; 60 5-5.4 End; ");
}

START_TEST(a_chart_may_be_relative_a_duet_or_in_any_octave) {
    ck_assert_str_eq(read_text("#BPM:15\n#RELATIVE:yes\n: 0 1 60 a\n- 2 4\n: 0 1 62 b", nullptr),
                     "60 0-1 a; 62 4-5 b; ");
    const char *duet = "#BPM:15\n#P2:Bo\nP1\n: 0 1 0 a\nP2\n: 1 1 5 b\nE";
    ck_assert_str_eq(read_text(duet, "bo"), "65 1-2 b; ");
    ASSERT_CONTAINS(read_text("#TITLE:x\n: 0 1 0 a", nullptr), "line 2: a note comes before #BPM");
    ASSERT_CONTAINS(read_text("#BPM:15\n: 0 1", nullptr), "line 2: a note needs");
}

START_TEST(a_typed_table_is_kept_and_a_sung_one_is_brought_into_tune) {
    ck_assert_str_eq(
        read_text("Onset_s;offset_s;midi;lyric\n0;0,5;60;Hel-\n0,5;1;62,5;lo\n", nullptr),
        "60 0-0.5 Hel-; 62.5 0.5-1 lo; ");
    ck_assert_str_eq(read_text("onset_s,offset_s,midi\n0,1,60.41\n1,2,62.52\n2,3,64.38\n", nullptr),
                     "60 0-1 ; 62 1-2 ; 64 2-3 ; ");
    ASSERT_CONTAINS(read_text("onset_s,offset_s\n0,1\n", nullptr), "midi");
}

TEST_SUITE(a_chart_has_its_times_and_words, a_chart_may_be_relative_a_duet_or_in_any_octave,
           a_typed_table_is_kept_and_a_sung_one_is_brought_into_tune)
