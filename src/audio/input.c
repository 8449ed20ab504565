#include "audio/input.h"

#include <libavutil/avstring.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

void ws_inputs_free(ws_inputs *inputs) {
    ws_strings_free(&inputs->strings);
    ws_array_free(inputs);
}

ws_input ws_input_from_argument(const char *argument) {
    return (ws_input){.kind = strcmp(argument, "-") == 0 ? WS_INPUT_DESCRIPTOR : WS_INPUT_PATH,
                      .name = argument,
                      .descriptor = STDIN_FILENO};
}

int ws_input_from_audio(const whosings_audio *audio, ws_input *input, ws_error *error) {
    *input = (ws_input){.name = audio->path ? audio->path : "audio",
                        .descriptor = audio->descriptor,
                        .bytes = audio->bytes,
                        .size = audio->size,
                        .offset = audio->offset,
                        .samples = audio->samples,
                        .frame_count = audio->frame_count,
                        .sample_rate = audio->sample_rate,
                        .channel_count = audio->channel_count};
    if (audio->samples) {
        input->kind = WS_INPUT_SAMPLES;
    } else if (audio->bytes) {
        input->kind = WS_INPUT_BYTES;
    } else if (audio->has_descriptor) {
        input->kind = audio->size ? WS_INPUT_EXTENT : WS_INPUT_DESCRIPTOR;
    } else if (!audio->path) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE,
                       "a recording needs samples, bytes, a descriptor or a path");
    }
    return 0;
}

ws_input ws_input_from_samples(const char *name, const float *samples, size_t count) {
    return (ws_input){.kind = WS_INPUT_SAMPLES,
                      .name = name,
                      .samples = samples,
                      .frame_count = count,
                      .sample_rate = WS_SAMPLE_RATE,
                      .channel_count = 1};
}

ws_input ws_input_at_sar(const ws_input *input, double sar_db) {
    ws_input mixed = *input;
    mixed.mix.adds_accompaniment = isfinite(sar_db);
    mixed.mix.sar_db = sar_db;
    return mixed;
}

bool ws_parse_channel(const char *text, int *channel) {
    double number;
    if (av_strcasecmp(text, "left") == 0) {
        number = 1;
    } else if (av_strcasecmp(text, "right") == 0) {
        number = 2;
    } else if (!ws_parse_number(text, &number) || number < 1 || number > WS_MAX_CHANNELS ||
               number != floor(number)) {
        return false;
    }
    *channel = (int)number;
    return true;
}
