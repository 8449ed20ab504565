#include "singer/follower.h"

#include "singer/embedding.h"

constexpr int SEGMENT_FRAMES = 150;
constexpr int PAUSE_FRAMES = 50;

/* How much of the earlier voice still counts after each segment. */
constexpr float MEMORY = 0.7F;

struct ws_follower {
    const ws_roster *roster;
    ws_turn_sink sink;
    ws_voice_analysis segment; /* the open one */
    bool is_open;
    size_t first_frame, last_frame; /* voiced */
    ws_embedding earlier;
};

int ws_follower_new(const ws_roster *roster, ws_turn_sink sink, ws_follower **follower,
                    ws_error *error) {
    ws_follower *made = calloc(1, sizeof *made);
    if (!made) {
        return ws_fail_memory(error);
    }
    made->roster = roster;
    made->sink = sink;
    const int status = ws_voice_analysis_open(&made->segment, roster->scorer, error);
    if (status) {
        ws_follower_free(made);
        return status;
    }
    *follower = made;
    return 0;
}

void ws_follower_free(ws_follower *follower) {
    if (follower) {
        ws_voice_analysis_close(&follower->segment);
        free(follower);
    }
}

static void remember(ws_follower *follower, const ws_embedding *segment) {
    ws_embedding *earlier = &follower->earlier;
    const ws_profile before = ws_profile_of(follower->roster->scorer, earlier);
    const ws_profile now = ws_profile_of(follower->roster->scorer, segment);
    const float kept = ws_evidence(follower->roster->scorer, &before, &now) > 0 ? MEMORY : 0;
    ws_embedding sum = *segment;
    ws_embedding_add_scaled(&sum, earlier, kept);
    *earlier = sum;
}

int ws_follower_finish(ws_follower *follower, ws_error *error) {
    ws_features features = {};
    WS_TRY(ws_voice_analysis_finish(&follower->segment, &features, error));
    const ws_embedding segment = ws_features_sum(&features);
    const bool has_voice = features.voice_s > 0;
    ws_features_free(&features);
    follower->is_open = false;
    if (!has_voice) {
        return 0;
    }
    remember(follower, &segment);
    const ws_guess guess = ws_roster_guess(follower->roster, &follower->earlier);
    return follower->sink.take(follower->sink.context,
                               (double)follower->first_frame * WS_VOICE_HOP_S,
                               (double)follower->last_frame * WS_VOICE_HOP_S, &guess, error);
}

[[nodiscard]] static int take(void *context, const ws_voice_frame *frame, ws_error *error) {
    ws_follower *follower = context;
    if (ws_frame_is_voiced(frame)) {
        follower->first_frame = follower->is_open ? follower->first_frame : frame->index;
        follower->last_frame = frame->index;
        follower->is_open = true;
    }
    if (!follower->is_open) {
        return 0;
    }
    WS_TRY(ws_voice_analysis_take(&follower->segment, frame, error));
    const bool is_due = frame->index >= follower->first_frame + SEGMENT_FRAMES ||
                        frame->index >= follower->last_frame + PAUSE_FRAMES;
    return is_due ? ws_follower_finish(follower, error) : 0;
}

ws_frame_sink ws_follower_sink(ws_follower *follower) {
    return (ws_frame_sink){take, follower};
}
