/* Where a stream's frames lie on the clock that a player shows. Time is counted in samples, and
 * timestamps are only asked whether silence comes first: at a late start, or where sound is lost.
 */
#ifndef WS_AUDIO_TIMELINE_H
#define WS_AUDIO_TIMELINE_H

#include "audio/demuxer.h"

/* Starts zeroed. */
typedef struct {
    bool has_begun;
    double origin_s; /* the timestamp at which the count of samples is 0 */
    double lead_s;   /* before the first frame */
} ws_timeline;

/* The silence that is due before a frame, when `counted_s` has been handed on. */
double ws_timeline_silence_s(ws_timeline *timeline, ws_demuxer *demuxer, const AVFrame *frame,
                             double counted_s);

#endif
