#include "output/report.h"

#include "output/embedded.h"
#include "output/json.h"

#include <libavutil/base64.h>
#include <string.h>

/* Nothing else can end a script element, and in JSON this character occurs only within strings. */
static int write_without_markup(void *sink, const char *bytes, size_t size) {
    for (const char *mark; (mark = memchr(bytes, '<', size));) {
        ws_sink_bytes(sink, bytes, (size_t)(mark - bytes));
        ws_sink_text(sink, "\\u003c");
        size -= (size_t)(mark + 1 - bytes);
        bytes = mark + 1;
    }
    ws_sink_bytes(sink, bytes, size);
    return 0;
}

static void write_bytes(ws_sink *sink, const char *id, const void *bytes, size_t size) {
    constexpr int PIECE_SIZE = 3 * 1024;
    ws_sink_text(sink, "<script type=\"application/octet-stream\" id=\"");
    ws_sink_text(sink, id);
    ws_sink_text(sink, "\">");
    for (size_t done = 0; done < size; done += PIECE_SIZE) {
        char text[AV_BASE64_SIZE(PIECE_SIZE)];
        ws_sink_text(sink, av_base64_encode(text, sizeof text, (const uint8_t *)bytes + done,
                                            (int)WS_MIN(size - done, PIECE_SIZE)));
    }
    ws_sink_text(sink, "</script>\n");
}

/* Writes the template up to its next slot, and returns what follows the slot. */
static const char *write_until(ws_sink *sink, const char *template, const char *slot) {
    const char *found = strstr(template, slot);
    ws_sink_bytes(sink, template, (size_t)(found - template));
    return found + strlen(slot);
}

int ws_write_report(ws_sink *sink, const ws_record *facts, const ws_report_picture *picture,
                    const ws_report_sound *sound, ws_error *error) {
    static const char *const stem_ids[] = {
        [WS_STEM_MIX] = "mix", [WS_STEM_VOICE] = "voice", [WS_STEM_BAND] = "band"};
    if (facts->is_out_of_memory) {
        return ws_fail_memory(error);
    }
    const char *rest = (const char *)ws_report_template;
    rest = write_until(sink, rest, "{{style}}");
    ws_sink_text(sink, (const char *)ws_report_style);
    rest = write_until(sink, rest, "{{facts}}");
    ws_sink escaped = {.write = write_without_markup, .context = sink};
    WS_TRY(ws_write_json(&escaped, facts, error));
    WS_TRY(ws_sink_flush(&escaped, error));
    rest = write_until(sink, rest, "{{bytes}}");
    write_bytes(sink, "levels", picture->levels.items, picture->levels.count);
    write_bytes(sink, "shares", picture->shares.items, picture->shares.count);
    for (size_t i = 0; i < WS_STEM_COUNT; i++) {
        write_bytes(sink, stem_ids[i], sound->stems[i].mp3, sound->stems[i].size);
    }
    rest = write_until(sink, rest, "{{script}}");
    ws_sink_text(sink, (const char *)ws_report_script);
    ws_sink_text(sink, rest);
    return ws_sink_flush(sink, error);
}
