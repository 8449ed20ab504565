/* What each file of targets/ defines for one parser. libfuzzer.c makes it a fuzzer, and
 * properties.c a quick seeded test. */
#ifndef TESTS_FUZZ_TARGET_H
#define TESTS_FUZZ_TARGET_H

#include "base/array.h"
#include "base/random.h"

#include <stdcountof.h>
#include <stdio.h>

/* Appends a valid input. */
void fuzz_example(ws_random *random, ws_bytes *bytes);

/* Parses any bytes, and uses the result as the library would. Aborts if a promise is broken, and
 * otherwise tells whether the bytes were accepted. */
bool fuzz_check(const uint8_t *bytes, size_t size);

#define REQUIRE(condition)                                                                         \
    ((condition)                                                                                   \
         ? (void)0                                                                                 \
         : (fprintf(stderr, "%s:%d: not true: %s\n", __FILE__, __LINE__, #condition), abort()))

static inline void fuzz_put(ws_bytes *bytes, const void *source, size_t size) {
    REQUIRE(!ws_array_append(bytes, source, size, nullptr));
}

#define FUZZ_PICK(random, choices) ((choices)[ws_random_below((random), countof(choices))])

#endif
