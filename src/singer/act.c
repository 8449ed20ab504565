#include "singer/act.h"

#include "singer/grouping.h"
#include "singer/thresholds.h"

#include <math.h>

constexpr size_t MAX_TRACKS = 128;
constexpr size_t MAX_VOICES = 4;

/* Among many strangers, some two always sound alike. So this is the log of the mean likelihood
 * ratio with the others, which for a stranger is seldom over 0. */
static double agreement(const ws_scorer *scorer, const ws_profile *leads, size_t count,
                        size_t own) {
    const size_t step = 1 + count / MAX_TRACKS;
    double total = 0;
    double other_count = 0;
    for (size_t i = own % step; i < count; i += step) {
        total += i == own ? 0 : exp(ws_evidence(scorer, &leads[own], &leads[i]));
        other_count += i != own;
    }
    return log(total / other_count);
}

/* Most of an act's tracks agree with the others, and on average there is little against them. */
static bool is_one_act(const ws_scorer *scorer, const ws_profile *leads, size_t count) {
    size_t agreeing_count = 0;
    double total = 0;
    for (size_t i = 0; i < count && count > 1; i++) {
        const double own = agreement(scorer, leads, count, i);
        agreeing_count += own > 0;
        total += fmax(own, WS_USUAL_STRANGER_EVIDENCE);
    }
    return count == 1 || (2 * agreeing_count > count &&
                          total > (double)count * ws_log_odds(WS_SAME_ACT_THRESHOLD));
}

/* From 0 for the largest group. */
static size_t rank_of(const size_t *sizes, size_t count, size_t group) {
    size_t rank = 0;
    for (size_t other = 0; other < count; other++) {
        rank += sizes[other] > sizes[group] || (sizes[other] == sizes[group] && other < group);
    }
    return rank;
}

int ws_act_sort(const ws_scorer *scorer, const ws_profile *leads, size_t count, size_t *ranks,
                size_t *voice_count, ws_error *error) {
    WS_FREED WS_ARRAY(size_t) sizes = {};
    WS_TRY(ws_array_append(&sizes, nullptr, count, error));
    WS_TRY(ws_group_voices(scorer, leads, count, ws_log_odds(WS_SAME_ACT_THRESHOLD), ranks, error));
    for (size_t i = 0; i < count; i++) {
        sizes.items[ranks[i]]++;
    }
    const bool is_act = is_one_act(scorer, leads, count);
    *voice_count = 0;
    for (size_t i = 0; i < count; i++) {
        const bool has_voice = is_act && (count == 1 || sizes.items[ranks[i]] > 1);
        ranks[i] = has_voice ? rank_of(sizes.items, count, ranks[i]) : WS_NO_VOICE_OF_ACT;
        *voice_count = has_voice ? WS_MAX(*voice_count, ranks[i] + 1) : *voice_count;
    }
    return 0;
}

int ws_act_voices(const ws_scorer *scorer, ws_profile *leads, size_t count, ws_profiles *voices,
                  ws_error *error) {
    const size_t kept = WS_MIN(count, MAX_TRACKS);
    for (size_t i = 0; i < kept && kept < count; i++) {
        leads[i] = leads[i * count / kept];
    }
    size_t ranks[MAX_TRACKS];
    size_t voice_count = 0;
    WS_TRY(ws_act_sort(scorer, leads, kept, ranks, &voice_count, error));
    for (size_t voice = 0; voice < WS_MIN(voice_count, MAX_VOICES); voice++) {
        ws_embedding sum = {};
        for (size_t i = 0; i < kept; i++) {
            if (ranks[i] == voice) {
                ws_singer_add(&sum, &leads[i].centred);
            }
        }
        WS_TRY(ws_array_push(voices, ws_profile_of_pool(&sum), error));
    }
    return 0;
}

ws_profile ws_profiles_pool(const ws_profile *items, size_t count) {
    ws_embedding sum = {};
    for (size_t i = 0; i < count; i++) {
        ws_singer_add(&sum, &items[i].centred);
    }
    return ws_profile_of_pool(&sum);
}
