#include "support/test.h"

#include "singer/scorer.h"

/* Two voiced frames in each half second. */
START_TEST(a_very_long_print_has_longer_cells_and_loses_no_voice) {
    constexpr int HALVES = WS_MOST_CELLS + 1000;
    static const ws_complex spectrum[WS_VOICE_BINS] = {{}};
    static const float mask[WS_VOICE_BINS] = {};
    ws_scorer scorer;
    ws_embedder *embedder = nullptr;
    ws_voiceprint print = {};
    ASSERT_OK(ws_scorer_open(&scorer, nullptr, &test_error));
    ASSERT_OK(ws_embedder_new(&scorer.networks, &print, &embedder, &test_error));
    int status = 0;
    for (size_t i = 0; !status && i < 2 * (size_t)HALVES; i++) {
        const ws_voice_frame frame = {i / 2 * 25 + i % 2, 220, 1, spectrum, mask};
        status = ws_embedder_take(embedder, &frame, &test_error);
    }
    ASSERT_OK(status);
    ASSERT_OK(ws_embedder_finish(embedder, &test_error));
    ck_assert_uint_eq(print.count, HALVES / 2);
    size_t right_count = 0;
    for (size_t i = 0; i < print.count; i++) {
        const ws_voice_cell *cell = &print.items[i];
        right_count += cell->first_frame == 50 * i && cell->end_frame == 50 * i + 27 &&
                       cell->embedding.voice_s == 0.08F;
    }
    ck_assert_uint_eq(right_count, print.count);
    free(print.items);
    ws_embedder_free(embedder);
    ws_scorer_close(&scorer);
}
END_TEST

TEST_SUITE(a_very_long_print_has_longer_cells_and_loses_no_voice)
