#include "singer/live_identifier.h"

#include "singer/extractor.h"
#include "singer/people.h"

constexpr int SEGMENT_FRAMES = 150;
constexpr int PAUSE_FRAMES = 50;

/* How much of the earlier voice still counts after each segment. */
constexpr float MEMORY = 0.7F;

struct ws_live_identifier {
    const ws_gallery *gallery;
    ws_turn_sink sink;
    ws_extraction_stream segment; /* the open one */
    bool is_open;
    size_t first_frame, last_frame; /* voiced */
    ws_embedding earlier;
    ws_live_people people;
};

int ws_live_identifier_new(const ws_gallery *gallery, ws_turn_sink sink,
                           ws_live_identifier **identifier, ws_error *error) {
    ws_live_identifier *made = calloc(1, sizeof *made);
    if (!made) {
        return ws_fail_memory(error);
    }
    made->gallery = gallery;
    made->sink = sink;
    const int status = ws_extraction_stream_open(&made->segment, gallery->scorer, error);
    if (status) {
        ws_live_identifier_free(made);
        return status;
    }
    *identifier = made;
    return 0;
}

void ws_live_identifier_free(ws_live_identifier *identifier) {
    if (identifier) {
        ws_extraction_stream_close(&identifier->segment);
        free(identifier);
    }
}

static void remember(ws_live_identifier *identifier, const ws_embedding *segment) {
    ws_embedding *earlier = &identifier->earlier;
    const ws_profile before = ws_profile_of(identifier->gallery->scorer, earlier);
    const ws_profile now = ws_profile_of(identifier->gallery->scorer, segment);
    const float kept = ws_evidence(identifier->gallery->scorer, &before, &now) > 0 ? MEMORY : 0;
    ws_embedding sum = *segment;
    ws_embedding_add_scaled(&sum, earlier, kept);
    *earlier = sum;
}

int ws_live_identifier_finish(ws_live_identifier *identifier, ws_error *error) {
    ws_extraction heard = {};
    WS_TRY(ws_extraction_stream_finish(&identifier->segment, &heard, error));
    const ws_embedding segment = ws_extraction_sum(&heard);
    const bool has_voice = heard.voice_s > 0;
    ws_extraction_free(&heard);
    identifier->is_open = false;
    if (!has_voice) {
        return 0;
    }
    remember(identifier, &segment);
    const ws_guess guess = ws_gallery_guess(identifier->gallery, &identifier->earlier);
    const size_t person =
        ws_live_people_meet(&identifier->people, identifier->gallery->scorer, &segment);
    return identifier->sink.take(
        identifier->sink.context, (double)identifier->first_frame * WS_VOICE_HOP_S,
        (double)identifier->last_frame * WS_VOICE_HOP_S, &guess, (int)person + 1, error);
}

[[nodiscard]] static int take(void *context, const ws_voice_frame *frame, ws_error *error) {
    ws_live_identifier *identifier = context;
    if (ws_frame_is_voiced(frame)) {
        identifier->first_frame = identifier->is_open ? identifier->first_frame : frame->index;
        identifier->last_frame = frame->index;
        identifier->is_open = true;
    }
    if (!identifier->is_open) {
        return 0;
    }
    WS_TRY(ws_extraction_stream_take(&identifier->segment, frame, error));
    const bool is_due = frame->index >= identifier->first_frame + SEGMENT_FRAMES ||
                        frame->index >= identifier->last_frame + PAUSE_FRAMES;
    return is_due ? ws_live_identifier_finish(identifier, error) : 0;
}

ws_frame_sink ws_live_identifier_sink(ws_live_identifier *identifier) {
    return (ws_frame_sink){take, identifier};
}
