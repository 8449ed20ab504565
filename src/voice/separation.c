#include "voice/separation.h"

#include "voice/block_reader.h"
#include "voice/network_separation.h"
#include "voice/sinusoidal.h"

#include <stdcountof.h>

[[nodiscard]] static int pass_block(void *context, const float *frames, size_t frame_count,
                                    const float *, size_t, ws_error *error) {
    const ws_stem_sink *stems = context;
    return stems->take(stems->context, frames, frames, frame_count, error);
}

[[nodiscard]] static int pass_through(const void *, ws_reader *reader, const ws_split *wanted,
                                      ws_error *error) {
    ws_stem_sink stems = wanted->stems;
    return ws_read_blocks(reader, pass_block, &stems, error);
}

static const ws_separation NONE = {.name = "none", .split = pass_through};

static const ws_separation *const SEPARATIONS[] = {
    &ws_network_separation,
    &ws_sinusoidal_separation,
    &NONE,
};

const ws_separation *ws_separation_at(size_t index) {
    return index < countof(SEPARATIONS) ? SEPARATIONS[index] : nullptr;
}

int ws_separator_open(ws_separator *separator, const ws_separation *separation, const char *models,
                      ws_error *error) {
    *separator = (ws_separator){separation, nullptr};
    return separation->load ? separation->load(models, &separator->state, error) : 0;
}

void ws_separator_close(ws_separator *separator) {
    if (separator->state) {
        separator->separation->unload(separator->state);
    }
    *separator = (ws_separator){};
}
