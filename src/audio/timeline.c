#include "audio/timeline.h"

#include <math.h>

/* Matroska rounds its times to milliseconds. */
constexpr double MIN_LEAD_S = 0.002;
/* Above the jitter of a browser's recordings. FFmpeg's resampler fills gaps from the same size. */
constexpr double MIN_GAP_S = 0.1;
/* In a format whose clock may be reset, as a broadcast's is, a longer jump is a reset. */
constexpr double MAX_BROADCAST_GAP_S = 60;

/* Bare streams, such as MP3, AAC and WAV, have no timestamps but those that FFmpeg guesses. */
static bool has_timestamps(const ws_demuxer *demuxer) {
    return !(demuxer->format->iformat->flags & (AVFMT_GENERIC_INDEX | AVFMT_NOTIMESTAMPS)) ||
           ws_demuxer_is_format(demuxer, "ogg");
}

double ws_timeline_silence_s(ws_timeline *timeline, ws_demuxer *demuxer, const AVFrame *frame,
                             double counted_s) {
    if (frame->pts == AV_NOPTS_VALUE || !has_timestamps(demuxer)) {
        return 0;
    }
    const double time_s = (double)frame->pts * av_q2d(demuxer->stream->time_base);
    const bool is_first = !timeline->has_begun;
    if (is_first) {
        timeline->has_begun = true;
        timeline->origin_s = fmin(time_s - counted_s, ws_demuxer_leave_other_streams(demuxer));
    }
    const double late_s = time_s - timeline->origin_s - counted_s;
    const AVFormatContext *format = demuxer->format;
    if (format->iformat->flags & AVFMT_TS_DISCONT) {
        if (late_s < -2 * MIN_GAP_S ||
            late_s > (is_first ? WS_MAX_HOURS * 3600.0 : MAX_BROADCAST_GAP_S)) {
            timeline->origin_s += late_s;
            return 0;
        }
    } else if (format->duration > 0 &&
               counted_s + late_s > (double)format->duration / AV_TIME_BASE + MIN_GAP_S &&
               late_s > MAX_BROADCAST_GAP_S) {
        return 0; /* far past the file's end, so the timestamp is damaged */
    }
    if (late_s < (is_first ? MIN_LEAD_S : MIN_GAP_S)) {
        return 0;
    }
    timeline->lead_s = is_first ? late_s : timeline->lead_s;
    return late_s;
}
