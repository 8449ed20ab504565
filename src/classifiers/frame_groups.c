#include "classifiers/frame_groups.h"

#include <stdio.h>

constexpr double FRAMES_TO_HALF_SCALE = 100;

[[nodiscard]] static int add_recording(ws_frames *frames, const ws_features *features,
                                       ws_error *error) {
    return ws_frames_add(frames, features->values.items, features->row_count, features->width,
                         error);
}

int ws_group_frames(const ws_training_set *set, ws_grouping grouping, ws_frame_groups *groups,
                    ws_error *error) {
    const bool is_by_song = grouping == WS_BY_SONG;
    for (size_t i = 0; i < set->example_count; i++) {
        const ws_example *example = &set->examples[i];
        if (!i || example->singer != example[-1].singer ||
            (is_by_song && example->song != example[-1].song)) {
            ws_frame_group group = {example->singer, .frames = {.dimension = WS_PAPER_MFCC_COUNT}};
            snprintf(group.name, sizeof group.name, "%s%s", is_by_song ? "a song by " : "",
                     set->singer_names[example->singer]);
            WS_TRY(ws_array_push(groups, group, error));
        }
        WS_TRY(add_recording(&groups->items[groups->count - 1].frames, example->features, error));
    }
    return 0;
}

void ws_frame_groups_free(ws_frame_groups *groups) {
    for (size_t i = 0; i < groups->count; i++) {
        free(groups->items[i].frames.values.items);
    }
    ws_array_free(groups);
}

int ws_pool_frames(const ws_features *const *recordings, size_t count, ws_frames *frames,
                   ws_error *error) {
    *frames = (ws_frames){.dimension = WS_PAPER_MFCC_COUNT};
    for (size_t i = 0; i < count; i++) {
        WS_TRY(add_recording(frames, recordings[i], error));
    }
    return 0;
}

void ws_weigh_scores(ws_score *scores, size_t count, double full_scale, size_t frame_count) {
    const double frames = (double)frame_count;
    ws_scores_softmax(scores, count, full_scale * frames / (frames + FRAMES_TO_HALF_SCALE));
}
