#include "eval/open_set.h"

#include <math.h>

constexpr int BIN_COUNT = 10;
constexpr size_t HALF_COUNT = 4;
/* Each turn tests every singer, so the time would grow with the square of their number. */
constexpr size_t MOST_TURNS = 32;

typedef WS_ARRAY(ws_open_answer) answer_list;

static int by_score(const void *a, const void *b) {
    const ws_open_answer *first = a;
    const ws_open_answer *second = b;
    if (first->best.score != second->best.score) {
        return first->best.score > second->best.score ? 1 : -1;
    }
    return first->is_stranger - second->is_stranger;
}

static double equal_error_rate(ws_open_answer *answers, size_t count, double strangers) {
    const double enrolled = (double)count - strangers;
    qsort(answers, count, sizeof *answers, by_score);
    double missed = 0;
    double named = strangers;
    double rate = 1;
    for (size_t i = 0; i < count; i++) {
        missed += !answers[i].is_stranger;
        named -= answers[i].is_stranger;
        rate = fmin(rate, fmax(missed / enrolled, named / strangers));
    }
    return rate;
}

ws_open_measures ws_open_measure(ws_open_answer *answers, size_t count, double threshold) {
    double strangers = 0;
    double strangers_named = 0;
    double enrolled_named = 0;
    double surest_stranger = NAN;
    double gaps[BIN_COUNT] = {};
    for (const ws_open_answer *answer = answers; answer < answers + count; answer++) {
        const double probability = answer->best.probability;
        const bool is_named = probability >= threshold && isfinite(answer->best.score);
        strangers += answer->is_stranger;
        strangers_named += answer->is_stranger && is_named;
        surest_stranger = fmax(surest_stranger, answer->is_stranger ? probability : NAN);
        enrolled_named += answer->is_right && is_named;
        gaps[(size_t)fmin(probability * BIN_COUNT, BIN_COUNT - 1)] +=
            probability - answer->is_right;
    }
    double gap = 0;
    for (size_t bin = 0; bin < BIN_COUNT; bin++) {
        gap += fabs(gaps[bin]);
    }
    const bool has_both = strangers > 0 && strangers < (double)count;
    return (ws_open_measures){
        strangers_named / strangers, enrolled_named / ((double)count - strangers), surest_stranger,
        has_both ? equal_error_rate(answers, count, strangers) : NAN, gap / (double)count};
}

typedef struct {
    size_t singer_count, enrolled_count;
    size_t turn, turn_count;
} choice;

static bool is_left_out(size_t singer, choice split) {
    if (split.enrolled_count == WS_HALF_ENROLLED) {
        return (singer >> split.turn / 2 & 1) == split.turn % 2;
    }
    const size_t first = split.turn * split.singer_count / split.turn_count;
    return (singer + split.singer_count - first) % split.singer_count >= split.enrolled_count;
}

[[nodiscard]] static int add_answer(answer_list *answers, const ws_decision *decision,
                                    size_t singer, choice split, ws_error *error) {
    const ws_open_answer answer = {decision->singer == WS_NOBODY ? (ws_score){.score = -INFINITY}
                                                                 : decision->score,
                                   is_left_out(singer, split), decision->singer == singer};
    return decision->was_tested ? ws_array_push(answers, answer, error) : 0;
}

[[nodiscard]] static int run_split(const ws_singer_trial *setup, choice split,
                                   ws_features *enrolled, answer_list *clips, answer_list *songs,
                                   ws_error *error) {
    const ws_folds *folds = setup->folds;
    for (size_t i = 0; i < folds->clips.count; i++) {
        const bool is_out = is_left_out(folds->clips.items[i].singer, split);
        enrolled[i] = is_out ? (ws_features){} : setup->enrolled_features[i];
    }
    ws_singer_trial trial = *setup;
    trial.enrolled_features = enrolled;
    int status = ws_singer_trial_run(&trial, error);
    for (size_t i = 0; i < folds->clips.count && !status; i++) {
        const ws_clip *clip = &folds->clips.items[i];
        status = add_answer(clips, &trial.clip_decisions[i], clip->singer, split, error);
        if (!status && (i == 0 || clip[-1].song != clip->song)) {
            status =
                add_answer(songs, &trial.song_decisions[clip->song], clip->singer, split, error);
        }
    }
    ws_singer_trial_free(&trial);
    /* Few singers may leave a fold with nobody. */
    return status == WHOSINGS_ERROR_MODEL ? 0 : status;
}

int ws_open_set_run(const ws_singer_trial *setup, size_t enrolled_count, double threshold,
                    ws_open_measures *clips, ws_open_measures *songs, ws_error *error) {
    ws_features *enrolled = calloc(setup->folds->clips.count, sizeof *enrolled);
    answer_list clip_answers = {};
    answer_list song_answers = {};
    int status = enrolled ? 0 : ws_fail_memory(error);
    const size_t singer_count = setup->folds->singers.names.count;
    choice split = {singer_count, enrolled_count, 0,
                    enrolled_count == WS_HALF_ENROLLED ? HALF_COUNT
                                                       : WS_MIN(singer_count, MOST_TURNS)};
    for (; split.turn < split.turn_count && !status; split.turn++) {
        status = run_split(setup, split, enrolled, &clip_answers, &song_answers, error);
    }
    *clips = ws_open_measure(clip_answers.items, clip_answers.count, threshold);
    *songs = ws_open_measure(song_answers.items, song_answers.count, threshold);
    free(clip_answers.items);
    free(song_answers.items);
    free(enrolled);
    return status;
}
