#include "hum/decoys.h"

#include "base/random.h"

#include <math.h>
#include <stdcountof.h>

constexpr int NOTE_COUNT = 48;
/* In semitones. Nobody sings closer, so a synthetic query gains no more. */
constexpr double LEAST_MISS = 0.03;

/* A walk on a major scale, in mostly small steps. */
static void make_tune(ws_random *random, ws_note notes[NOTE_COUNT]) {
    static const float scale[] = {55, 57, 59, 60, 62, 64, 65, 67, 69, 71, 72};
    static const int steps[] = {-4, -3, -2, -2, -1, -1, -1, -1, 0, 0, 0, 1, 1, 1, 2, 2, 3, 4};
    static const double beats[] = {1, 1, 1, 1, 2, 2, 2, 3, 4};
    constexpr int TOP = (int)countof(scale) - 1;
    int degree = (int)ws_random_below(random, countof(scale));
    double time_s = 0;
    for (size_t i = 0; i < NOTE_COUNT; i++) {
        degree = abs(degree + steps[ws_random_below(random, countof(steps))]);
        degree = degree > TOP ? 2 * TOP - degree : degree;
        notes[i] = (ws_note){.onset_s = time_s, .midi = scale[degree]};
        notes[i].offset_s = time_s += 0.27 * beats[ws_random_below(random, countof(beats))];
    }
}

int ws_decoys_open(ws_decoys *decoys, ws_error *error) {
    ws_random random = {1};
    for (size_t i = 0; i < WS_DECOY_COUNT; i++) {
        ws_note notes[NOTE_COUNT];
        make_tune(&random, notes);
        WS_TRY(ws_line_from_notes(&(ws_notes){notes, NOTE_COUNT, 0}, &decoys->lines[i], error));
    }
    return ws_contour_index_new((ws_tune_lines){decoys->lines, WS_DECOY_COUNT}, &decoys->index,
                                error);
}

void ws_decoys_close(ws_decoys *decoys) {
    ws_contour_index_free(decoys->index);
    decoys->index = nullptr;
    for (size_t i = 0; i < WS_DECOY_COUNT; i++) {
        ws_line_free(&decoys->lines[i]);
    }
}

double ws_closeness(float score) {
    return -log(LEAST_MISS - log(fmax(score, 1e-6)));
}

int ws_decoys_match(const ws_decoys *decoys, const ws_line *query,
                    ws_tune_match matches[WS_DECOY_COUNT], double *closeness, ws_error *error) {
    WS_TRY(ws_contour_match(decoys->index, query, matches, error));
    ws_sort_matches(matches, WS_DECOY_COUNT);
    *closeness = 0;
    for (size_t i = 0; i < WS_DECOY_COUNT; i++) {
        *closeness += ws_closeness(matches[i].score) / WS_DECOY_COUNT;
    }
    return 0;
}
