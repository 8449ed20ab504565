#include "audio/tags.h"
#include "support/shell.h"
#include "support/tag_bytes.h"

#define TONE "ff -f lavfi -i sine=d=1 "
#define BARE_MP3 TONE "-id3v2_version 0 -write_xing 0 bare.mp3;"

static void assert_tag(const char *path, const char *key, const char *expected) {
    WS_SCOPED(ws_tags_free) ws_tags tags = {};
    ASSERT_OK(ws_tags_read_file(&(ws_input){.name = path}, &tags, &test_error));
    ck_assert_pstr_eq(ws_tag(&tags, key), expected);
}

START_TEST(every_artist_of_an_id3v2_tag_is_read) {
    static const struct {
        const char *bytes;
        size_t size;
        const char *artist;
    } cases[] = {{WITH_SIZE(ID3_V24), "Ann; Bo"},           {WITH_SIZE(ID3_V23_UTF16), "Ann; Bo"},
                 {WITH_SIZE(ID3_V22), "Ann; Bo"},           {WITH_SIZE(ID3_ARTISTS), "Ann; Bo"},
                 {WITH_SIZE(ID3_UNSYNCHRONISED), "Aÿ; Bo"}, {WITH_SIZE(ID3_NO_ARTIST), nullptr}};
    ASSERT_RUNS(BARE_MP3 TONE "a.wav");
    for (size_t i = 0; i < countof(cases); i++) {
        test_write_file("tag", cases[i].bytes, cases[i].size);
        ASSERT_RUNS("cat tag bare.mp3 >a.mp3;"
                    "(cat a.wav; printf 'id3 \\%03zo\\0\\0\\0'; cat tag) >b.wav",
                    cases[i].size);
        assert_tag("a.mp3", "artist", cases[i].artist);
        assert_tag("b.wav", "artist", cases[i].artist);
    }
}
END_TEST

START_TEST(tags_at_the_end_fill_gaps_in_their_own_encoding) {
    test_write_file("v2", WITH_SIZE(ID3_NO_ARTIST));
    test_write_file("ape", WITH_SIZE(APE_V2));
    ASSERT_RUNS(BARE_MP3 TONE "bare.wv; v1() { printf 'TAG%%-30s%%-95s' Song \"$1\"; };"
                              "(cat bare.mp3; v1 $'Zo\\xe9 M\\xfcll') >a.mp3;"
                              "(cat v2 bare.mp3; v1 Ann) >b.mp3; (cat bare.mp3 ape; v1 Ann) >c.mp3;"
                              "cat bare.wv ape >d.wv");
    assert_tag("a.mp3", "artist", "Zoé Müll");
    assert_tag("b.mp3", "artist", "Ann");
    assert_tag("b.mp3", "title", "Song");
    assert_tag("c.mp3", "artist", "Ann; Bo");
    assert_tag("d.wv", "artist", "Ann; Bo");
}
END_TEST

/* FFmpeg writes one value, which is as long as the two that then take its place. */
START_TEST(every_value_of_an_mp4_item_is_read) {
    ASSERT_RUNS(TONE "-metadata artist=xxxxxxxxxxxxxxxxxxxxx a.m4a");
    WS_FREED ws_bytes file = {};
    ASSERT_OK(ws_input_read_bytes(&(ws_input){.name = "a.m4a"}, 1, &file, &test_error));
    char *item = memmem(file.items, file.count, "\251ART", 4);
    ck_assert_ptr_nonnull(item);
    memcpy(item + 4, WITH_SIZE(MP4_VALUES));
    test_write_file("b.m4a", file.items, file.count);
    assert_tag("b.m4a", "artist", "Ann; Bo");
}
END_TEST

START_TEST(each_format_gives_the_same_keys) {
    static const char *const paths[] = {"a.mp3", "a.m4a", "a.flac", "a.opus", "a.wma", "a.mka"};
    for (size_t i = 0; i < countof(paths); i++) {
        ASSERT_RUNS(TONE "-metadata 'artist=Zoé ;Zoé' -metadata album_artist=Hits"
                         " -metadata compilation=1 %s",
                    paths[i]);
        assert_tag(paths[i], "ARTIST", "Zoé");
        assert_tag(paths[i], "albumartist", "Hits");
        assert_tag(paths[i], "Album Artist", "Hits");
        assert_tag(paths[i], "compilation", "1");
    }
    ASSERT_RUNS(TONE "-metadata $'artist=Zo\\xe9' a.wav;" TONE
                     "-metadata artist=Ann -metadata 'WM/ARTISTS=Ann;Bo' b.wma");
    assert_tag("a.wav", "artist", "Zoé");
    assert_tag("b.wma", "artist", "Ann; Bo");
}
END_TEST

TEST_SUITE(every_artist_of_an_id3v2_tag_is_read, tags_at_the_end_fill_gaps_in_their_own_encoding,
           every_value_of_an_mp4_item_is_read, each_format_gives_the_same_keys)
