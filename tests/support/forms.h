/* The ways in which people save a recording. */
#ifndef TESTS_SUPPORT_FORMS_H
#define TESTS_SUPPORT_FORMS_H

#include <stddef.h>

typedef struct {
    const char *recipe; /* a line of test_shell's that turns clip.wav into $out */
    size_t slack;       /* how many samples of padding it may add, at 16 kHz */
} test_form;

extern const test_form TEST_FORMS[];
extern const size_t TEST_FORM_COUNT;

/* clip.wav is 16-bit mono at 16 kHz, and peaks at 0.5. */
void test_save_form(const test_form *form, const char *path);

#endif
