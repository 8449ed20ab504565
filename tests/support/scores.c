#include "support/scores.h"

#include "base/scope.h"
#include "notes/segment.h"
#include "support/test.h"
#include "support/tunes.h"

#include <libavutil/intreadwrite.h>
#include <math.h>

constexpr int QUARTER_TICKS = 480;

typedef struct {
    long tick;
    int order; /* within a tick */
    uint8_t bytes[7];
    size_t size;
} event;

typedef WS_ARRAY(event) events;

static int compare_events(const void *left, const void *right) {
    const event *a = left;
    const event *b = right;
    return a->tick != b->tick ? (int)(a->tick - b->tick) : a->order - b->order;
}

static void add(events *list, event added) {
    ASSERT_OK(ws_array_push(list, added, &test_error));
}

static void put(ws_bytes *file, const void *bytes, size_t size) {
    ASSERT_OK(ws_array_append(file, bytes, size, &test_error));
}

static void add_notes(events *list, const test_track *track, const ws_notes *notes) {
    const uint8_t channel = (uint8_t)track->channel;
    for (size_t i = 0; i < notes->count; i++) {
        const ws_note *note = &notes->items[i];
        const int bend = i % 2 ? track->bend : 0;
        const uint8_t key = (uint8_t)(note->midi - bend);
        const long onset = lround(2 * QUARTER_TICKS * note->onset_s);
        const int wheel = WS_MIN(8192 + 4096 * bend, 16383);
        if (track->bend) {
            add(list, (event){onset, 1, {0xe0 | channel, wheel & 127, wheel >> 7}, 3});
        }
        add(list, (event){onset, 2, {0x90 | channel, key, 80}, 3});
        add(list, (event){lround(2 * QUARTER_TICKS * note->offset_s), 0, {0x80 | channel, key}, 3});
    }
}

static void put_track(ws_bytes *file, const test_track *track, int upbeat) {
    WS_FREED events list = {};
    for (size_t i = 0; i < countof(track->notes); i++) {
        add_notes(&list, track, &track->notes[i]);
    }
    if (upbeat) {
        add(&list, (event){0, 0, {0xff, 0x58, 4, upbeat, 2, 24, 8}, 7});
        add(&list, (event){(long)upbeat * QUARTER_TICKS, 0, {0xff, 0x58, 4, 4, 2, 24, 8}, 7});
    }
    ck_assert_ptr_nonnull(list.items);
    qsort(list.items, list.count, sizeof(event), compare_events);
    put(file, "MTrk....", 8);
    const size_t start = file->count;
    put(file, (uint8_t[]){0, 0xff, 3, strlen(track->name)}, 4);
    put(file, track->name, strlen(track->name));
    for (size_t i = 0; i < list.count; i++) {
        const long wait = list.items[i].tick - (i ? list.items[i - 1].tick : 0);
        put(file, (uint8_t[]){0x80 | wait >> 14, 0x80 | (wait >> 7 & 127), wait & 127}, 3);
        put(file, list.items[i].bytes, list.items[i].size);
    }
    put(file, "\0\xff\x2f\0", 4);
    AV_WB32(file->items + start - 4, file->count - start);
}

void test_write_tracks(const char *path, const test_track *tracks, size_t count, int upbeat) {
    WS_FREED ws_bytes file = {};
    put(&file, "MThd\0\0\0\6\0\1", 10);
    put(&file, (uint8_t[]){0, count, QUARTER_TICKS >> 8, QUARTER_TICKS & 255}, 4);
    for (size_t i = 0; i < count; i++) {
        put_track(&file, &tracks[i], i ? 0 : upbeat);
    }
    test_write_file(path, file.items, file.count);
}

ws_transcription test_hear(const ws_notes *sung, float vibrato_semitones) {
    ws_transcription heard = {.pitch = test_pitch_of(sung, vibrato_semitones)};
    ASSERT_OK(ws_segment_pitch(&heard.pitch, &heard.notes, &test_error));
    return heard;
}

ws_performance test_grade(const ws_notes *sung, const char *score, const char *track) {
    WS_SCOPED(ws_sheet_free) ws_sheet sheet = {};
    ASSERT_OK(
        ws_sheet_read_written(nullptr, &(ws_input){.name = score}, track, &sheet, &test_error));
    ws_performance take = {.heard = test_hear(sung, 0)};
    ASSERT_OK(ws_performance_judge(&take, &sheet, &(ws_marking){}, &test_error));
    return take;
}
