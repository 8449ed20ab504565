#include "audio/input.h"

#include <libavutil/avstring.h>
#include <math.h>

void ws_inputs_free(ws_inputs *inputs) {
    ws_strings_free(&inputs->strings);
    ws_array_free(inputs);
}

ws_input ws_input_from_samples(const char *name, const float *samples, size_t count) {
    return (ws_input){.kind = WS_INPUT_SAMPLES,
                      .name = name,
                      .samples = samples,
                      .frame_count = count,
                      .sample_rate = WS_SAMPLE_RATE,
                      .channel_count = 1};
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
