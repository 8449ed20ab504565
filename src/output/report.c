#include "output/report.h"

#include "base/resource.h"
#include "output/json.h"

#include <libavutil/base64.h>
#include <string.h>

const char *ws_report_script_at(size_t index) {
    static const char *const names[] = {"src/output/report.js", "src/output/report_drawing.js",
                                        "src/output/report_player.js",
                                        "src/output/report_words.js"};
    return index < WS_COUNT(names) ? ws_resource_find(names[index], NULL) : NULL;
}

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
    enum {
        PIECE_SIZE = 3 * 1024
    };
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
    const char *rest = ws_resource_find("src/output/report.html", NULL);
    rest = write_until(sink, rest, "{{style}}");
    ws_sink_text(sink, ws_resource_find("src/output/theme.css", NULL));
    ws_sink_text(sink, ws_resource_find("src/output/report.css", NULL));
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
    for (size_t i = 0; ws_report_script_at(i); i++) {
        ws_sink_text(sink, ws_report_script_at(i));
    }
    ws_sink_text(sink, rest);
    return ws_sink_flush(sink, error);
}
