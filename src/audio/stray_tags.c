#include "audio/stray_tags.h"

#include "base/array.h"

#include <libavutil/intreadwrite.h>
#include <string.h>

constexpr int ID3V1_SIZE = 128;
constexpr int ID3V2_HEADER_SIZE = 10;
constexpr int APE_HEADER_SIZE = 32;
constexpr int APE_IS_HEADER = 1 << 29;

int64_t ws_tag_size(const uint8_t *bytes, int size) {
    if (size >= ID3V2_HEADER_SIZE && memcmp(bytes, "ID3", 3) == 0) {
        return ID3V2_HEADER_SIZE + (bytes[6] << 21 | bytes[7] << 14 | bytes[8] << 7 | bytes[9]);
    }
    if (size >= APE_HEADER_SIZE && memcmp(bytes, "APETAGEX", 8) == 0) {
        const int64_t rest = AV_RL32(bytes + 20) & APE_IS_HEADER ? AV_RL32(bytes + 12) : 0;
        return APE_HEADER_SIZE + rest;
    }
    return size >= 3 && memcmp(bytes, "TAG", 3) == 0 ? ID3V1_SIZE : 0;
}

void ws_cut_leading_tags(AVPacket *packet, int64_t *owed) {
    while (packet->size && (*owed || (*owed = ws_tag_size(packet->data, packet->size)))) {
        const int count = (int)WS_MIN(*owed, packet->size);
        packet->data += count;
        packet->size -= count;
        *owed -= count;
    }
}

void ws_cut_final_tag(AVPacket *packet) {
    const int start = packet->size - ID3V1_SIZE;
    if (start >= 0 && memcmp(packet->data + start, "TAG", 3) == 0) {
        packet->size = start;
    }
}
