/* Says who sings, as 48 kHz mono floats arrive on standard input.
 *
 *     arecord -q -t raw -f FLOAT_LE -r 48000 | ./live */
#include <stdio.h>
#include <whosings/stream.h>

constexpr int SAMPLE_RATE = 48000;
constexpr int BLOCK_FRAMES = SAMPLE_RATE / 50;

static void show(void *context, const whosings_segment *segment) {
    fprintf(context, "%.2f %.2f %s\n", segment->start_s, segment->end_s,
            segment->singer ? segment->singer : "a stranger");
    fflush(context);
}

int main(void) {
    const whosings_stream_settings live = {
        .sample_rate = SAMPLE_RATE, .channel_count = 1, .context = stdout, .segment = show};
    whosings_stream *stream = nullptr;
    whosings_error error;
    int failed = whosings_stream_open(nullptr, &live, &stream, &error);
    float samples[BLOCK_FRAMES];
    size_t count;
    while (!failed && (count = fread(samples, sizeof *samples, BLOCK_FRAMES, stdin))) {
        failed = whosings_stream_feed(stream, samples, count, &error);
    }
    failed = failed || whosings_stream_finish(stream, &error);
    if (failed) {
        fprintf(stderr, "%s\n", error.message);
    }
    whosings_stream_close(stream);
    return failed;
}
