#include "voice/separation.h"

#include "voice/block_reader.h"
#include "voice/network_separation.h"
#include "voice/presence.h"
#include "voice/sinusoidal.h"

#include <math.h>
#include <stdcountof.h>

[[nodiscard]] static int pass_block(void *context, const float *frames, size_t frame_count,
                                    const float *, size_t, ws_error *error) {
    const ws_stem_sink *stems = context;
    return stems->take(stems->context, frames, frames, frame_count, error);
}

[[nodiscard]] static int pass_through(const ws_network *, ws_reader *reader, const ws_split *wanted,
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

int ws_separate_sung(const ws_separator *separator, ws_reader *reader, ws_stem_sink stems,
                     double *voice_s, ws_error *error) {
    ws_presence presence = {};
    const ws_split wanted = {stems, ws_presence_sink(&presence), .is_gated = true};
    WS_TRY(separator->separation->split(separator->network, reader, &wanted, error));
    *voice_s = separator->separation->track ? ws_presence_voice_s(&presence) : NAN;
    return 0;
}

int ws_append_accompaniment(ws_floats *accompaniment, const float *mixture, const float *voice,
                            size_t count, ws_error *error) {
    WS_TRY(ws_array_reserve(accompaniment, count, error));
    float *rest = accompaniment->items + accompaniment->count;
    for (size_t i = 0; i < count; i++) {
        rest[i] = mixture[i] - voice[i];
    }
    accompaniment->count += count;
    return 0;
}
