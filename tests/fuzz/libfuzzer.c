/* libFuzzer's entry points. It needs no corpus, because some mutations are fresh examples. */
#include "fuzz/target.h"

#include <string.h>

constexpr int MUTATIONS_PER_EXAMPLE = 200;

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed) {
    ws_random random = {seed};
    if (size > 1 && ws_random_below(&random, MUTATIONS_PER_EXAMPLE)) {
        return LLVMFuzzerMutate(bytes, size, capacity);
    }
    ws_bytes example = {};
    fuzz_example(&random, &example);
    size = WS_MIN(example.count, capacity);
    memcpy(bytes, example.items, size);
    ws_array_free(&example);
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    whosings_silence_libraries();
    fuzz_check(bytes, size);
    return 0;
}
