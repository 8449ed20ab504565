#include "score/arrangement.h"

#include "base/encoding.h"

#include <string.h>

constexpr int MAX_TEXT_SIZE = 255;

void ws_arrangement_free(ws_arrangement *arrangement) {
    for (size_t i = 0; i < arrangement->parts.count; i++) {
        free(arrangement->parts.items[i].notes.items);
        free(arrangement->parts.items[i].lyrics.items);
    }
    free(arrangement->parts.items);
    free(arrangement->lyrics.items);
    *arrangement = (ws_arrangement){};
}

int ws_arrangement_add_part(ws_arrangement *arrangement, const char *file, ws_score_part **part,
                            ws_error *error) {
    if (arrangement->parts.count == WS_MAX_PARTS) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s is over the limit of %d parts", file,
                       WS_MAX_PARTS);
    }
    WS_TRY(ws_array_append(&arrangement->parts, nullptr, 1, error));
    *part = &arrangement->parts.items[arrangement->parts.count - 1];
    return 0;
}

static int compare_notes(const void *left, const void *right) {
    const ws_note *a = left;
    const ws_note *b = right;
    if (a->onset_s != b->onset_s) {
        return a->onset_s < b->onset_s ? -1 : 1;
    }
    return a->midi != b->midi ? (a->midi > b->midi ? -1 : 1) : a->voice - b->voice;
}

void ws_sort_notes(ws_notes *notes) {
    if (notes->count) {
        qsort(notes->items, notes->count, sizeof *notes->items, compare_notes);
    }
}

void ws_copy_score_text(char *target, size_t capacity, const char *text, size_t size) {
    size_t kept = WS_MIN(size, MAX_TEXT_SIZE);
    while (kept && kept < size && (text[kept] & 0xc0) == 0x80) {
        kept--;
    }
    WS_FREED char *decoded = ws_decode_unstated(text, kept);
    const char *next = decoded ? decoded : "";
    size_t length = 0;
    for (; *next && length + 1 < capacity; next++) {
        if ((unsigned char)*next > ' ') {
            target[length++] = *next;
        } else if (!length || target[length - 1] != ' ') {
            target[length++] = ' ';
        }
    }
    for (; length && (*next & 0xc0) == 0x80; next--) {
        length--;
    }
    target[length] = '\0';
}

void ws_tidy_syllables(ws_notes *lyrics) {
    static const char breaks[] = " /\\";
    bool has_spaces = false;
    for (size_t i = 0; i < lyrics->count; i++) {
        has_spaces |= strchr(lyrics->items[i].lyric, ' ') != nullptr;
    }
    size_t kept = 0;
    for (size_t i = 0; i < lyrics->count; i++) {
        ws_note syllable = lyrics->items[i];
        const char *text = lyrics->items[i].lyric;
        if (kept && *text && strchr(breaks, *text)) {
            lyrics->items[kept - 1].joins_next = false;
        }
        text += strspn(text, " /\\~-");
        size_t length = strlen(text);
        const bool ends_word = length && text[length - 1] == ' ';
        length -= ends_word;
        const bool has_hyphen = length && text[length - 1] == '-';
        while (length && strchr(" ~-", text[length - 1])) {
            length--;
        }
        memcpy(syllable.lyric, text, length);
        syllable.lyric[length] = '\0';
        syllable.joins_next = has_hyphen || (has_spaces && !ends_word);
        if (length) {
            lyrics->items[kept++] = syllable;
        } else if (kept && strchr(lyrics->items[i].lyric, ' ')) {
            lyrics->items[kept - 1].joins_next = false;
        }
    }
    if (kept) {
        lyrics->items[kept - 1].joins_next = false;
    }
    lyrics->count = kept;
}
