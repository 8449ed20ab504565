/* A MIDI file gives an error that names it, or a melody of ordered notes that survives writing. */
#include "fuzz/target.h"
#include "hum/line.h"
#include "notes/midi_write.h"
#include "notes/score.h"

#include <libavutil/intreadwrite.h>
#include <math.h>
#include <string.h>

#define PUT(bytes, text) fuzz_put((bytes), (text), sizeof(text) - 1)

static void put_track(ws_random *random, ws_bytes *bytes) {
    static const char *const metas[] = {"\xff\3\3vox",      "\xff\5\3la ",      "\xff\1\3la ",
                                        "\xff\x51\3\7\1\1", "\xff\x58\3\6\3\1", "\xf0\4\1\2\3\xf7"};
    PUT(bytes, "MTrk\0\0\0\0");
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
    PUT(bytes, "\0\xff\x2f\0");
    AV_WB32(bytes->items + start - 4, bytes->count - start);
}

void fuzz_example(ws_random *random, ws_bytes *bytes) {
    static const uint16_t divisions[] = {96, 480, 0xe728};
    if (ws_random_below(random, 8) == 0) {
        PUT(bytes, "RIFF....RMIDdata....");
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

static void check_score(const ws_notes *score) {
    REQUIRE(score->count > 0);
    for (size_t i = 0; i < score->count; i++) {
        const ws_note *note = &score->items[i];
        REQUIRE(note->onset_s >= (i ? note[-1].offset_s : 0) && note->offset_s > note->onset_s);
        REQUIRE(note->midi >= 0 && note->midi <= 127 && note->bar >= 1 && note->beat >= 1);
    }
    ws_line line;
    REQUIRE(!ws_line_from_notes(score, &line, nullptr) && isfinite(ws_line_length_s(&line)));
    ws_line_free(&line);

    ws_bytes file = {};
    ws_midi again;
    REQUIRE(!ws_midi_encode(score, &file, nullptr));
    REQUIRE(!ws_midi_parse(file.items, file.count, "again.mid", &again, nullptr));
    REQUIRE(again.part_count == 1 && again.parts[0].notes.count == score->count);
    ws_midi_free(&again);
    ws_array_free(&file);
}

bool fuzz_check(const uint8_t *bytes, size_t size) {
    ws_error error;
    ws_midi midi;
    ws_notes score = {};
    const bool is_refused = ws_midi_parse(bytes, size, "x.mid", &midi, &error) ||
                            ws_score_from_midi(&midi, "x.mid", nullptr, &score, &error);
    if (is_refused) {
        REQUIRE(error.code == WHOSINGS_ERROR_INPUT && strstr(error.message, "x.mid"));
    } else {
        check_score(&score);
    }
    ws_array_free(&score);
    ws_midi_free(&midi);
    return !is_refused;
}
