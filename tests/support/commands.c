#include "support/commands.h"

#include "demo/synthesiser.h"
#include "support/shell.h"
#include "support/tunes.h"

#include <stdcountof.h>
#include <stdio.h>

#define OUT " force= output=out"

const test_command TEST_COMMANDS[] = {
    {"enroll" JOB_GMM_A "singer=Alto old/Alto", .writes_database = true, .starts_empty = true},
    {"enroll" JOB_GMM_A "more", "enroll" JOB_GMM_A "singer=Soprano more/Soprano",
     .writes_database = true},
    {"enroll singer=Alto score=tune.mid new.wav", .writes_database = true},
    {"singers/rename Alto Ada", .writes_database = true},
    {"singers/remove Alto", .writes_database = true},
    {"singers/remove recording=old/Alto/1.wav Alto", .writes_database = true},
    {"singers/move Alto Bass", .writes_database = true},
    {"tracks/mark Alto yes 1 2", .writes_database = true},
    {"index album/a.cue", .writes_database = true},
    {"index new.wav", .writes_database = true},
    {"tunes/add name=other tune.mid", .writes_database = true},
    {"tunes/remove tune", .writes_database = true},
    {"merge other.db", .writes_database = true},
    {.line = "singers/list json="},
    {.line = "singers/show Alto"},
    {.line = "tunes/list"},
    {.line = "identify json= manifest=list.csv"},
    {.line = "identify csv=" JOB_GMM_A "new.wav"},
    {.line = "verify singer=Alto new.wav"},
    {.line = "timeline json= new.wav"},
    {.line = "group old"},
    {.line = "find json= top=2 force= m3u=out/list.m3u Alto"},
    {.line = "find json= top=2 mistagged="},
    {.line = "tracks/list json="},
    {.line = "tracks/excerpt" OUT "/a.mp3 1"},
    {.line = "melody csv= new.wav"},
    {.line = "notes" OUT " new.wav"},
    {.line = "intonation json= score=tune.mid new.wav"},
    {.line = "score json= tune.xml"},
    {.line = "hum json= new.wav"},
    {.line = "separate" OUT " new.wav"},
    {.line = "features" OUT " new.wav"},
    {.line = "report" OUT "/new.html new.wav"},
    {.line = "evaluate/singers csv=" JOB_GMM_A "list.csv"},
};
const size_t TEST_COMMAND_COUNT = countof(TEST_COMMANDS);

static void write_song(const char *path, size_t voice, uint64_t seed) {
    ASSERT_OK(synth_write_song(path, &SYNTH_VOICES[voice], seed, 1.5, 16000, &test_error));
}

void test_prepare_commands(void) {
    const char *const paths[] = {"old/Alto/1.wav",  "old/Alto/2.wav",     "old/Bass/1.wav",
                                 "old/Bass/2.wav",  "more/Soprano/1.wav", "more/Soprano/2.wav",
                                 "more/Tenor/1.wav"};
    for (size_t i = 0; i < countof(paths); i++) {
        write_song(paths[i], i / 2, i);
    }
    write_song("new.wav", 0, 9);
    write_song("album/a.wav", 1, 8);
    test_write_text("album/a.cue", "FILE a.wav WAVE\nTRACK 1 AUDIO\nINDEX 1 0:0:0\n"
                                   "TRACK 2 AUDIO\nPERFORMER Bass\nINDEX 1 0:0:50\n");
    ws_notes tune = test_tune(1, 12);
    test_write_midi("tune.mid", &tune);
    ws_array_free(&tune);
    test_write_text("tune.xml",
                    "<score-partwise><part><measure><note><pitch><step>C</step><octave>4"
                    "</octave></pitch><duration>1</duration><lyric><text>la</text>"
                    "</lyric></note></measure></part></score-partwise>");
    test_write_text("list.csv", "path,singer,song,start_s\nold/Alto/1.wav,Alto,1,0.1\n"
                                "old/Alto/2.wav,Alto,2\nold/Bass/1.wav,Bass,1\n"
                                "old/Bass/2.wav,Bass,2\n");
    test_write_text("tags.csv", "path,singer\nold/Alto/1.wav,A\nold/Alto/2.wav,A\n"
                                "old/Bass/1.wav,B\nold/Bass/2.wav,B\n");
    ASSERT_OK(test_job("enroll db=start.db old"));
    ASSERT_OK(test_job("index db=start.db manifest=tags.csv"));
    ASSERT_OK(test_job("tunes/add db=start.db tune.mid"));
    ASSERT_OK(test_job("enroll db=other.db singer=Tenor more/Tenor"));
    ASSERT_OK(test_job("index db=other.db more/Tenor"));
}

void test_reset(const test_command *command) {
    remove("whosings.db-journal");
    test_copy_file(command->starts_empty ? "none" : "start.db", "whosings.db");
}

long test_fault_count(void) {
    const char *given = getenv("WHOSINGS_TEST_FAULTS");
    return given ? strtol(given, nullptr, 10) : 12;
}

static ws_hash state_after(const test_command *command, const char *line) {
    test_reset(command);
    ck_assert_msg(!line || !test_job(line), "%s: %s", line, test_error.message);
    return test_database_state();
}

test_states test_states_of(const test_command *command) {
    test_states states = {.before = state_after(command, nullptr)};
    states.halfway = state_after(command, command->halfway);
    states.after = state_after(command, command->line);
    ck_assert_msg((strcmp(states.before.text, states.after.text) != 0) == command->writes_database,
                  "%s", command->line);
    return states;
}

void test_assert_state(const test_states *states, int status, const char *label, long trial) {
    const ws_hash state = test_database_state();
    const bool is_earlier =
        !strcmp(state.text, states->before.text) || !strcmp(state.text, states->halfway.text);
    ck_assert_msg(!strcmp(state.text, states->after.text) || (status && is_earlier),
                  "%s, trial %ld: the database is in a state of its own", label, trial);
}
