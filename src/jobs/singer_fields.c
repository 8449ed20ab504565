#include "jobs/singer_fields.h"

void ws_put_identity(ws_object result, const whosings_identity *identity) {
    static const char *const statuses[] = {[WHOSINGS_IDENTIFIED] = "identified",
                                           [WHOSINGS_UNKNOWN] = "unknown",
                                           [WHOSINGS_NO_VOICE] = "no_voice"};
    ws_put_text(result, "status", statuses[identity->verdict]);
    ws_put_text(result, "singer", identity->singer);
    ws_put_list(result, "singers");
    for (size_t i = 0; i < identity->singer_count; i++) {
        ws_add_text(result, "singers", identity->singers[i].singer);
    }
    ws_put_number(result, "voice_s", identity->voice_s, 2);
    ws_put_number(result, "duration_s", identity->duration_s, 3);
    ws_put_list(result, "candidates");
    for (size_t i = 0; i < identity->candidate_count; i++) {
        const ws_object candidate = ws_add_object(result, "candidates");
        ws_put_text(candidate, "singer", identity->candidates[i].singer);
        ws_put_number(candidate, "score", identity->candidates[i].score, 4);
        ws_put_number(candidate, "probability", identity->candidates[i].probability, 4);
    }
    ws_add_warning(result, identity->warning);
}

void ws_put_turn(const ws_timeline *timeline, ws_object turn, double start_s, double end_s,
                 const ws_guess *guess) {
    const bool is_named = guess->score.probability >=
                          ws_gallery_threshold(timeline->gallery, timeline->job->options.threshold);
    ws_put_number(turn, "start_s", timeline->input->part.start_s + start_s, 2);
    ws_put_number(turn, "end_s", timeline->input->part.start_s + end_s, 2);
    ws_put_text(turn, "singer",
                is_named ? timeline->gallery->singer_names[guess->singer] : nullptr);
    if (is_named) {
        ws_put_number(turn, "probability", guess->score.probability, 4);
    }
}

int ws_put_segments(const ws_timeline *timeline, const ws_features *features, ws_object result,
                    ws_error *error) {
    const ws_voice_cell *cells = ws_features_cells(features);
    ws_naming naming = {};
    ws_segments segments = {};
    int status = ws_name_voices(timeline->gallery->model, cells, features->row_count, &naming,
                                nullptr, error);
    if (!status) {
        status = ws_segments_find(cells, naming.voices.labels.items, features->row_count, &segments,
                                  error);
    }
    ws_put_list(result, "segments");
    for (size_t i = 0; i < segments.count; i++) {
        const ws_segment *segment = &segments.items[i];
        ws_put_turn(timeline, ws_add_object(result, "segments"), segment->start_s, segment->end_s,
                    &naming.guesses[segment->label]);
    }
    free(segments.items);
    free(naming.voices.labels.items);
    return status;
}
