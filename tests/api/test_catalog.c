#include "support/collection.h"

#include <whosings/catalog.h>

static whosings *open_context(void) {
    whosings *context;
    test_write_collection();
    ASSERT_OK(whosings_open(nullptr, &context, &test_error));
    return context;
}

START_TEST(singers_are_listed_and_mended) {
    whosings *context = open_context();
    const whosings_audio songs[] = {{.path = "m/Bass/B1.wav"}, {.path = "m/Soprano/S1.wav"}};
    whosings_recordings *recordings;
    whosings_singers *singers;
    ASSERT_OK(whosings_enroll(context, "Al", songs, 2, &test_error));
    ASSERT_FAILS(whosings_enroll(context, "Sue", songs + 1, 1, &test_error), "\"Al\" already has");
    ASSERT_OK(whosings_list_recordings(context, "al", &recordings, &test_error));
    ck_assert_uint_eq(recordings->count, 2);
    ASSERT_OK(
        whosings_move_recordings(context, "Al", "S", &recordings->items[1]->id, 1, &test_error));
    ASSERT_OK(whosings_rename_singer(context, "S", "Sue", &test_error));
    whosings_identity *identity;
    ASSERT_OK(whosings_identify(context, songs + 1, &identity, &test_error));
    ck_assert_str_eq(identity->singer, "Sue");
    ASSERT_FAILS(whosings_remove_recordings(context, "Al", nullptr, 0, &test_error), "no record");
    ASSERT_OK(whosings_remove_recordings(context, "Al", &songs[0].path, 1, &test_error));
    ASSERT_OK(whosings_list_singers(context, &singers, &test_error));
    ck_assert(singers->count == 1 && singers->items[0]->recording_count == 1);
    ASSERT_OK(whosings_remove_singers(context, &singers->items[0]->name, 1, &test_error));
    whosings_identity_free(identity);
    ASSERT_FAILS(whosings_identify(context, songs, &identity, &test_error), "nobody is enrolled");
    whosings_list_free(singers);
    whosings_list_free(recordings);
    whosings_close(context);
}
END_TEST

static int stop_after_one(void *, double done, double) {
    return done >= 1;
}

START_TEST(a_collection_is_indexed_searched_and_marked) {
    whosings *context = open_context();
    const whosings_indexing indexing = {(const char *const[]){"m/Bass", "m/Soprano", "gone.wav"}, 3,
                                        .artists = (const char *const[]){"Al", nullptr, nullptr}};
    whosings_index_entries *entries;
    const whosings_request impatient = {.progress = stop_after_one};
    ck_assert_int_eq(whosings_index(context, &indexing, &impatient, nullptr, nullptr),
                     WHOSINGS_ERROR_CANCELLED);
    ASSERT_OK(whosings_index(context, &indexing, nullptr, &entries, &test_error));
    ck_assert(entries->count == 7 && entries->items[0]->status == WHOSINGS_UNCHANGED);
    ck_assert(entries->items[6]->status == WHOSINGS_NOT_INDEXED && !entries->items[6]->track);
    ASSERT_OK(whosings_mark_tracks(context, "Al", WHOSINGS_DOES_NOT_SING,
                                   &entries->items[2]->track->id, 1, nullptr, &test_error));
    whosings_matches *by_name;
    whosings_matches *by_voice;
    whosings_matches *wrong;
    whosings_tracks *tracks;
    ASSERT_OK(whosings_find(context, "al", nullptr, &by_name, &test_error));
    ck_assert(by_name->count == 2 && by_name->items[0]->segments[0]->end_s > 0);
    ASSERT_OK(whosings_find_like(context, &(whosings_audio){.path = "bass.wav"},
                                 &(whosings_request){.top = 4}, &by_voice, &test_error));
    ck_assert(by_voice->items[2]->is_match && !by_voice->items[3]->is_match);
    ASSERT_OK(whosings_find_mistagged(context, nullptr, &wrong, &test_error));
    ck_assert(wrong->count == 1 && wrong->items[0]->mark == WHOSINGS_DOES_NOT_SING);
    ASSERT_OK(whosings_list_tracks(context, indexing.paths, 1, nullptr, &tracks, &test_error));
    whosings_close(context);
    ck_assert(tracks->count == 3 && tracks->items[2]->singer_count == 0);
    ck_assert_str_eq(tracks->items[0]->singers[0], "Al");
    void *const lists[] = {entries, by_name, by_voice, wrong, tracks, nullptr};
    for (size_t i = 0; i < countof(lists); i++) {
        whosings_list_free(lists[i]);
    }
}
END_TEST

START_TEST(tunes_are_listed_and_removed) {
    whosings *context = open_context();
    whosings_tunes *tunes;
    ASSERT_RUNS("whosings tunes add --name Air bass.wav");
    ASSERT_OK(whosings_list_tunes(context, &tunes, &test_error));
    ck_assert(tunes->count == 1 && tunes->items[0]->note_count > 10);
    ASSERT_OK(whosings_remove_tunes(context, &tunes->items[0]->name, 1, &test_error));
    ASSERT_FAILS(whosings_remove_tunes(context, &tunes->items[0]->name, 1, &test_error), "Air");
    whosings_list_free(tunes);
    whosings_close(context);
}
END_TEST

TEST_SUITE(singers_are_listed_and_mended, a_collection_is_indexed_searched_and_marked,
           tunes_are_listed_and_removed)
