/* Live sound: feed samples as they come, and be told the pitch and who sings. It is what
 * `melody --live` and `timeline --live` print.
 *
 *     static void show(void *context, const whosings_segment *segment) {
 *         printf("%.1f s: %s\n", segment->start_s, segment->singer ? segment->singer : "?");
 *     }
 *
 *     whosings_stream_settings live = {.sample_rate = 48000, .channel_count = 1, .segment = show};
 *     whosings_stream *stream = NULL;
 *     int failed = whosings_stream_open(NULL, &live, &stream, &error);
 *     while (!failed && (count = read_microphone(samples))) {
 *         failed = whosings_stream_feed(stream, samples, count, &error);
 *     }
 *     failed = failed || whosings_stream_finish(stream, &error);
 *     whosings_stream_close(stream);
 */
#ifndef WHOSINGS_STREAM_H
#define WHOSINGS_STREAM_H

#include <whosings/whosings.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Times count from the first sample that was fed. */
typedef struct {
    double time_s;
    double hz; /* 0 where nobody sings */
    double confidence;
} whosings_pitch;

/* The callbacks are called from within feed and finish. Either may be NULL. */
typedef struct {
    int sample_rate;
    int channel_count;
    void *context;
    /* Every 20 ms. */
    void (*pitch)(void *context, const whosings_pitch *pitch);
    /* At each pause, and every three seconds of singing. Without it, no database is opened. */
    void (*segment)(void *context, const whosings_segment *segment);
} whosings_stream_settings;

typedef struct whosings_stream whosings_stream;

/* `settings` may be NULL for the defaults. The stream knows the singers who are enrolled now. Fails
 * with USAGE for a method or separation that is not the default, INPUT for a rate or channel count
 * past the limits, DATABASE if `segment` is set and nobody is enrolled, and MODEL. */
WHOSINGS_FALLIBLE int whosings_stream_open(const whosings_settings *settings,
                                           const whosings_stream_settings *live,
                                           whosings_stream **stream, whosings_error *error);
/* Takes any number of interleaved frames. It computes and may allocate, so keep it off a real-time
 * audio thread. After a failure, or after finish, both fail with USAGE. */
WHOSINGS_FALLIBLE int whosings_stream_feed(whosings_stream *stream, const float *samples,
                                           size_t frame_count, whosings_error *error);
/* Gives the results that were waiting for more sound. */
WHOSINGS_FALLIBLE int whosings_stream_finish(whosings_stream *stream, whosings_error *error);
WHOSINGS_API void whosings_stream_close(whosings_stream *stream);

#ifdef __cplusplus
}
#endif

#endif
