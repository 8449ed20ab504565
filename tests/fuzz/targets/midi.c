#include "fuzz/scores.h"

#include <libavutil/intreadwrite.h>

static void put_track(ws_random *random, ws_bytes *bytes) {
    static const char *const metas[] = {"\xff\3\3vox",      "\xff\5\3la ",      "\xff\1\3la ",
                                        "\xff\x51\3\7\1\1", "\xff\x58\3\6\3\1", "\xf0\4\1\2\3\xf7",
                                        "\xe0\1\x70",       "\xff\x59\2\3\1"};
    FUZZ_PUT(bytes, "MTrk\0\0\0\0");
    const size_t start = bytes->count;
    const uint8_t channel = (uint8_t)ws_random_below(random, WS_MIDI_DRUM_CHANNEL);
    for (size_t i = 1 + ws_random_below(random, 12); i; i--) {
        const uint8_t key = (uint8_t)(48 + ws_random_below(random, 24));
        const uint8_t rest = (uint8_t)ws_random_below(random, 128);
        const uint8_t note[] = {rest, 0x90 | channel, key, 64, 0x81, 0, key, 0, 0};
        fuzz_put(bytes, note, sizeof note);
        const char *meta = FUZZ_PICK(random, metas);
        fuzz_put(bytes, meta, strlen(meta));
    }
    FUZZ_PUT(bytes, "\0\xff\x2f\0");
    AV_WB32(bytes->items + start - 4, bytes->count - start);
}

void fuzz_example(ws_random *random, ws_bytes *bytes) {
    static const uint16_t divisions[] = {96, 480, 0xe728};
    if (ws_random_below(random, 8) == 0) {
        FUZZ_PUT(bytes, "RIFF....RMIDdata....");
    }
    const size_t track_count = 1 + ws_random_below(random, 3);
    uint8_t header[14] = "MThd\0\0\0\6";
    AV_WB16(header + 8, ws_random_below(random, 3));
    AV_WB16(header + 10, track_count);
    AV_WB16(header + 12, FUZZ_PICK(random, divisions));
    fuzz_put(bytes, header, sizeof header);
    for (size_t i = 0; i < track_count; i++) {
        put_track(random, bytes);
    }
}

bool fuzz_check(const uint8_t *bytes, size_t size) {
    return fuzz_check_score(ws_midi_parse, bytes, size);
}
