/* What the page shows is tested in a browser, by tests/web/test_pages.py. */
#include "support/shell.h"
#include "support/tunes.h"

#define STEM(id) "sed -n 's/.*id=\"" id "\">\\([^<]*\\)<.*/\\1/p' out.html | base64 -d"

START_TEST(holds_playable_stems_for_any_rate_and_channels) {
    test_write_singers(1);
    ASSERT_RUNS("ff -i new/Alto.wav -t 2 -ar 96000 -ac 6 wide.wav\n"
                "whosings report wide.wav -o out.html --json");
    ASSERT_CONTAINS(test_out, "\"output\":\"out.html\"");
    ASSERT_RUNS(STEM("voice") " | ffprobe -v error -show_streams -");
    ASSERT_CONTAINS(test_out, "sample_rate=48000\nchannels=1");
    ASSERT_RUNS("test ! -e whosings.db");
}
END_TEST

START_TEST(a_pipe_gives_the_same_page_as_a_file) {
    test_write_singers(1);
    ws_notes other = test_tune(1, 40);
    test_write_midi("other.mid", &other);
    free(other.items);
    ASSERT_RUNS("set -e; whosings enroll singers; cp new/Alto.wav ./-\n"
                "whosings report ./- --score other.mid -o out.html\n"
                "cat new/Alto.wav | whosings report - --score other.mid -o - -j1 | cmp - out.html\n"
                "grep -F '\"singer\":\"Alto\"' out.html");
}
END_TEST

START_TEST(the_page_has_the_commands_own_answers) {
    test_write_singers(1);
    ASSERT_RUNS("set -e; whosings enroll singers; ff -i new/Alto.wav -ar 44100 -ac 2 song.wav\n"
                "whosings report song.wav --start 1 -o out.html\n"
                "for command in identify timeline intonation; do\n"
                "    list=$(whosings $command song.wav --start 1 --json | grep -o '\\[{[^]]*]')\n"
                "    grep -qF \"$list\" out.html\n"
                "done");
}
END_TEST

START_TEST(a_failure_leaves_no_page) {
    test_write_singers(1);
    test_write_text("bad", "neither sound nor notes");
    ASSERT_EXITS(1, "whosings report bad -o out.html");
    ASSERT_EXITS(1, "whosings report new/Alto.wav --score bad -o out.html");
    ASSERT_EXITS(1, "whosings report new/Alto.wav --db bad -o out.html");
    ASSERT_EXITS(2, "whosings report singers -o out.html");
    ASSERT_CONTAINS(test_err, "one recording, not 2");
    ASSERT_RUNS("! ls -A | grep out.html");
    ASSERT_EXITS(1, "whosings report new/Alto.wav -o bad");
    ASSERT_CONTAINS(test_err, "--force");
}
END_TEST

TEST_SUITE(holds_playable_stems_for_any_rate_and_channels, a_pipe_gives_the_same_page_as_a_file,
           the_page_has_the_commands_own_answers, a_failure_leaves_no_page)
