/* Prints how many times faster than real time the files on the command line are decoded to 16 kHz
 * mono, by CPU time. */
#include "audio/reader.h"

#include <libavutil/log.h>
#include <stdio.h>
#include <time.h>

static int read_through(const char *path, double *duration_s, ws_error *error) {
    ws_reader *reader;
    WS_TRY(ws_reader_open(&(ws_input){.name = path}, WS_READ_MONO_16K, &reader, error));
    float samples[4096];
    size_t count = 1;
    int status = 0;
    while (!status && count) {
        status = ws_reader_read(reader, samples, WS_COUNT(samples), &count, error);
    }
    *duration_s += ws_reader_about(reader)->duration_s;
    ws_reader_close(reader);
    return status;
}

int main(int argc, char **argv) {
    av_log_set_level(AV_LOG_QUIET);
    const clock_t start = clock();
    double duration_s = 0;
    for (int i = 1; i < argc; i++) {
        ws_error error;
        if (read_through(argv[i], &duration_s, &error)) {
            fprintf(stderr, "%s\n", error.message);
            return EXIT_FAILURE;
        }
    }
    const double cpu_s = (double)(clock() - start) / CLOCKS_PER_SEC;
    printf("%.1f s of audio in %.3f s: %.0f times real time\n", duration_s, cpu_s,
           duration_s / cpu_s);
    return EXIT_SUCCESS;
}
