#include "voice/separation.h"

#include "voice/feed.h"
#include "voice/hearing.h"
#include "voice/sinusoidal.h"

static int pass_block(void *context, const float *frames, size_t frame_count, const float *mono,
                      size_t mono_count, ws_error *error) {
    (void)mono;
    (void)mono_count;
    const ws_stem_sink *stems = context;
    return stems->take(stems->context, frames, frames, frame_count, error);
}

static int pass_through(const void *state, ws_reader *reader, const ws_split *wanted,
                        ws_error *error) {
    (void)state;
    ws_stem_sink stems = wanted->stems;
    return ws_feed(reader, pass_block, &stems, error);
}

static const ws_separation NONE = {.name = "none", .split = pass_through};

static const ws_separation *const SEPARATIONS[] = {
    &ws_network_separation,
    &ws_sinusoidal_separation,
    &NONE,
};

const ws_separation *ws_separation_at(size_t index) {
    return index < WS_COUNT(SEPARATIONS) ? SEPARATIONS[index] : NULL;
}

int ws_separator_open(ws_separator *separator, const ws_separation *separation, const char *models,
                      ws_error *error) {
    *separator = (ws_separator){separation, NULL};
    return separation->load ? separation->load(models, &separator->state, error) : 0;
}

void ws_separator_close(ws_separator *separator) {
    if (separator->state) {
        separator->separation->unload(separator->state);
    }
    *separator = (ws_separator){0};
}
