/* A new key needs a clear step that several notes keep to, so that wrong notes and slow drift stay
 * errors. Coming back to an earlier key needs much less, since that is what singers do. */
#include "notes/keys.h"

#include "notes/note.h"

#include <math.h>

/* In a row at a new level make a change of key; fewer are wrong notes. */
constexpr int KEY_NOTES = 5;
constexpr int FEW_NOTES = 8;
constexpr int MAX_EARLIER_KEYS = 8;

typedef struct {
    const float *misses;
    size_t count;
    float *scratch;
    int *keys; /* from the opening key, which is 0 until the end */
} search;

typedef struct {
    int key;
    float level; /* of the misses when it was left */
} earlier_key;

/* Within the keys that are known so far. */
static float median_miss(const search *s, size_t first, size_t count) {
    for (size_t i = 0; i < count; i++) {
        s->scratch[i] = s->misses[first + i] - (float)s->keys[first + i];
    }
    return ws_median(s->scratch, count);
}

/* By how many semitones the notes from `at` step away from `level`; mostly 0. */
static int key_step(const search *s, size_t at, float level) {
    float next[KEY_NOTES];
    for (size_t i = 0; i < KEY_NOTES; i++) {
        next[i] = s->misses[at + i] - level;
    }
    const float step = roundf(ws_median(next, KEY_NOTES));
    const float tolerance = fabsf(step) > 2 ? 1 : 0.3F * fabsf(step);
    return next[0] >= step - tolerance && next[KEY_NOTES - 1] <= step + tolerance ? (int)step : 0;
}

/* Whether this note, and most of the next few, are nearer to `home` than to `level`. */
static bool comes_back(const search *s, size_t at, float level, float home) {
    const size_t count = WS_MIN(KEY_NOTES, s->count - at);
    size_t nearer = 0;
    for (size_t i = 0; i < count; i++) {
        const float miss = s->misses[at + i];
        nearer += fabsf(miss - home) < fminf(fabsf(miss - level), 1.5F);
        if (i < 2 && nearer <= i) {
            return false;
        }
    }
    return 2 * nearer > count;
}

void ws_find_keys(const float *misses, size_t count, float *scratch, int *keys) {
    const search s = {misses, count, scratch, keys};
    earlier_key earlier[MAX_EARLIER_KEYS];
    size_t earlier_count = 0;
    int key = 0;
    for (size_t at = 0; at < count; keys[at++] = key) {
        if (at < KEY_NOTES - 1) {
            continue;
        }
        const size_t before = WS_MIN(at, KEY_NOTES);
        const float level = (float)key + median_miss(&s, at - before, before);
        size_t home = 0;
        while (home < earlier_count && !comes_back(&s, at, level, earlier[home].level)) {
            home++;
        }
        if (home < earlier_count) {
            key = earlier[home].key;
            earlier_count = home;
            continue;
        }
        const int step = at + KEY_NOTES <= count ? key_step(&s, at, level) : 0;
        if (step && earlier_count < MAX_EARLIER_KEYS) {
            earlier[earlier_count++] = (earlier_key){key, level};
        }
        key += step;
    }
    /* The earlier half names the key, so that a singer who sinks is not moved to the next one. */
    const float opening = median_miss(&s, 0, WS_MIN(count, WS_MAX(FEW_NOTES, count / 2)));
    for (size_t i = 0; i < count; i++) {
        keys[i] += (int)roundf(opening);
    }
}
