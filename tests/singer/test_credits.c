#include "singer/credits.h"
#include "support/test.h"

START_TEST(a_second_act_is_told_by_its_name) {
    static const char *const artists[] = {"Ann", "Bo", "Ann Lee", "Lee", "Live", "宇多田", "椎名"};
    static const struct {
        ws_credit credit;
        const char *artist, *title;
    } cases[] = {
        {WS_CREDIT_GUESTS, "Ann with Bo", ""},
        {WS_CREDIT_GUESTS, "ANN con bo", ""},
        {WS_CREDIT_GUESTS, "Ann x Bo", ""},
        {WS_CREDIT_GUESTS, "Ann / Bo", ""},
        {WS_CREDIT_GUESTS, "Ann/Bo", ""},
        {WS_CREDIT_GUESTS, "Ann、Bo", ""},
        {WS_CREDIT_GUESTS, "Ann и Bo", ""},
        {WS_CREDIT_GUESTS, "Ann Lee, Cy & Bo", ""},
        {WS_CREDIT_GUESTS, "宇多田と椎名", ""},
        {WS_CREDIT_GUESTS, "Cy; Di", ""},
        {WS_CREDIT_GUESTS, "Cy ft. Di", ""},
        {WS_CREDIT_GUESTS, "Ann", "Song (ft. Di)"},
        {WS_CREDIT_GUESTS, "Ann", "Song feat. Di"},
        {WS_CREDIT_GUESTS, "Ann", "Song ft. Bo"},
        {WS_CREDIT_GUESTS, "Ann", "Song [avec Bo]"},
        {WS_CREDIT_ONE_ACT, "Ann Lee", "Six Ft. Under"},
        {WS_CREDIT_ONE_ACT, "Ann", "No Mean Feat at All (Live)"},
        {WS_CREDIT_ONE_ACT, "Ann", "A Duet with the Sea (for Ann)"},
        {WS_CREDIT_ONE_ACT, "Ann and the Boys", "("},
        {WS_CREDIT_ONE_ACT, "Anna & Bo", "()"},
        {WS_CREDIT_ONE_ACT, "AC/DC", nullptr},
        {WS_CREDIT_NOBODY, " Various  Artists", ""},
        {WS_CREDIT_NOBODY, nullptr, "Song"},
    };
    WS_SCOPED(ws_labels_free) ws_labels known = {};
    for (size_t i = 0; i < countof(artists); i++) {
        ASSERT_OK(ws_labels_add(&known, artists[i], &(size_t){}, &test_error));
    }
    for (size_t i = 0; i < countof(cases); i++) {
        ws_credit credit;
        ASSERT_OK(ws_credit_read(&known, cases[i].artist, cases[i].title, &credit, &test_error));
        ck_assert_msg(credit == cases[i].credit, "case %zu gives %d", i, credit);
    }
}
END_TEST

TEST_SUITE(a_second_act_is_told_by_its_name)
