#include "output/singer_fields.h"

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
    ws_put_text(result, "probably", identity->probably);
    ws_put_number(result, "voice_s", identity->voice_s, 2);
    ws_put_number(result, "duration_s", identity->duration_s, 3);
    ws_put_list(result, "candidates");
    for (size_t i = 0; i < identity->candidate_count; i++) {
        const ws_object candidate = ws_add_object(result, "candidates");
        ws_put_text(candidate, "singer", identity->candidates[i].singer);
        ws_put_number(candidate, "score", identity->candidates[i].score, 4);
        ws_put_number(candidate, "probability", identity->candidates[i].probability, 4);
    }
}

void ws_put_segment(ws_object item, const whosings_segment *segment) {
    ws_put_number(item, "start_s", segment->start_s, 2);
    ws_put_number(item, "end_s", segment->end_s, 2);
    ws_put_text(item, "singer", segment->singer);
    if (segment->singer) {
        ws_put_number(item, "probability", segment->probability, 4);
    }
    ws_put_integer(item, "voice", segment->voice);
}

void ws_put_timeline(ws_object result, const whosings_timeline *timeline) {
    ws_put_list(result, "segments");
    for (size_t i = 0; i < timeline->count; i++) {
        ws_put_segment(ws_add_object(result, "segments"), timeline->segments[i]);
    }
}

void ws_put_voice_facts(ws_object result, const whosings_analysis *analysis) {
    if (analysis->voice_s == 0) {
        ws_put_text(result, "status", "no_voice");
    }
    ws_put_number(result, "voice_s", analysis->voice_s, 2);
    ws_put_number(result, "duration_s", analysis->duration_s, 3);
    ws_add_warning(result, analysis->warning);
}
