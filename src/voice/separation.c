#include "voice/separation.h"

static int pass_through(const void *state, ws_reader *reader, ws_voice_sink *sink, void *context,
                        ws_error *error) {
    (void)state;
    float samples[4096];
    for (;;) {
        size_t count;
        WS_TRY(ws_reader_read(reader, samples, WS_COUNT(samples), &count, error));
        if (!count) {
            return 0;
        }
        WS_TRY(sink(context, samples, samples, count, error));
    }
}

static const ws_separation NONE = {.name = "none", .run = pass_through};

static const ws_separation *const SEPARATIONS[] = {
    &NONE,
};

const ws_separation *ws_separation_at(size_t index) {
    return index < WS_COUNT(SEPARATIONS) ? SEPARATIONS[index] : NULL;
}
