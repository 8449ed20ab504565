/* A program that uses the library may have set a locale with a decimal comma. */
#include "support/commands.h"
#include "support/shell.h"

#include <locale.h>
#include <stdio.h>

static void assert_alike_in_both(const test_command *command) {
    static char usual[sizeof test_out];
    ck_assert_ptr_nonnull(setlocale(LC_NUMERIC, "C"));
    const test_states states = test_states_of(command);
    memcpy(usual, test_out, sizeof usual);
    const bool writes_files = rename("out", "usual") == 0;

    ck_assert_ptr_nonnull(setlocale(LC_NUMERIC, "comma"));
    ck_assert_str_eq(localeconv()->decimal_point, ",");
    test_reset(command);
    ASSERT_OK(test_job(command->line));
    ck_assert_msg(strcmp(test_out, usual) == 0, "%s gave %.300s", command->line, test_out);
    test_assert_state(&states, 0, command->line, 0);
    if (writes_files) {
        ASSERT_RUNS("diff -r out usual && rm -r out usual");
    }
}

START_TEST(no_result_depends_on_the_locale) {
    test_write_text("map", "<code_set_name> ASCII\n<escape_char> /\nCHARMAP\n"
                           "<U0000>..<U007F> /x00\nEND CHARMAP\n");
    test_write_text("source", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\n"
                              "grouping 3\nEND LC_NUMERIC\n");
    /* It warns of the categories that are left out. */
    ASSERT_RUNS("localedef -c -f ./map -i ./source ./comma; test -f comma/LC_NUMERIC");
    setenv("LOCPATH", ".", 1);
    test_prepare_commands();
    for (size_t i = 0; i < TEST_COMMAND_COUNT; i++) {
        assert_alike_in_both(&TEST_COMMANDS[i]);
    }
}
END_TEST

TEST_SUITE(no_result_depends_on_the_locale)
