#include "support/test.h"
#include "tables/annotations.h"
#include "tables/manifest.h"

#include <stdcountof.h>

static ws_input text_input(const char *text) {
    return (ws_input){WS_INPUT_BYTES, "set/list.csv", .bytes = text, .size = strlen(text)};
}

START_TEST(a_manifest_reads_alike_however_it_was_saved) {
    const char *const forms[] = {
        "path,singer,start_s,channel\na/b.wav,\"Ada, Jr\",1.5,right\n",
        "\xEF\xBB\xBFPath;SINGER;Start_S;channel;x\r\n\r\na\\b.wav ; Ada, Jr ;1,5;2\r\n;;\r\n",
        "My singers, 2026\n\nsinger\tpath\tchannel\tstart_s\nAda, Jr\ta/b.wav\tRight\t1,5",
        "Path,Singer,Start (s),Channel\na/b.wav,\"Ada, Jr\",1.5,2\n",
        "path,singer,start,channel\na/b.wav,\"Ada, Jr\",1.5,2\n",
        "path,singer,Start time [sec],channel\na/b.wav,\"Ada, Jr\",1.5,2\n",
        "sep=,\rpath,singer,start_s,channel,\r\"a/b.wav\",\"Ada, Jr\",\"1,5\",2,,\r",
    };
    for (size_t i = 0; i < countof(forms); i++) {
        const ws_input manifest = text_input(forms[i]);
        ws_inputs inputs = {};
        ASSERT_OK(ws_manifest_read(&manifest, &(ws_input){}, &inputs, &test_error));
        ck_assert_uint_eq(inputs.count, 1);
        ck_assert_str_eq(inputs.items[0].name, "set/a/b.wav");
        ck_assert_str_eq(inputs.items[0].singer, "Ada, Jr");
        ck_assert(inputs.items[0].part.start_s == 1.5 && inputs.items[0].part.channel == 2);
        ws_inputs_free(&inputs);
    }
}
END_TEST

START_TEST(a_fault_is_named_with_its_line) {
    const char *const cases[][2] = {
        {"file,singer\na,b\n", "no header with the column \"path\""},
        {"path,start_s\r\n\r\na,1\r\nb,1,5\r\n", "line 4: there are 3 cells"},
        {"path,song\na,\"two\nlines\"\n,x\n", "line 4: the path is empty"},
        {"path,song\na,b\nc,\"open\nd,e\n", "line 3: a quote is never closed"},
        {"path,end_s\na,1:30\n", "line 2: end_s is \"1:30\""},
        {"path,start_s,end_s\na,5,2\n", "line 2: start_s must"},
        {"path,role\na,train\n", "line 2: role is \"train\""},
        {"path,singer,Singer\na,b,c\n", "line 1: two columns"},
        {"path,end_s\na,900\nb,\"1,200\"\n",
         "line 3: end_s is \"1,200\", which can be read in two"},
        {"path;end_s\na;1.200\n", "line 2: end_s is \"1.200\", which can be read in two"},
        {"path,singer\na,Ren\xE9\n", "line 2: the singer is not UTF-8"},
        {"path\n", "has no rows"},
    };
    for (size_t i = 0; i < countof(cases); i++) {
        const ws_input manifest = text_input(cases[i][0]);
        ws_inputs inputs = {};
        ASSERT_FAILS(ws_manifest_read(&manifest, &(ws_input){}, &inputs, &test_error), cases[i][1]);
        ws_inputs_free(&inputs);
    }
}
END_TEST

START_TEST(a_column_that_is_nearly_ours_is_named) {
    const char *const cases[][2] = {
        {"path,start_ms\na,1\n", "\"start_ms\" is not used (is it meant to be start_s?)"},
        {"path,strat,chanel\na,1,1\n", "start_s?); the column \"chanel\" is not used"},
        {"path,Stop\na,1\n", "end_s?"},
        {"path,singer,singer_id,credit\na,b,c,d\n", nullptr},
    };
    for (size_t i = 0; i < countof(cases); i++) {
        const ws_input manifest = text_input(cases[i][0]);
        ws_inputs inputs = {};
        ASSERT_OK(ws_manifest_read(&manifest, &(ws_input){}, &inputs, &test_error));
        ck_assert_int_eq(!inputs.warning, !cases[i][1]);
        if (cases[i][1]) {
            ASSERT_CONTAINS(inputs.warning, cases[i][1]);
        }
        ws_inputs_free(&inputs);
    }
}
END_TEST

START_TEST(only_a_path_below_the_manifest_is_mirrored) {
    const ws_input manifest = text_input("path\na\\b.wav\n..\\c.wav\n/d.wav\n\\e.wav\n");
    ws_inputs inputs = {};
    ASSERT_OK(ws_manifest_read(&manifest, &(ws_input){}, &inputs, &test_error));
    ck_assert_uint_eq(inputs.count, 4);
    for (size_t i = 0; i < inputs.count; i++) {
        ck_assert_pstr_eq(inputs.items[i].relative_path, i ? nullptr : "a/b.wav");
    }
    ws_inputs_free(&inputs);
}
END_TEST

START_TEST(pitch_and_note_files_are_read) {
    ws_pitch_rows pitch = {};
    ws_input input = text_input("Time_s;Hz\n0,02;220,5\n0,04;\n0,06;NaN\n");
    ASSERT_OK(ws_pitch_file_read(&input, &pitch, &test_error));
    ck_assert(pitch.count == 3 && pitch.items[0].hz == 220.5 && pitch.items[2].time_s == 0.06);
    ck_assert(pitch.items[1].hz == 0 && pitch.items[2].hz == 0);
    input = text_input("time_s;hz\n0.08;220.125\n");
    ASSERT_OK(ws_pitch_file_read(&input, &pitch, &test_error));
    ck_assert(pitch.items[3].hz == 220.125);
    input = text_input("time_s,hz\n2,100\n1,100\n");
    ASSERT_FAILS(ws_pitch_file_read(&input, &pitch, &test_error), "line 3");
    free(pitch.items);

    ws_note_rows notes = {};
    input = text_input("midi,onset_s,offset_s\n62,1,2\n60.5,0,1\n");
    ASSERT_OK(ws_note_file_read(&input, &notes, &test_error));
    ck_assert(notes.count == 2 && notes.items[0].midi == 60.5 && notes.items[1].offset_s == 2);
    free(notes.items);
}
END_TEST

TEST_SUITE(a_manifest_reads_alike_however_it_was_saved, a_fault_is_named_with_its_line,
           a_column_that_is_nearly_ours_is_named, only_a_path_below_the_manifest_is_mirrored,
           pitch_and_note_files_are_read)
