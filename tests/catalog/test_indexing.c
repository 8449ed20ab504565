#include "support/collection.h"
#include "support/job.h"

#define TRACKS "whosings tracks list --csv | cut -d, -f1 | tail -n +2 | sed \"s,$PWD/,,\" | xargs"

START_TEST(only_changed_files_are_heard_again) {
    test_write_collection();
    ASSERT_RUNS(
        "whosings index m >/dev/null && cp whosings.db before && whosings index ./m/" STATUSES
        " && cmp before whosings.db");
    ck_assert_str_eq(test_out,
                     "unchanged unchanged unchanged unchanged unchanged unchanged unchanged ");
    ASSERT_RUNS("mv m/Bass/B1.wav m/Bass/moved.wav && cp bass.wav m/Bass/B2.wav"
                " && whosings index m/Bass" STATUSES " && whosings find --like bass.wav" FILES);
    ck_assert_str_eq(test_out, "indexed unchanged unchanged B2.wav B3.wav moved.wav ");
    /* Hearing them would mend this. */
    test_sql("UPDATE tracks SET voice_s = 1");
    ASSERT_RUNS(TAG "tag m/Bass/B3.wav m/Bass/new.wav Al -c copy; rm m/Bass/B3.wav; mv m/Bass m/Al;"
                    "touch m/Al/B2.wav; whosings index m/Al" COLUMN("2,3"));
    ck_assert_str_eq(test_out, "unchanged,1 unchanged,1 indexed,1 ");
}
END_TEST

START_TEST(a_backup_never_displaces_its_original) {
    test_write_collection();
    ASSERT_RUNS("mv m/Bass disk; whosings index disk >log; cp -al disk backup; mv disk away;"
                "whosings index backup" STATUSES "; mkdir disk; cp -a backup again;"
                "whosings index again/B1.wav >log;" TRACKS);
    ck_assert_str_eq(test_out, "indexed indexed indexed again/B1.wav backup/B1.wav backup/B2.wav "
                               "backup/B3.wav disk/B1.wav disk/B2.wav disk/B3.wav\n");
}
END_TEST

START_TEST(pruning_names_every_missing_folder_and_drops_one_alone) {
    test_write_collection();
    ASSERT_RUNS("mkdir disk; mv m/Soprano disk; mv m/Bass \"m/B's\"; cp bass.wav m;"
                "whosings index m disk");
    ASSERT_EXITS(1, "rm -r m/B* m/tone.wav; mv disk/Soprano away; whosings index --prune");
    ASSERT_CONTAINS(test_err, "/disk/Soprano/ is missing or empty");
    ASSERT_CONTAINS(test_err, "/m/B's/ is missing or empty");
    ASSERT_CONTAINS(test_err, "pruned 1 track");
    ASSERT_EXITS(1, "rmdir disk; whosings index disk/ --prune");
    ASSERT_CONTAINS(test_err, "kept 3 tracks");
    ASSERT_RUNS("whosings index --prune 2>&1 | grep /m/B | grep -o '`.*`' | tr -d '`' | bash -e "
                "&& " TRACKS);
    ck_assert_str_eq(test_out,
                     "disk/Soprano/S1.wav disk/Soprano/S2.wav disk/Soprano/S3.wav m/bass.wav\n");
    ASSERT_EXITS(1, "whosings index --prune --force never");
    ASSERT_RUNS("whosings index --prune --force");
    ASSERT_CONTAINS(test_err, "pruned 3 tracks");
}
END_TEST

START_TEST(an_empty_mount_point_is_named_once) {
    ASSERT_RUNS("ff -f lavfi -i sine=d=1 a.wav; for i in {1..9}; do mkdir -p disk/$i;"
                " cp a.wav disk/$i; done; whosings index disk");
    ASSERT_EXITS(1, "rm -r disk/*; whosings index --prune");
    ASSERT_CONTAINS(test_err, "kept 9 tracks");
}
END_TEST

START_TEST(corrected_labels_and_tags_reach_the_index) {
    test_write_collection();
#define LABELS COLUMN("2,8") ";"
    ASSERT_RUNS(TAG
                "tag bass.wav a.flac Ann; label() { printf 'path,singer\\na.flac,%%s' $1 >l.csv;"
                " whosings index --manifest l.csv" LABELS "};"
                "label Al; label Bo; label Bo; chmod g+w a.flac; whosings index a.flac" LABELS
                "label ''; retag() { touch -r a.flac t; sed -i s/=$1/=$2/ a.flac;"
                " touch -r t a.flac; whosings index a.flac $3" LABELS "};"
                "retag Ann Amy --force; retag Amy Ada");
    ck_assert_str_eq(test_out, "indexed,Al indexed,Bo unchanged,Bo unchanged,Bo indexed,Ann "
                               "indexed,Amy indexed,Ada ");
}
END_TEST

static const char SHEET[] = "PERFORMER \"Zo\xe9\"\r\nTITLE \"Album\"\r\n"
                            "FILE \"C:\\rips\\the album.wav\" WAVE\r\n"
                            "  TRACK 01 AUDIO\r\n    TITLE \"Low\"\r\n    INDEX 01 00:00:00\r\n"
                            "  TRACK 02 AUDIO\r\n    TITLE \"Tone\"\r\n    INDEX 01 00:12:00\r\n"
                            "  TRACK 03 AUDIO\r\n    TITLE \"High\"\r\n    PERFORMER \"Sue\"\r\n"
                            "    INDEX 00 00:14:00\r\n    INDEX 01 00:15:00\r\n";

static void write_album(void) {
    test_write_collection();
    ASSERT_RUNS("mkdir a; ff -i m/Bass/B1.wav -i m/tone.wav -i m/Soprano/S1.wav -filter_complex"
                " concat=n=3:v=0:a=1 'a/the album.flac'");
    test_write_text("sheet", SHEET);
}

START_TEST(an_album_with_a_cue_sheet_is_indexed_as_its_tracks) {
    write_album();
    ASSERT_RUNS("whosings index a >log; cp sheet a/x.CUE; whosings index a" COLUMN("2,4,7-9"));
    ck_assert_str_eq(test_out, "indexed,12,1,Zoé,Low no_voice,3,2,Zoé,Tone indexed,12,3,Sue,High ");
    ASSERT_RUNS("whosings find --like m/Soprano/S2.wav --json --m3u p.m3u; cat p.m3u");
    ASSERT_CONTAINS(test_out, "\"track\":3,\"start_s\":15.0,\"end_s\":27.0");
    ASSERT_CONTAINS(test_out, "\"segments\":[{\"start_s\":15.");
    ASSERT_CONTAINS(test_out, "#EXTM3U\n#EXTINF:12,Sue - High\n#EXTVLCOPT:start-time=15\n");
    ASSERT_RUNS(
        "whosings index a/x.CUE" STATUSES "; sed -i s/Sue/Sam/ a/x.CUE; mv a b;"
        "whosings index b" COLUMN("6,8") "; whosings merge whosings.db --db b.db" COLUMN(5));
    ck_assert_str_eq(test_out, "unchanged unchanged unchanged 2,Zoé 3,Zoé 4,Sam 3 ");
    ASSERT_RUNS("rm b/x.CUE; whosings index b >log; whosings merge whosings.db --db b.db");
    ck_assert_int_eq(test_sql("SELECT count(*) FROM tracks"), 1);
}
END_TEST

START_TEST(a_sheet_may_be_inside_the_file_and_a_wrong_one_is_named) {
    write_album();
    ASSERT_RUNS("ff -i a/*.flac -metadata \"cuesheet=$(iconv -f latin1 sheet)\" in.flac;"
                "whosings index in.flac" COLUMN(9));
    ck_assert_str_eq(test_out, "Low Tone High ");
    ASSERT_RUNS("sed s/00:15:00/00:11:00/ sheet >a/x.cue; whosings index a" COLUMN(4));
    ck_assert_str_eq(test_out, "27 ");
    ASSERT_CONTAINS(test_err, "x.cue, line 14: the track does not come after");
    ASSERT_RUNS("sed s/00:15:00/09:00:00/ sheet >a/x.cue; whosings index a" COLUMN(4));
    ck_assert_str_eq(test_out, "12 15 ");
    ASSERT_CONTAINS(test_err, "ends before track 3");
    ASSERT_EXITS(1, "cp sheet m/y.cue; whosings index m/y.cue");
    ASSERT_CONTAINS(test_err, "not a cue sheet for any audio file");
}
END_TEST

START_TEST(many_files_are_summed_up) {
    test_write_collection();
    ASSERT_RUNS("whosings index m/tone.wav");
    ASSERT_CONTAINS(test_out, "m/tone.wav  no_voice");
    ASSERT_CONTAINS(test_out, "\n\n1 track: 1 with no voice\n");
    ASSERT_EXITS(1, "for i in {10..40}; do cp m/Bass/B1.wav m/$i.wav; done; echo >m/z.wav;"
                    "whosings index m");
    ck_assert_str_eq(test_out, "39 tracks:\n  37 indexed\n  1 unchanged\n  1 failed\n"
                               "--csv or --json gives every row.\n");
    ASSERT_CONTAINS(test_err, "m/z.wav");
}
END_TEST

TEST_SUITE(an_empty_mount_point_is_named_once, only_changed_files_are_heard_again,
           a_backup_never_displaces_its_original,
           pruning_names_every_missing_folder_and_drops_one_alone,
           corrected_labels_and_tags_reach_the_index,
           an_album_with_a_cue_sheet_is_indexed_as_its_tracks,
           a_sheet_may_be_inside_the_file_and_a_wrong_one_is_named, many_files_are_summed_up)
