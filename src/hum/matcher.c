#include "hum/matcher.h"

#include <stdlib.h>

static int compare_matches(const void *left, const void *right) {
    const ws_tune_match *a = left;
    const ws_tune_match *b = right;
    if (a->score != b->score) {
        return a->score > b->score ? -1 : 1;
    }
    return (a->tune > b->tune) - (a->tune < b->tune);
}

void ws_sort_matches(ws_tune_match *matches, size_t count) {
    qsort(matches, count, sizeof *matches, compare_matches);
}
