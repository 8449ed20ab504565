/* After ID3v2.2 to 2.4 and ID3v1 (id3.org), APEv2, the iTunes items of MP4, and the ASF
 * specification. Every size in a file is checked against what holds it. */
#include "audio/tag_lists.h"

#include "audio/stray_tags.h"
#include "base/encoding.h"

#include <libavutil/avstring.h>
#include <libavutil/intreadwrite.h>
#include <stdcountof.h>
#include <string.h>

/* Of a tag that is read whole, with its pictures. */
constexpr size_t MAX_TAG_SIZE = 32 << 20;
constexpr size_t MAX_VALUE_SIZE = 1 << 16;
constexpr int MAX_PARTS = 1000; /* chunks, boxes or items, in one list */

typedef struct {
    ws_source *source;
    int64_t file_size;
    AVDictionary **lists, **trailing;
    ws_bytes bytes;
} tag_reader;

/* Leaves fewer bytes at the end of the file, and none for a place outside it. */
[[nodiscard]] static int load(tag_reader *own, int64_t offset, size_t size, ws_error *error) {
    own->bytes.count = 0;
    const bool is_inside = offset >= 0 && offset < own->file_size;
    size = is_inside ? WS_MIN(WS_MIN(size, MAX_TAG_SIZE), (size_t)(own->file_size - offset)) : 0;
    WS_TRY(ws_array_reserve(&own->bytes, size + 1, error));
    for (size_t count = 1; count && own->bytes.count < size; own->bytes.count += count) {
        WS_TRY(ws_source_read(own->source, offset + (int64_t)own->bytes.count,
                              own->bytes.items + own->bytes.count, size - own->bytes.count, &count,
                              error));
    }
    return 0;
}

static bool has(const tag_reader *own, size_t size, size_t at, const char *mark) {
    return own->bytes.count >= size && memcmp(own->bytes.items + at, mark, strlen(mark)) == 0;
}

/* Appends values that zero bytes part. With no `key`, the first value is the key. */
[[nodiscard]] static int append(AVDictionary **tags, const char *key, const uint8_t *bytes,
                                size_t size, const char *encoding, ws_error *error) {
    size_t length = 0;
    WS_FREED char *text = ws_decode(bytes, WS_MIN(size, MAX_VALUE_SIZE), encoding, &length);
    if (!text) {
        return ws_fail_memory(error);
    }
    const char *value = key ? text : text + strlen(text) + 1;
    key = key ? key : text;
    for (; value < text + length; value += strlen(value) + 1) {
        const AVDictionaryEntry *before = av_dict_get(*tags, key, nullptr, 0);
        av_strstart(value, "\xef\xbb\xbf", &value); /* each UTF-16 value has its own mark */
        if (!*value || (before && strlen(before->value) > MAX_VALUE_SIZE)) {
            continue;
        }
        if ((before && av_dict_set(tags, key, ";", AV_DICT_APPEND) < 0) ||
            av_dict_set(tags, key, value, AV_DICT_APPEND) < 0) {
            return ws_fail_memory(error);
        }
    }
    return 0;
}

/* Takes out the zero that was put after each 0xff. Gives the new size. */
static size_t resynchronise(uint8_t *bytes, size_t size) {
    size_t kept = 0;
    for (size_t i = 0; i < size; i++) {
        bytes[kept++] = bytes[i];
        i += bytes[i] == 0xff && i + 1 < size && !bytes[i + 1];
    }
    return kept;
}

static size_t seven_bit_size(const uint8_t *bytes) {
    return (size_t)bytes[0] << 21 | (size_t)bytes[1] << 14 | (size_t)bytes[2] << 7 | bytes[3];
}

[[nodiscard]] static int take_frame(tag_reader *own, const char *id, const uint8_t *body,
                                    size_t size, ws_error *error) {
    static const char *const encodings[] = {"WINDOWS-1252", "UTF-16", "UTF-16BE", "UTF-8"};
    const char *key = av_match_name(id, "TPE1,TP1")   ? "artist"
                      : av_match_name(id, "TPE2,TP2") ? "albumartist"
                                                      : nullptr;
    return size > 1 && *body < countof(encodings) && (key || av_match_name(id, "TXXX,TXX"))
               ? append(own->lists, key, body + 1, size - 1, encodings[*body], error)
               : 0;
}

[[nodiscard]] static int read_id3v2(tag_reader *own, int64_t offset, ws_error *error) {
    constexpr size_t HEADER_SIZE = 10;
    enum {
        IS_UNSYNCHRONISED = 0x80,
        IS_EXTENDED = 0x40
    };
    enum {
        V4_HAS_LENGTH = 1,
        V4_IS_UNSYNCHRONISED = 2,
        V4_IS_OPAQUE = 0x4c,
        V3_IS_OPAQUE = 0xe0
    };
    WS_TRY(load(own, offset, HEADER_SIZE, error));
    if (!has(own, HEADER_SIZE, 0, "ID3")) {
        return 0;
    }
    const int version = own->bytes.items[3];
    const int flags = own->bytes.items[5];
    WS_TRY(load(own, offset + (int64_t)HEADER_SIZE, seven_bit_size(own->bytes.items + 6), error));
    uint8_t *tag = own->bytes.items;
    const bool is_unsynchronised = flags & IS_UNSYNCHRONISED;
    const size_t end =
        is_unsynchronised && version < 4 ? resynchronise(tag, own->bytes.count) : own->bytes.count;
    size_t at = 0;
    if (flags & IS_EXTENDED && end >= 4) {
        at = version < 4 ? 4 + (size_t)AV_RB32(tag) : seven_bit_size(tag);
    }
    const size_t head = version < 3 ? 6 : 10;
    for (int i = 0; i < MAX_PARTS && at + head <= end && tag[at]; i++) {
        char id[5] = {};
        memcpy(id, tag + at, version < 3 ? 3 : 4);
        const int form = version < 3 ? 0 : tag[at + 9];
        size_t size = version < 3   ? AV_RB24(tag + at + 3)
                      : version < 4 ? AV_RB32(tag + at + 4)
                                    : seven_bit_size(tag + at + 4);
        uint8_t *body = tag + at + head;
        at += head + size;
        if (at > end || form & (version < 4 ? V3_IS_OPAQUE : V4_IS_OPAQUE)) {
            continue;
        }
        if (version >= 4 && (is_unsynchronised || form & V4_IS_UNSYNCHRONISED)) {
            size = resynchronise(body, size);
        }
        const size_t skipped = version >= 4 && form & V4_HAS_LENGTH ? WS_MIN(size, 4) : 0;
        WS_TRY(take_frame(own, id, body + skipped, size - skipped, error));
    }
    return 0;
}

[[nodiscard]] static int read_chunks(tag_reader *own, bool is_big_endian, ws_error *error) {
    int64_t offset = 12;
    for (int i = 0; i < MAX_PARTS; i++) {
        WS_TRY(load(own, offset, 8, error));
        if (own->bytes.count < 8 || has(own, 8, 0, "id3 ") || has(own, 8, 0, "ID3 ")) {
            return read_id3v2(own, offset + 8, error);
        }
        const uint8_t *size = own->bytes.items + 4;
        offset += 8 + (((int64_t)(is_big_endian ? AV_RB32(size) : AV_RL32(size)) + 1) & ~1);
    }
    return 0;
}

/* The boxes that lead to an item's values, each with the size of its header. */
static const struct {
    const char *type;
    int depth, header_size;
    const char *key;
} BOXES[] = {{"moov", 0, 8, nullptr}, {"udta", 1, 8, nullptr},     {"meta", 2, 12, nullptr},
             {"ilst", 3, 8, nullptr}, {"\251ART", 4, 8, "artist"}, {"aART", 4, 8, "albumartist"},
             {"----", 4, 8, nullptr}};

// NOLINTNEXTLINE(misc-no-recursion): no deeper than BOXES
[[nodiscard]] static int read_boxes(tag_reader *own, int64_t offset, int64_t end, int depth,
                                    const char *key, ws_error *error) {
    constexpr size_t HEAD_SIZE = 24;
    constexpr int64_t VALUE_AT = 16;
    for (int i = 0; i < MAX_PARTS && end - offset >= 8; i++) {
        WS_TRY(load(own, offset, HEAD_SIZE, error));
        uint8_t head[HEAD_SIZE] = {};
        memcpy(head, own->bytes.items, own->bytes.count);
        const int64_t size = AV_RB32(head) == 1 ? (int64_t)AV_RB64(head + 8) : AV_RB32(head);
        if (size < 8 || size > end - offset) {
            break;
        }
        if (has(own, HEAD_SIZE, 4, "name") && size == 19 && has(own, HEAD_SIZE, 12, "ARTISTS")) {
            key = "artists";
        } else if (key && has(own, 8, 4, "data") && size > VALUE_AT) {
            WS_TRY(load(own, offset + VALUE_AT, WS_MIN((size_t)(size - VALUE_AT), MAX_VALUE_SIZE),
                        error));
            WS_TRY(append(own->lists, key, own->bytes.items, own->bytes.count,
                          AV_RB32(head + 8) == 2 ? "UTF-16BE" : "UTF-8", error));
        }
        for (size_t b = 0; b < countof(BOXES); b++) {
            if (BOXES[b].depth == depth && memcmp(head + 4, BOXES[b].type, 4) == 0) {
                WS_TRY(read_boxes(own, offset + BOXES[b].header_size, offset + size, depth + 1,
                                  BOXES[b].key, error));
            }
        }
        offset += size;
    }
    return 0;
}

/* An attribute of the Extended Content Description, of which there may be several of one name. */
[[nodiscard]] static int read_attributes(tag_reader *own, ws_error *error) {
    const uint8_t *bytes = own->bytes.items;
    const size_t end = own->bytes.count;
    size_t at = 2;
    for (int i = 0; i < MAX_PARTS && at + 2 <= end && at + AV_RL16(bytes + at) + 6 <= end; i++) {
        const size_t name_size = AV_RL16(bytes + at);
        const uint8_t *value = bytes + at + name_size + 6;
        const size_t size = AV_RL16(value - 2);
        WS_FREED char *name = ws_decode(bytes + at + 2, name_size, "UTF-16LE", nullptr);
        if (!name) {
            return ws_fail_memory(error);
        }
        at += name_size + 6 + size;
        if (at <= end && AV_RL16(value - 4) == 0 && av_match_name(name, "Author,WM/ARTISTS")) {
            WS_TRY(append(own->lists, "artists", value, size, "UTF-16LE", error));
        }
    }
    return 0;
}

[[nodiscard]] static int read_asf(tag_reader *own, ws_error *error) {
    constexpr int64_t HEAD_SIZE = 24;
    int64_t offset = 30;
    const uint32_t count = AV_RL32(own->bytes.items + 24);
    for (uint32_t i = 0; i < WS_MIN(count, (uint32_t)MAX_PARTS); i++) {
        WS_TRY(load(own, offset, HEAD_SIZE, error));
        const int64_t size =
            own->bytes.count == HEAD_SIZE ? (int64_t)AV_RL64(own->bytes.items + 16) : 0;
        if (size < HEAD_SIZE || size > own->file_size) {
            break;
        }
        if (has(own, HEAD_SIZE, 0, "\x40\xa4\xd0\xd2")) {
            WS_TRY(load(own, offset + HEAD_SIZE, (size_t)(size - HEAD_SIZE), error));
            return read_attributes(own, error);
        }
        offset += size;
    }
    return 0;
}

[[nodiscard]] static int read_ape(tag_reader *own, int64_t end, AVDictionary **tags,
                                  ws_error *error) {
    constexpr size_t FOOTER_SIZE = 32;
    constexpr uint32_t IS_NOT_TEXT = 6;
    WS_TRY(load(own, end - (int64_t)FOOTER_SIZE, FOOTER_SIZE, error));
    if (!has(own, FOOTER_SIZE, 0, "APETAGEX") || AV_RL32(own->bytes.items + 12) < FOOTER_SIZE) {
        return 0;
    }
    const size_t size = AV_RL32(own->bytes.items + 12);
    WS_TRY(load(own, end - (int64_t)size, size - FOOTER_SIZE, error));
    own->bytes.items[own->bytes.count] = 0;
    size_t at = 0;
    for (int i = 0; i < MAX_PARTS && at + 8 < own->bytes.count; i++) {
        const uint8_t *item = own->bytes.items + at;
        const char *key = (const char *)item + 8;
        const size_t value_at = at + 8 + strlen(key) + 1;
        at = value_at + AV_RL32(item);
        if (at <= own->bytes.count && !(AV_RL32(item + 4) & IS_NOT_TEXT)) {
            WS_TRY(append(tags, key, own->bytes.items + value_at, at - value_at, "UTF-8", error));
        }
    }
    return 0;
}

/* Its encoding is left to the caller, since programs have written both Latin-1 and UTF-8. */
[[nodiscard]] static int read_id3v1(tag_reader *own, ws_error *error) {
    static const char *const keys[] = {"title", "artist", "album"};
    constexpr size_t FIELD_SIZE = 30;
    for (size_t i = 0; i < countof(keys); i++) {
        char value[FIELD_SIZE + 1] = {};
        memcpy(value, own->bytes.items + 3 + i * FIELD_SIZE, FIELD_SIZE);
        for (size_t length = strlen(value); length && value[length - 1] == ' ';) {
            value[--length] = '\0';
        }
        if (av_dict_set(own->trailing, keys[i], value, AV_DICT_DONT_OVERWRITE) < 0) {
            return ws_fail_memory(error);
        }
    }
    return 0;
}

[[nodiscard]] static int read_end(tag_reader *own, bool is_ape_native, ws_error *error) {
    constexpr size_t ID3V1_SIZE = 128;
    const int64_t last = own->file_size - (int64_t)ID3V1_SIZE;
    WS_TRY(load(own, last, ID3V1_SIZE, error));
    const bool has_id3v1 = has(own, ID3V1_SIZE, 0, "TAG");
    WS_TRY(read_ape(own, has_id3v1 ? last : own->file_size,
                    is_ape_native ? own->lists : own->trailing, error));
    WS_TRY(load(own, last, ID3V1_SIZE, error));
    return has(own, ID3V1_SIZE, 0, "TAG") ? read_id3v1(own, error) : 0;
}

[[nodiscard]] static int read_all(tag_reader *own, ws_error *error) {
    constexpr size_t HEAD_SIZE = 30;
    WS_TRY(ws_source_size(own->source, &own->file_size, error));
    WS_TRY(load(own, 0, HEAD_SIZE, error));
    if (has(own, HEAD_SIZE, 4, "ftyp")) {
        return read_boxes(own, 0, own->file_size, 0, nullptr, error);
    }
    if (has(own, HEAD_SIZE, 0, "\x30\x26\xb2\x75")) {
        return read_asf(own, error);
    }
    if (has(own, HEAD_SIZE, 0, "RIFF") || has(own, HEAD_SIZE, 0, "FORM")) {
        return read_chunks(own, has(own, HEAD_SIZE, 0, "FORM"), error);
    }
    /* Another format may follow an ID3v2 tag, so then APEv2 only fills gaps. */
    const bool has_id3v2 = ws_tag_size(own->bytes.items, (int)own->bytes.count) > 0;
    WS_TRY(read_id3v2(own, 0, error));
    return read_end(own, !has_id3v2, error);
}

int ws_read_tag_lists(ws_source *source, AVDictionary **lists, AVDictionary **trailing,
                      ws_error *error) {
    tag_reader own = {source, .lists = lists, .trailing = trailing};
    const int status = read_all(&own, error);
    free(own.bytes.items);
    return status;
}
