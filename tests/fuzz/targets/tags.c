/* Tags give text or nothing. A cue sheet gives an error that names it, or tracks in order. */
#include "audio/cue.h"
#include "audio/tag_lists.h"
#include "base/encoding.h"
#include "fuzz/target.h"
#include "support/tag_bytes.h"

#define PADDING "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"

static const struct {
    const char *bytes;
    size_t size;
} EXAMPLES[] = {
    {WITH_SIZE(ID3_V24 PADDING)},
    {WITH_SIZE(ID3_V23_UTF16)},
    {WITH_SIZE(ID3_V22 PADDING)},
    {WITH_SIZE(ID3_ARTISTS)},
    {WITH_SIZE(ID3_UNSYNCHRONISED APE_V2)},
    {WITH_SIZE("RIFF\0\0\0\0WAVEid3 \33\0\0\0" ID3_V24)},
    {WITH_SIZE("\0\0\0\10ftyp\0\0\0\121moov\0\0\0\111udta\0\0\0\101meta\0\0\0\0\0\0\0\65ilst"
               "\0\0\0\55\251ART" MP4_VALUES)},
    {WITH_SIZE("\x30\x26\xb2\x75" PADDING "\0\0\0\0\1\0\0\0\0\0"
               "\x40\xa4\xd0\xd2\0\0\0\0\0\0\0\0\0\0\0\0\60\0\0\0\0\0\0\0"
               "\1\0\16\0A\0u\0t\0h\0o\0r\0\0\0\0\0\2\0B\0")},
    {WITH_SIZE("PERFORMER \"A\"\nFILE \"a b.wav\" WAVE\n TRACK 01 AUDIO\n  TITLE One\n"
               "  INDEX 01 00:00:00\n TRACK 02 AUDIO\n  INDEX 00 00:01:00\nFILE c.wav WAVE\n"
               "  INDEX 01 00:00:00\n TRACK 03 AUDIO\n  INDEX 01 03:20:74\n")},
};

void fuzz_example(ws_random *random, ws_bytes *bytes) {
    const size_t choice = ws_random_below(random, countof(EXAMPLES));
    fuzz_put(bytes, EXAMPLES[choice].bytes, EXAMPLES[choice].size);
}

static bool check_tags(const uint8_t *bytes, size_t size) {
    const ws_input file = {WS_INPUT_BYTES, "x", .bytes = bytes, .size = size};
    WS_OWNED(ws_source) *source = nullptr;
    WS_SCOPED(av_dict_free) AVDictionary *lists = nullptr;
    WS_SCOPED(av_dict_free) AVDictionary *trailing = nullptr;
    REQUIRE(!ws_source_open(&file, &source, nullptr));
    REQUIRE(!ws_read_tag_lists(source, &lists, &trailing, nullptr));
    return av_dict_count(lists) > 0;
}

static bool check_sheet(const uint8_t *bytes, size_t size) {
    WS_FREED char *text = ws_decode_unstated(bytes, size);
    WS_SCOPED(ws_cue_free) ws_cue_sheet sheet = {};
    ws_error error;
    REQUIRE(text);
    const int status = ws_cue_parse("x.cue", text, &sheet, &error);
    REQUIRE(!status || (status == WHOSINGS_ERROR_INPUT && strstr(error.message, "x.cue, line")));
    for (size_t i = 0; i < sheet.tracks.count; i++) {
        const ws_cue_track *track = &sheet.tracks.items[i];
        REQUIRE(track->number > 0 && track->start_s >= 0 && !strchr(track->file, '/'));
        REQUIRE(!i || track->file != track[-1].file || track->start_s > track[-1].start_s);
    }
    return !status && sheet.tracks.count;
}

bool fuzz_check(const uint8_t *bytes, size_t size) {
    return check_tags(bytes, size) + check_sheet(bytes, size) > 0;
}
