/* Voices here are made-up directions with noise on them, so every answer is known. */
#include "support/scorer.h"
#include "support/test.h"

#include "base/random.h"
#include "singer/act.h"
#include "singer/linkage.h"
#include "singer/naming.h"
#include "singer/people.h"
#include "singer/tag_check.h"
#include "singer/track.h"

#include <math.h>
#include <stdcountof.h>

constexpr int CELL_COUNT = 120;
constexpr int TURN_CELLS = 20;

static const float CALIBRATION[WS_DOUBT + 1] = {16, [WS_CONDITION_COUNT] = -9};

static ws_scorer scorer(void) {
    return plain_scorer(CALIBRATION);
}

static ws_embedding voice(uint64_t person, double noise, ws_random *random, float voice_s) {
    ws_random own = {1000 + person};
    ws_embedding found = {.voice_s = voice_s};
    for (size_t i = 0; i < WS_EMBEDDING_SIZE; i++) {
        found.values[i] = (float)(ws_random_normal(&own) + noise * ws_random_normal(random));
    }
    return ws_embedding_unit(&found);
}

static ws_profile profile(uint64_t person, double noise, ws_random *random, float voice_s) {
    const ws_scorer own = scorer();
    const ws_embedding found = voice(person, noise, random, voice_s);
    return ws_profile_of(&own, &found);
}

/* Six turns of ten seconds, by these people. */
static void take_turns(const uint64_t *people, ws_voice_cell *cells) {
    ws_random random = {1};
    for (uint32_t i = 0; i < CELL_COUNT; i++) {
        cells[i] =
            (ws_voice_cell){voice(people[i / TURN_CELLS], 1, &random, 0.5F), 25 * i, 25 * i + 25};
    }
}

static ws_gallery *gallery_of(const ws_scorer *own, size_t count) {
    ws_gallery *gallery = calloc(1, sizeof *gallery + count * sizeof(ws_profile));
    *gallery = (ws_gallery){own, count};
    ws_random random = {2};
    for (size_t i = 0; i < count; i++) {
        gallery->singers[i] = profile(i, 0.3, &random, 60);
    }
    return gallery;
}

START_TEST(linkage_finds_the_groups_in_order) {
    static const size_t people[] = {0, 1, 0, 2, 1, 1, 0, 3, 2};
    ws_random random = {3};
    ws_profile items[countof(people)];
    size_t groups[countof(people)];
    for (size_t i = 0; i < countof(people); i++) {
        items[i] = profile(people[i], i % 2 ? 0.5 : 0, &random, 1);
    }
    ASSERT_OK(ws_link_average(items, countof(items), 0.5F, groups, &test_error));
    ck_assert_mem_eq(groups, people, sizeof people);
    ASSERT_OK(ws_link_average(items, countof(items), -1, groups, &test_error));
    ck_assert_mem_eq(groups, (size_t[countof(people)]){}, sizeof people);
}
END_TEST

START_TEST(turns_get_their_names_and_a_stranger_none) {
    static const uint64_t people[] = {1, 2, 1, 77777, 2, 1};
    const ws_scorer own = scorer();
    ws_gallery *gallery = gallery_of(&own, 3);
    ws_voice_cell cells[CELL_COUNT];
    take_turns(people, cells);
    ws_naming naming = {};
    ws_segments segments = {};
    ws_score scores[3];
    ASSERT_OK(ws_name_voices(gallery, cells, CELL_COUNT, &naming, scores, &test_error));
    ASSERT_OK(ws_segments_find(cells, naming.voices.labels.items, CELL_COUNT, &segments, nullptr));
    ck_assert_uint_eq(segments.count, 6);
    for (size_t i = 0; i < 6; i++) {
        const ws_guess *guess = &naming.guesses[segments.items[i].label];
        ck_assert_double_eq_tol(segments.items[i].start_s, 10.0 * i, 1e-6);
        ck_assert(i == 3 ? guess->score.probability < 0.01
                         : guess->score.probability > 0.99 && guess->singer == people[i]);
    }
    ck_assert(scores[0].probability < 0.01);
    ck_assert(scores[1].voice_s == 30 && scores[2].voice_s == 20);
    free(segments.items);
    free(naming.voices.labels.items);
    free(gallery);
}
END_TEST

START_TEST(a_name_needs_more_evidence_among_more_singers) {
    const ws_scorer own = scorer();
    ws_gallery *gallery = gallery_of(&own, 10000);
    ws_random random = {4};
    const ws_embedding doubtful = voice(0, 0.95, &random, 10);
    ck_assert_double_lt(ws_gallery_guess(gallery, &doubtful).score.probability, 0.2);
    ck_assert_uint_eq(ws_gallery_guess(gallery, &doubtful).singer, 0);
    gallery->count = 1;
    ck_assert_double_gt(ws_gallery_guess(gallery, &doubtful).score.probability, 0.8);
    free(gallery);
}
END_TEST

START_TEST(a_name_needs_more_evidence_in_a_crowd_of_like_voices) {
    const ws_scorer own = scorer();
    ws_gallery *gallery = gallery_of(&own, 20);
    ws_random random = {7};
    const ws_embedding doubtful = voice(0, 0.8, &random, 10);
    const ws_guess apart = ws_gallery_guess(gallery, &doubtful);
    for (size_t i = 1; i < gallery->count; i++) {
        ws_embedding_add_scaled(&gallery->singers[i].centred, &doubtful, 0.7F);
        gallery->singers[i] = ws_profile_of(&own, &gallery->singers[i].centred);
    }
    const ws_guess crowded = ws_gallery_guess(gallery, &doubtful);
    ck_assert_double_eq(crowded.score.score, apart.score.score);
    ck_assert_double_lt(ws_log_odds(crowded.score.probability),
                        ws_log_odds(apart.score.probability) - 3.5);
    free(gallery);
}
END_TEST

START_TEST(a_voice_over_a_band_needs_less_likeness) {
    static const float calibration[WS_DOUBT + 1] = {
        16, [WS_CONDITION_COUNT] = -9, [WS_CONDITION_COUNT + WS_BY_QUALITIES + WS_CLARITY] = -5,
        [WS_CONDITION_COUNT + WS_BY_CLARITY_GAP] = 1};
    const ws_scorer own = plain_scorer(calibration);
    ws_random random = {8};
    ws_voice_cell cell = {voice(0, 1, &random, 10), 0, 500};
    const ws_profile singer = profile(0, 0, &random, 10);
    const ws_profile over_band = ws_profile_of(&own, &cell.embedding);
    const double drowned = ws_evidence(&own, &over_band, &singer);
    cell.embedding.quality_s[WS_CLARITY] = cell.embedding.voice_s;
    const ws_profile solo = ws_profile_of(&own, &cell.embedding);
    ck_assert_double_eq_tol(ws_evidence(&own, &solo, &singer), drowned - 1.5, 1e-4);
    ws_bytes packed = {};
    ws_bytes times = {};
    ws_track_voices stored;
    ASSERT_OK(ws_track_encode(&own, &cell, 1, &packed, &times, &test_error));
    ck_assert(ws_track_decode_voices(&own, packed.items, packed.count, &stored));
    ck_assert_double_eq_tol(ws_evidence(&own, &stored.items[0], &singer), drowned - 1.5, 0.05);
    free(packed.items);
    free(times.items);
}
END_TEST

/* Two people, and most of the cohort, over bands that sound alike. */
START_TEST(what_strangers_share_with_the_cohort_is_no_evidence) {
    static float cohort[WS_COHORT_SIZE][WS_EMBEDDING_SIZE];
    ws_scorer own = scorer();
    ws_random random = {9};
    ws_embedding songs[3];
    const ws_embedding band = voice(99, 0, &random, 0);
    for (size_t i = 0; i < countof(songs); i++) {
        songs[i] = voice(i / 2, 0.3, &random, 60);
        ws_embedding_add_scaled(&songs[i], &band, 1.5F);
    }
    for (int has_cohort = 0; has_cohort < 2; has_cohort++) {
        const ws_profile singer = ws_profile_of(&own, &songs[0]);
        const ws_profile again = ws_profile_of(&own, &songs[1]);
        const ws_profile stranger = ws_profile_of(&own, &songs[2]);
        ck_assert_double_gt(ws_evidence(&own, &singer, &again), 5);
        ck_assert((ws_evidence(&own, &singer, &stranger) > 0) != has_cohort);
        for (size_t i = 0; i < WS_COHORT_SIZE; i++) {
            ws_embedding member = voice(100 + i, 0, &random, 60);
            ws_embedding_add_scaled(&member, &band, i % 4 ? 1.5F : 0);
            memcpy(cohort[i], ws_embedding_unit(&member).values, sizeof cohort[i]);
        }
        own.cohort = cohort[0];
    }
}
END_TEST

START_TEST(no_likeness_gives_certainty) {
    static const float calibration[WS_DOUBT + 1] = {16, [WS_DOUBT] = 0.01F};
    const ws_scorer own = plain_scorer(calibration);
    ws_gallery *gallery = gallery_of(&own, 1);
    const ws_guess guess = ws_gallery_guess(gallery, &gallery->singers[0].centred);
    ck_assert_double_eq_tol(guess.score.probability, 0.99, 1e-4);
    free(gallery);
}
END_TEST

START_TEST(a_guest_is_found_in_a_stored_track_with_its_times) {
    const ws_scorer own = scorer();
    ws_voice_cell cells[CELL_COUNT];
    take_turns((uint64_t[]){5, 5, 5, 6, 5, 5}, cells);
    ws_bytes packed = {};
    ws_bytes times = {};
    ws_track_voices voices;
    ws_segments segments = {};
    ws_random random = {5};
    uint64_t matching = 0;
    ASSERT_OK(ws_track_encode(&own, cells, CELL_COUNT, &packed, &times, &test_error));
    ck_assert(!ws_track_decode_voices(&own, packed.items, packed.count - 1, &voices));
    ck_assert(ws_track_decode_voices(&own, packed.items, packed.count, &voices));
    const ws_profile absent = profile(7, 0, &random, 60);
    const ws_profile guest = profile(6, 0, &random, 60);
    ck_assert_double_lt(ws_track_evidence(&own, &voices, &absent, &matching), -5);
    ck_assert_double_gt(ws_track_evidence(&own, &voices, &guest, &matching), 5);
    ASSERT_OK(ws_track_decode_segments(times.items, times.count, matching, &segments, nullptr));
    ck_assert_uint_eq(segments.count, 1);
    ck_assert_double_eq_tol(segments.items[0].start_s, 30, 0.05);
    ck_assert_double_eq_tol(segments.items[0].end_s, 40, 0.05);
    const ws_profile lead = ws_track_lead(&own, &voices);
    const ws_profile host = profile(5, 0, &random, 60);
    ck_assert_float_gt(ws_cosine(&own, &lead.centred, &host.centred), 0.98);
    free(packed.items);
    free(times.items);
    free(segments.items);
}
END_TEST

/* Artist 2 is a band with two singers, and artist 3 has one track. */
START_TEST(only_the_wrong_tag_is_doubted) {
    static const size_t people[] = {0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4};
    static const size_t artists[] = {0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 2, 3};
    const ws_scorer own = scorer();
    ws_random random = {6};
    ws_tagged_voice voices[countof(people)];
    ws_tag_doubt doubts[countof(people)];
    for (size_t i = 0; i < countof(people); i++) {
        voices[i] = (ws_tagged_voice){profile(people[i], 0.5, &random, 60), .artist = artists[i]};
    }
    ASSERT_OK(ws_check_tags(&own, voices, countof(people), 4, doubts, &test_error));
    for (size_t i = 0; i < countof(people); i++) {
        ck_assert(i == 3 ? doubts[i].log_odds > 3 : doubts[i].log_odds < -2);
    }
    ck_assert_uint_eq(doubts[3].likelier, 1);
}
END_TEST

/* Artist 0 is a compilation, and the last track is one of artist 1's under another name. */
START_TEST(the_likelier_artist_is_found_among_many_and_a_compilation_is_not_doubted) {
    constexpr size_t ARTIST_COUNT = 200;
    constexpr size_t COUNT = 4 * ARTIST_COUNT;
    const ws_scorer own = scorer();
    ws_random random = {9};
    static ws_tagged_voice voices[COUNT];
    static ws_tag_doubt doubts[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        const size_t artist = i < 12 ? 0 : i / 4;
        const size_t person = i + 1 == COUNT ? 77 : (artist ? artist : 5000 + i);
        voices[i] = (ws_tagged_voice){profile(person, 0.5, &random, 60), .artist = artist};
    }
    ASSERT_OK(ws_check_tags(&own, voices, COUNT, ARTIST_COUNT, doubts, &test_error));
    for (size_t i = 0; i < COUNT; i++) {
        ck_assert(i + 1 == COUNT ? doubts[i].log_odds > 3 : doubts[i].log_odds < -2);
    }
    ck_assert_uint_eq(doubts[COUNT - 1].likelier, 77);
}
END_TEST

START_TEST(an_acts_voices_are_ranked_and_a_compilation_has_none) {
    static const size_t people[] = {1, 2, 2, 3, 1, 2, 4, 5, 6};
    constexpr size_t NONE = WS_NO_VOICE_OF_ACT;
    const ws_scorer own = scorer();
    ws_random random = {10};
    ws_profile leads[countof(people)];
    size_t ranks[countof(people)];
    size_t voice_count = 0;
    for (size_t i = 0; i < countof(people); i++) {
        leads[i] = profile(people[i], 0.5, &random, 60);
    }
    ASSERT_OK(ws_act_sort(&own, leads, 6, ranks, &voice_count, &test_error));
    ck_assert_uint_eq(voice_count, 2);
    ck_assert_mem_eq(ranks, ((size_t[]){1, 0, 0, NONE, 1, 0}), 6 * sizeof *ranks);
    ASSERT_OK(ws_act_sort(&own, leads + 2, 7, ranks, &voice_count, &test_error));
    ck_assert(voice_count == 0 && ranks[0] == NONE);
}
END_TEST

START_TEST(voices_of_one_person_are_joined_unless_both_have_names) {
    const ws_scorer own = scorer();
    ws_random random = {11};
    static ws_voices voices = {.count = 4};
    for (size_t v = 0; v < voices.count; v++) {
        voices.sums[v] = voice(v % 2, 0.5, &random, 20);
    }
    unsigned char people[WS_MAX_VOICES];
    ws_people_find(&own, &voices, 0, people);
    ck_assert_mem_eq(people, "\0\1\0\1", 4);
    ws_people_find(&own, &voices, 0b0111, people);
    ck_assert_mem_eq(people, "\0\1\2\1", 4);
}
END_TEST

TEST_SUITE(the_likelier_artist_is_found_among_many_and_a_compilation_is_not_doubted,
           an_acts_voices_are_ranked_and_a_compilation_has_none,
           voices_of_one_person_are_joined_unless_both_have_names,
           linkage_finds_the_groups_in_order, turns_get_their_names_and_a_stranger_none,
           a_name_needs_more_evidence_among_more_singers,
           a_name_needs_more_evidence_in_a_crowd_of_like_voices,
           a_voice_over_a_band_needs_less_likeness,
           what_strangers_share_with_the_cohort_is_no_evidence, no_likeness_gives_certainty,
           a_guest_is_found_in_a_stored_track_with_its_times, only_the_wrong_tag_is_doubted)
