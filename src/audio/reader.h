/* Reads the chosen part of an input as a stream of floats, in bounded memory. Time is counted in
 * decoded samples, with silence where a video's sound starts late or is lost. */
#ifndef WS_AUDIO_READER_H
#define WS_AUDIO_READER_H

#include "audio/input.h"

typedef enum {
    WS_READ_MONO_16K, /* for analysis; see audio/downmix.h */
    WS_READ_NATIVE, /* interleaved, at the rate and with the channels that the input starts with */
} ws_read_format;

typedef struct {
    const char *name;
    const char *score; /* the input's */
    int sample_rate;   /* of what is read */
    int channel_count;
    uint64_t speakers; /* as in ws_block */
    bool is_live;
    int thread_count;  /* the input's */
    double start_s;    /* where in the file the first sample lies: add it to times in results */
    double duration_s; /* of what has been read so far */
} ws_reader_info;

typedef struct ws_reader ws_reader;

/* Fails with a sentence if the input is missing, empty, not audio or past a limit, or lacks the
 * part. The input is copied, but not what it points to. A mix is always 16 kHz mono. */
[[nodiscard]] int ws_reader_open(const ws_input *input, ws_read_format format, ws_reader **reader,
                                 ws_error *error);
void ws_reader_close(ws_reader *reader);
WS_DEFINE_OWNED(ws_reader, ws_reader_close)

/* Reads `capacity` frames, or fewer at the end. */
[[nodiscard]] int ws_reader_read(ws_reader *reader, float *frames, size_t capacity,
                                 size_t *frame_count, ws_error *error);

const ws_reader_info *ws_reader_about(const ws_reader *reader);
/* Whether the file's header shows, before any work, that the chosen part is longer. It may read a
 * pipe to its end. */
bool ws_reader_is_longer(ws_reader *reader, double limit_s);
/* A sentence if what has been read was damaged or cut short, or null. It lasts until the reader is
 * closed. */
const char *ws_reader_warning(ws_reader *reader);

/* Appends a whole input as 16 kHz mono: for short clips. The caller frees `samples`, also after a
 * failure. */
[[nodiscard]] int ws_read_all(const ws_input *input, ws_floats *samples, ws_error *error);

#endif
