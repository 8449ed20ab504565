#include "audio/chunks.h"

#include "audio/stray_tags.h"

#include <libavutil/intreadwrite.h>
#include <string.h>

constexpr int FILE_HEADER_SIZE = 12;
constexpr int CHUNK_HEADER_SIZE = 8;
constexpr int RF64_DATA_SIZE_AT = 28;
/* Less is padding. */
constexpr int MIN_SURPLUS = 4096;
constexpr int MAX_CHUNKS = 1000;

typedef struct {
    uint8_t bytes[40];
    size_t size;
} piece;

static bool starts_with(const piece *at, const char *name) {
    return memcmp(at->bytes, name, 4) == 0;
}

static bool has_chunk_name(const piece *at) {
    for (int i = 0; i < 4; i++) {
        if (at->bytes[i] < ' ' || at->bytes[i] > '~') {
            return false;
        }
    }
    return true;
}

[[nodiscard]] static int read_piece(ws_source *source, int64_t offset, piece *at, ws_error *error) {
    *at = (piece){};
    return ws_source_read(source, offset, at->bytes, sizeof at->bytes, &at->size, error);
}

int ws_find_surplus(ws_source *source, ws_surplus *surplus, ws_error *error) {
    *surplus = WS_SURPLUS_NONE;
    piece head;
    WS_TRY(read_piece(source, 0, &head, error));
    const bool is_aiff = starts_with(&head, "FORM");
    const bool is_rf64 = starts_with(&head, "RF64") || starts_with(&head, "BW64");
    if (!is_aiff && !is_rf64 && !starts_with(&head, "RIFF")) {
        return 0;
    }
    int64_t file_size;
    WS_TRY(ws_source_size(source, &file_size, error));
    ws_surplus next = WS_SURPLUS_NONE; /* what it would be, if no chunk came next */
    int64_t offset = FILE_HEADER_SIZE;
    for (int i = 0; i < MAX_CHUNKS && file_size - offset >= MIN_SURPLUS; i++) {
        piece at;
        WS_TRY(read_piece(source, offset, &at, error));
        /* Not every program pads a chunk of odd size. */
        if (offset % 2 && !has_chunk_name(&at)) {
            WS_TRY(read_piece(source, ++offset, &at, error));
        }
        const bool is_sound = starts_with(&at, is_aiff ? "SSND" : "data");
        const uint64_t size = is_sound && is_rf64 ? AV_RL64(head.bytes + RF64_DATA_SIZE_AT)
                              : is_aiff           ? AV_RB32(at.bytes + 4)
                                                  : AV_RL32(at.bytes + 4);
        const bool fits = size <= (uint64_t)(file_size - offset);
        if (ws_tag_size(at.bytes, (int)at.size) || (is_sound && !fits)) {
            break;
        }
        if (memcmp(at.bytes, head.bytes, 4) == 0 || !has_chunk_name(&at) || !fits) {
            *surplus = memcmp(at.bytes, head.bytes, 4) == 0 ? WS_SURPLUS_OTHER : next;
            break;
        }
        next = is_sound && !is_aiff ? WS_SURPLUS_SAMPLES
               : is_sound || next   ? WS_SURPLUS_OTHER
                                    : WS_SURPLUS_NONE;
        offset += CHUNK_HEADER_SIZE + (int64_t)size;
    }
    return 0;
}
