#include "score/ultrastar.h"
#include "fuzz/scores.h"

void fuzz_example(ws_random *random, ws_bytes *bytes) {
    static const char *const lines[] = {
        ": 4 2 7 la\n", "* 6 9 -3  lä \r\n", ": 20 1 5 ~\n", "F 8 1 0 hey\n",  "- 12 14\n", "P2\n",
        "P3\n",         "#P1:Ann\n",         "#GAP:12,5\n",  "#RELATIVE:yes\n"};
    FUZZ_PUT(bytes, "#BPM:200\n: 0 2 0 A\n");
    for (size_t i = ws_random_below(random, 16); i; i--) {
        const char *line = FUZZ_PICK(random, lines);
        fuzz_put(bytes, line, strlen(line));
    }
}

bool fuzz_check(const uint8_t *bytes, size_t size) {
    return fuzz_check_score(ws_ultrastar_parse, bytes, size);
}
