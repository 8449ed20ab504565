#include "demo/synthesiser.h"
#include "support/shell.h"
#include "support/tunes.h"

#include <stdcountof.h>
#include <stdio.h>

#define METHODS "ldf qdf gmm-a gmm-kl-a gmm-s gmm-kl-s-1nn gmm-kl-s-3nn g-kl-a g-mah svm"

/* Three songs by each of two singers, and a band of noise. */
static void write_corpus(void) {
    test_write_singers(2);
    ASSERT_RUNS("mkdir bands && ff -f lavfi -i anoisesrc=d=2:r=16000:seed=1 bands/noise.wav\n"
                "echo path,singer >rows.csv\n"
                "for s in Alto Bass; do\n"
                "  printf \"%%s,$s\\n\" singers/$s/* new/$s.wav >>rows.csv\n"
                "done");
}

START_TEST(every_method_identifies_from_one_database) {
    write_corpus();
    ASSERT_RUNS("whosings enroll --manifest rows.csv --db x.db" GMM_A);
    ASSERT_RUNS("for m in " METHODS "; do whosings identify new --db x.db --method $m "
                "--separation sinusoidal --top 1 --csv | grep -Ec '/(Alto|Bass).wav.*,\\1,'; "
                "done | tr -d '\\n'");
    ck_assert_str_eq(test_out, "2222222222");
}
END_TEST

START_TEST(one_command_writes_the_tables_and_figures) {
    write_corpus();
    ASSERT_RUNS("whosings evaluate singers rows.csv --method gmm-a,svm --separation "
                "none,sinusoidal --sar 0,30,solo --bands bands -o out --csv >all.csv || exit\n"
                "cd out; cat table_sinusoidal_by_song.csv singers_svm_none_30dB.csv\n"
                "head -1 features_svm_none_solo.csv; grep -l '</svg>' *.svg | wc -l");
    ASSERT_CONTAINS(test_out, "method,0,30,solo\ngmm-a,");
    ASSERT_CONTAINS(test_out, ",100.0,100.0\nsvm,");
    ASSERT_CONTAINS(test_out, "method,2\nsvm,100.0\nfeatures,5,10,15,20,25,30,35,40,47\n19\n");
    /* What shares the run, and the number of threads, change no decision or score. */
    ASSERT_RUNS(
        "whosings evaluate singers rows.csv --method gmm-a --separation sinusoidal "
        "--sar 30 --bands bands -o one -j 1 &&\n"
        "diff <(tail -n +2 one/decisions.csv) <(grep gmm-a,sinusoidal,30 out/decisions.csv)");
}
END_TEST

START_TEST(a_method_that_cannot_be_fitted_leaves_a_sentence_and_an_empty_cell) {
    write_corpus();
    ASSERT_EXITS(1, "grep -v Bass rows.csv >one.csv\n"
                    "whosings evaluate singers one.csv --method svm,ldf --separation none -o out");
    ASSERT_CONTAINS(test_err, "svm: an SVM needs two singers");
    ASSERT_RUNS("cat out/table_none_by_clip.csv");
    ck_assert_str_eq(test_out, "method,solo\nsvm,\nldf,100.0\n");
}
END_TEST

/* Writes <name>.wav and <name>.mid, whose notes lie `shift` semitones under the sung ones. */
static void write_take(const char *name, uint64_t seed, float shift) {
    ws_notes tune = test_tune(seed, 16);
    ws_notes sung = test_rendering(&tune, 0, tune.count, 0, 1);
    synth_note notes[16];
    for (size_t i = 0; i < countof(notes); i++) {
        notes[i] = (synth_note){sung.items[i].onset_s, sung.items[i].offset_s, sung.items[i].midi,
                                (int)(i % 5)};
        tune.items[i].midi -= shift;
    }
    ws_floats samples = {};
    ASSERT_OK(synth_sing_notes(&SYNTH_VOICES[0], notes, countof(notes), notes[15].offset_s + 0.5,
                               16000, &samples, &test_error));
    test_write_file("take.raw", samples.items, samples.count * sizeof(float));
    test_write_midi("take.mid", &tune);
    ASSERT_RUNS("ff -f f32le -ar 16000 -i take.raw %s.wav && mv take.mid %s.mid", name, name);
    free(samples.items);
    free(tune.items);
    free(sung.items);
}

#define SVM_ERROR " --db x.db --method svm-error --separation none "

/* The two singers have the very same recordings, so only their scores tell them apart. */
START_TEST(svm_error_tells_singers_apart_by_how_they_miss_the_score) {
    write_take("true1", 1, 0);
    write_take("true2", 2, 0);
    write_take("true3", 3, 0);
    write_take("sharp1", 1, 5);
    write_take("sharp2", 2, 5);
    write_take("sharp3", 3, 5);
    ASSERT_RUNS("whosings enroll --singer Plain true1.wav --db y.db" GMM_A);
    ASSERT_EXITS(1, "whosings identify true3.wav --method svm-error --db y.db");
    ASSERT_CONTAINS(test_err, "no enrolled recording follows a known tune");
    ASSERT_RUNS("set -e; for s in true sharp; do for i in 1 2; do whosings enroll --singer $s "
                "$s$i.wav --score $s$i.mid --db x.db" GMM_A "; done; done");
    ASSERT_EXITS(1, "whosings identify true3.wav" SVM_ERROR);
    ASSERT_CONTAINS(test_err, "needs the tune of true3.wav");
    ASSERT_RUNS("whosings identify true3.wav --json --score true3.mid" SVM_ERROR);
    ASSERT_CONTAINS(test_out, "\"singer\":\"true\",\"singers\"");
    ASSERT_RUNS("whosings identify true3.wav --json --score sharp3.mid" SVM_ERROR);
    ASSERT_CONTAINS(test_out, "\"singer\":\"sharp\",\"singers\"");
    ASSERT_RUNS("whosings tunes add true1.mid sharp3.mid --db x.db &&\n"
                "whosings identify true3.wav true1.wav --csv --top 1" SVM_ERROR "| grep -Ec "
                "'^true3.*,sharp,|^true1.*,true,' | grep -x 2");
    ASSERT_EXITS(2, "whosings identify true3.wav --score true3.mid --db x.db");
}
END_TEST

TEST_SUITE(every_method_identifies_from_one_database, one_command_writes_the_tables_and_figures,
           a_method_that_cannot_be_fitted_leaves_a_sentence_and_an_empty_cell,
           svm_error_tells_singers_apart_by_how_they_miss_the_score)
