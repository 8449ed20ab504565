/* The one input type: where a recording comes from, which part of it to use, and its labels.
 * An input owns nothing, so it may be copied and changed. `(ws_input){.name = path}` is a file. */
#ifndef WS_AUDIO_INPUT_H
#define WS_AUDIO_INPUT_H

#include "base/cancel.h"
#include "base/text.h"

#include <stdint.h>

constexpr int WS_SAMPLE_RATE = 16000; /* of all analysis */
constexpr int WS_MIN_SAMPLE_RATE = 4000;
constexpr int WS_MAX_SAMPLE_RATE = 768000;
constexpr int WS_MAX_CHANNELS = 64;
constexpr int WS_MAX_HOURS = 24;

typedef enum {
    WS_INPUT_PATH,
    WS_INPUT_DESCRIPTOR, /* read from where it stands, and left open; a pipe can be read once */
    WS_INPUT_BYTES,      /* a whole file in memory */
    WS_INPUT_EXTENT,     /* a whole file, as `size` bytes at `offset` in an open one */
    WS_INPUT_SAMPLES,
} ws_input_kind;

typedef struct {
    double start_s;
    double end_s; /* 0 for the end of the recording */
    int channel;  /* from 1; 0 for all */
} ws_part;

/* What evaluation does to a recording before analysis. */
typedef struct {
    const char *accompaniment; /* a path, or null */
    ws_part accompaniment_part;
    bool adds_accompaniment;
    double sar_db;
    uint64_t equaliser_seed; /* 0 for no equaliser */
} ws_mix;

typedef struct {
    ws_input_kind kind;
    const char *name; /* the path, or what to call the input in results */
    int descriptor;
    const void *bytes;
    size_t size;
    int64_t offset;
    const float *samples; /* interleaved */
    size_t frame_count;
    int sample_rate;
    int channel_count;

    ws_part part;
    ws_mix mix;
    bool is_live;     /* hand on sound as it comes, never seek, and allow any length */
    int thread_count; /* that the analysis of this one input may use; 0 is the same as 1 */
    const ws_cancel *cancel;

    /* The path below the folder that the input was found in, or null if it was named itself. */
    const char *relative_path;
    bool is_from_manifest;
    /* A manifest's cells; null where empty. The last three are paths. */
    const char *singer;
    const char *song;
    const char *role;
    const char *pitch;
    const char *notes;
    const char *score;
} ws_input;

/* Inputs, with the strings that they point to. A zeroed list is empty. */
typedef struct {
    ws_input *items;
    size_t count;
    size_t capacity;
    ws_strings strings;
    const char *warning; /* a sentence about the manifest that they came from, or null */
} ws_inputs;

void ws_inputs_free(ws_inputs *inputs);

/* A path, or standard input for "-". */
ws_input ws_input_from_argument(const char *argument);
[[nodiscard]] int ws_input_from_audio(const whosings_audio *audio, ws_input *input,
                                      ws_error *error);
/* An input for 16 kHz mono samples. */
ws_input ws_input_from_samples(const char *name, const float *samples, size_t count);

/* An input with its accompaniment mixed in at this ratio, or alone for INFINITY. */
ws_input ws_input_at_sar(const ws_input *input, double sar_db);

/* Reads "left", "right" or a number from 1. */
[[nodiscard]] bool ws_parse_channel(const char *text, int *channel);

#endif
