#include "support/shell.h"

#include "demo/synthesiser.h"
#include "store/sql.h"

#include <stdio.h>

#define STATUSES " --csv | cut -d, -f2 | tail -n +2 | tr '\\n' ' '"
#define FILES " --csv | cut -d, -f1 | tail -n +2 | sed 's,.*/,,' | sort -u | tr '\\n' ' '"

/* m/<Bass or Soprano>/<1 to 3>.wav, m/tone.wav, and bass.wav outside the collection. */
static void write_collection(void) {
    for (int i = 0; i < 6; i++) {
        const synth_voice *voice = &SYNTH_VOICES[1 + i / 3];
        char path[64];
        (void)snprintf(path, sizeof path, "m/%s/%c%d.wav", voice->name, *voice->name, i % 3 + 1);
        ASSERT_OK(synth_write_song(path, voice, (uint64_t)i + 1, 12, 16000, &test_error));
    }
    ASSERT_OK(synth_write_song("bass.wav", &SYNTH_VOICES[1], 9, 20, 16000, &test_error));
    ASSERT_RUNS("ff -f lavfi -i sine=440:d=3 m/tone.wav");
}

START_TEST(a_voice_is_found_by_file_and_by_a_name_enrolled_later) {
    write_collection();
    ASSERT_EXITS(1, "whosings find --like bass.wav");
    ASSERT_RUNS("test ! -e whosings.db && whosings index m" STATUSES);
    ck_assert_str_eq(test_out, "indexed indexed indexed indexed indexed indexed no_voice ");
    ASSERT_RUNS("whosings find --like bass.wav" FILES);
    ck_assert_str_eq(test_out, "B1.wav B2.wav B3.wav ");
    ASSERT_RUNS("whosings enroll --singer Low bass.wav >/dev/null && whosings find low" FILES);
    ck_assert_str_eq(test_out, "B1.wav B2.wav B3.wav ");
    ASSERT_RUNS("whosings find low --top 4 --json | grep -o '[a-z_]*match' | tr '\\n' ' '");
    ck_assert_str_eq(test_out, "match match match no_match ");
    ASSERT_EXITS(1, "whosings find --like m/tone.wav");
    ASSERT_EXITS(2, "whosings find low --mistagged");
}
END_TEST

START_TEST(a_playlist_has_one_line_for_any_name) {
    write_collection();
    ASSERT_RUNS("ff -i m/Bass/B1.wav -metadata title=$'a\\n/etc/x' $'m/new\\nline.flac'"
                " && whosings index m >/dev/null && whosings find --like bass.wav --m3u p.m3u"
                " >/dev/null && grep -c . p.m3u && cat p.m3u");
    ck_assert(strncmp(test_out, "9\n#EXTM3U\n", 10) == 0);
    ASSERT_CONTAINS(test_out, "#EXTINF:12,a\\x0A/etc/x\nfile:///");
    ASSERT_CONTAINS(test_out, "/m/new%0Aline.flac\n");
    ASSERT_EXITS(1, "whosings find --like bass.wav --m3u bass.wav --force");
}
END_TEST

START_TEST(only_changed_files_are_heard_again) {
    write_collection();
    ASSERT_RUNS(
        "whosings index m >/dev/null && cp whosings.db before && whosings index ./m/" STATUSES
        " && cmp before whosings.db");
    ck_assert_str_eq(test_out,
                     "unchanged unchanged unchanged unchanged unchanged unchanged unchanged ");
    ASSERT_RUNS("mv m/Bass/B1.wav m/Bass/moved.wav && cp bass.wav m/Bass/B2.wav"
                " && whosings index m/Bass" STATUSES " && whosings find --like bass.wav" FILES);
    ck_assert_str_eq(test_out, "indexed unchanged unchanged B2.wav B3.wav moved.wav ");
}
END_TEST

START_TEST(pruning_refuses_a_missing_folder) {
    write_collection();
    ASSERT_RUNS("whosings index m && rm m/Bass/B1.wav && whosings index m --prune >/dev/null");
    ASSERT_CONTAINS(test_err, "pruned 1 track");
    ASSERT_EXITS(1, "mv m/Bass away && whosings index m --prune");
    ASSERT_CONTAINS(test_err, "/m/Bass/ is missing or empty");
    ASSERT_EXITS(1, "mv m all && mkdir m && whosings index m --prune");
    ASSERT_EXITS(1, "rmdir m && whosings index m --prune");
    ASSERT_RUNS("whosings find --like bass.wav" FILES);
    ck_assert_str_eq(test_out, "B2.wav B3.wav ");
    ASSERT_RUNS("mv all m && whosings index --prune --force");
    ASSERT_CONTAINS(test_err, "pruned 2 tracks");
}
END_TEST

START_TEST(a_wrong_tag_is_found_with_the_likelier_singer) {
    write_collection();
    ASSERT_RUNS(
        "mkdir t; for f in m/*/*.wav; do n=${f##*/}; ff -i $f -metadata artist=${n::1} t/$n;"
        " done; ff -i bass.wav -metadata artist=S t/wrong.wav; whosings index t >/dev/null"
        " && whosings find --mistagged --json");
    ck_assert_ptr_eq(strchr(test_out, '\n'), strrchr(test_out, '\n'));
    ASSERT_CONTAINS(test_out, "wrong.wav\",\"status\":\"match\"");
    ASSERT_CONTAINS(test_out, "\"artist\":\"S\",\"title\":null,\"singer\":\"B\"");
}
END_TEST

START_TEST(shards_merge_once_and_stale_tracks_are_renewed) {
    write_collection();
    ASSERT_RUNS("whosings index m/Bass --db a.db && whosings index m/Soprano --db b.db"
                " && whosings enroll --singer Low bass.wav --db b.db"
                " && whosings enroll --singer LOW m/Bass/B1.wav --db a.db");
    ws_store *store = nullptr;
    ASSERT_OK(ws_store_open("b.db", nullptr, &store, &test_error));
    ASSERT_OK(ws_sql_run(store, "UPDATE tracks SET weights_id = 'old'", nullptr, &test_error));
    ws_store_close(store);
    ASSERT_RUNS("whosings merge a.db b.db --csv");
    ASSERT_CONTAINS(test_out, "a.db,ok,1,1,3,0,\nb.db,ok,0,1,3,0,\n");
    ASSERT_CONTAINS(test_err, "3 of the tracks were indexed with other weights");
    ASSERT_RUNS("cp whosings.db before && whosings merge b.db a.db whosings.db"
                " && cmp before whosings.db");
    ASSERT_RUNS("whosings find low --top 9" FILES);
    ck_assert_str_eq(test_out, "B1.wav B2.wav B3.wav ");
    ASSERT_CONTAINS(test_err, "other weights");
    ASSERT_RUNS("whosings index m/Soprano" STATUSES "&& whosings merge b.db --csv");
    ASSERT_CONTAINS(test_out, "indexed indexed indexed ");
    ASSERT_CONTAINS(test_out, "b.db,ok,0,0,0,0,");
    ASSERT_EXITS(1, "whosings merge gone.db bass.wav");
    ASSERT_CONTAINS(test_err, "bass.wav is not a whosings database");
}
END_TEST

TEST_SUITE(a_voice_is_found_by_file_and_by_a_name_enrolled_later,
           a_playlist_has_one_line_for_any_name, only_changed_files_are_heard_again,
           pruning_refuses_a_missing_folder, a_wrong_tag_is_found_with_the_likelier_singer,
           shards_merge_once_and_stale_tracks_are_renewed)
