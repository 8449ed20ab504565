/* One clip, however it was saved, gives the program's same singer, length and pitch. */
#include "audio/input.h"
#include "demo/synthesiser.h"
#include "support/forms.h"
#include "support/shell.h"

#include <jansson.h>
#include <math.h>
#include <stdcountof.h>
#include <stdio.h>

constexpr int CLIP_S = 4;
constexpr int HOP = 320;

/* So short a clip, of a voice that no person has, lies near the default threshold. */
#define EVEN_ODDS " --threshold 0.5 "

static void enroll_and_make_clip(void) {
    test_write_singers(4);
    ASSERT_RUNS("whosings enroll -q singers; ff -i new/Alto.wav -t %d clip.wav", CLIP_S);
}

/* A list of the lines that the last command printed. */
static json_t *answers(void) {
    json_t *list = json_array();
    char *rest;
    for (char *line = strtok_r(test_out, "\n", &rest); line;
         line = strtok_r(nullptr, "\n", &rest)) {
        ck_assert_int_eq(json_array_append_new(list, json_loads(line, 0, nullptr)), 0);
    }
    return list;
}

static void assert_is_alto(const json_t *answer, double copies, const test_form *form) {
    const char *status;
    const char *best;
    double duration_s;
    ck_assert_msg(!json_unpack((json_t *)answer, "{s:s, s:F, s:[{s:s}]}", "status", &status,
                               "duration_s", &duration_s, "candidates", "singer", &best),
                  "%s has no candidate", form->recipe);
    ck_assert_msg(strcmp(best, "Alto") == 0 && strcmp(status, "identified") == 0,
                  "%s is %s, with %s first", form->recipe, status, best);
    ck_assert_msg(fabs(duration_s - copies * CLIP_S) < (form->slack + 20.0) / WS_SAMPLE_RATE,
                  "%s lasts %f s", form->recipe, duration_s);
}

/* Nine in ten surely sung frames are within half a semitone, at some delay in the range. */
static void assert_has_pitch(const json_t *clean, const json_t *answer, size_t first_delay,
                             const test_form *form) {
    const json_t *expected = json_object_get(clean, "hz");
    const json_t *confidences = json_object_get(clean, "confidence");
    const json_t *found = json_object_get(answer, "hz");
    double best = 0;
    for (size_t delay = first_delay; delay <= first_delay + (form->slack + HOP / 2) / HOP;
         delay++) {
        double sung = 0;
        double alike = 0;
        for (size_t i = 0; i < json_array_size(expected); i++) {
            const double hz = json_number_value(json_array_get(expected, i));
            const double other_hz = json_number_value(json_array_get(found, i + delay));
            const bool is_sure = json_number_value(json_array_get(confidences, i)) > 0.9;
            sung += is_sure;
            alike += is_sure && fabs(1200 * log2(other_hz / hz)) < 50;
        }
        best = fmax(best, alike / sung);
    }
    ck_assert_msg(best > 0.9, "%s has the pitch in %.2f of the frames", form->recipe, best);
}

START_TEST(every_form_gives_the_same_answers) {
    enroll_and_make_clip();
    ASSERT_RUNS("mkdir forms");
    for (size_t i = 0; i < TEST_FORM_COUNT; i++) {
        char path[32];
        snprintf(path, sizeof path, "forms/%02zu%s", i, i % 2 ? ".MP3" : "");
        test_save_form(&TEST_FORMS[i], path);
    }
    ASSERT_RUNS("whosings identify" EVEN_ODDS "--json forms");
    ck_assert_str_eq(test_err, "");
    json_t *singers = answers();
    ASSERT_RUNS("whosings melody --json forms clip.wav");
    json_t *melodies = answers();
    ck_assert_uint_eq(json_array_size(singers), TEST_FORM_COUNT);
    for (size_t i = 0; i < TEST_FORM_COUNT; i++) {
        assert_is_alto(json_array_get(singers, i), 1, &TEST_FORMS[i]);
        assert_has_pitch(json_array_get(melodies, TEST_FORM_COUNT), json_array_get(melodies, i), 0,
                         &TEST_FORMS[i]);
    }
    json_decref(singers);
    json_decref(melodies);
}
END_TEST

START_TEST(joined_and_flawed_files_give_them_too) {
    static const struct {
        test_form form;
        size_t copies;
        const char *warning;
    } cases[] = {
        {{"save -ar 48000 -ac 2 -f mp3; { id3v1; id3v2; } >>$out\n"
          "ff -i clip.wav -ar 32000 -f mp3 - >>$out",
          .slack = 3000},
         2,
         ""},
        {{"save -ac 2 -c:a libopus -f ogg; ff -i clip.wav -c:a libopus -f ogg - >>$out",
          .slack = 1000},
         2,
         ""},
        {{.recipe =
              "save -c:a pcm_f32le -f wav; poke 100000 '\\xff\\xff\\xff\\xff\\xff\\xff\\xff'"},
         1,
         "not numbers"},
        {{.recipe = "save -f wav; poke 6 '\\xff'; poke 42 '\\xff'"}, 1, "cut short"},
    };
    enroll_and_make_clip();
    for (size_t i = 0; i < countof(cases); i++) {
        test_save_form(&cases[i].form, "./-take");
        ASSERT_RUNS("cat ./-take | whosings identify" EVEN_ODDS "--json -; "
                    "whosings melody --json -- -take clip.wav");
        ck_assert_msg(*cases[i].warning ? strstr(test_err, cases[i].warning) != nullptr
                                        : !*test_err,
                      "%s: %s", cases[i].form.recipe, test_err);
        json_t *lines = answers();
        assert_is_alto(json_array_get(lines, 0), (double)cases[i].copies, &cases[i].form);
        assert_has_pitch(json_array_get(lines, 2), json_array_get(lines, 1),
                         (cases[i].copies - 1) * CLIP_S * WS_SAMPLE_RATE / HOP, &cases[i].form);
        json_decref(lines);
    }
}
END_TEST

START_TEST(other_sounds_never_get_a_name) {
    enroll_and_make_clip();
    ws_floats band = {};
    ASSERT_OK(ws_array_append(&band, nullptr, 2 * CLIP_S * WS_SAMPLE_RATE, &test_error));
    ASSERT_OK(synth_add_band(1, 0, WS_SAMPLE_RATE, &band, &test_error));
    ASSERT_OK(synth_write_wav("other/band.wav", &band, WS_SAMPLE_RATE, &test_error));
    ws_array_free(&band);
    ASSERT_RUNS("for source in anullsrc anoisesrc=seed=1 sine=220 'aevalsrc=not(n-8000)'; do\n"
                "  ff -f lavfi -i $source -t %d other/$source.wav; done\n"
                "whosings identify --csv other | cut -d, -f2 | xargs",
                CLIP_S);
    ck_assert_str_eq(test_out, "status no_voice no_voice no_voice no_voice no_voice\n");
}
END_TEST

TEST_SUITE(every_form_gives_the_same_answers, joined_and_flawed_files_give_them_too,
           other_sounds_never_get_a_name)
