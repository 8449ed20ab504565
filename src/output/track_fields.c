#include "output/track_fields.h"

void ws_put_track(ws_object result, const whosings_track *track) {
    ws_put_integer(result, "id", track->id);
    ws_put_text(result, "artist", track->artist);
    ws_put_text(result, "title", track->title);
    if (track->number) {
        ws_put_integer(result, "track", track->number);
        ws_put_number(result, "start_s", track->start_s, 3);
        ws_put_number(result, "end_s", track->start_s + track->duration_s, 3);
    }
    ws_put_number(result, "voice_s", track->voice_s, 2);
    ws_put_number(result, "duration_s", track->duration_s, 3);
}

void ws_put_match(ws_object result, const whosings_match *match) {
    ws_put_text(result, "status", match->is_match ? "match" : "no_match");
    ws_put_number(result, "score", match->score, 4);
    ws_put_number(result, "probability", match->probability, 4);
    ws_put_track(result, match->track);
    if (match->mark) {
        ws_put_text(result, "mark", ws_mark_word(match->mark));
    }
    ws_put_list(result, "segments");
    for (size_t i = 0; i < match->segment_count; i++) {
        const ws_object segment = ws_add_object(result, "segments");
        ws_put_number(segment, "start_s", match->segments[i]->start_s, 2);
        ws_put_number(segment, "end_s", match->segments[i]->end_s, 2);
    }
}

void ws_put_singer(ws_object result, const whosings_singer *singer) {
    ws_put_text(result, "singer", singer->name);
    ws_put_integer(result, "recording_count", (long long)singer->recording_count);
    ws_put_number(result, "voice_s", singer->voice_s, 2);
}

void ws_put_recording(ws_object item, const whosings_recording *recording) {
    ws_put_text(item, "id", recording->id);
    ws_put_text(item, "source", recording->source);
    ws_put_text(item, "song", recording->song);
    ws_put_number(item, "duration_s", recording->duration_s, 2);
    ws_put_number(item, "voice_s", recording->voice_s, 2);
    ws_put_number(item, "kept_s", recording->kept_s, 2);
}

const char *ws_mark_word(whosings_mark mark) {
    return !mark ? nullptr : (mark == WHOSINGS_SINGS ? "yes" : "no");
}
