/* A chart has headers such as "#BPM:180", and then a line for each note: its kind, its first beat,
 * its length, its pitch from middle C, and its syllable. A beat is a quarter of what #BPM counts.
 * Freestyle and rap notes have no pitch, and are left out. */
#include "score/ultrastar.h"

#include "base/text.h"

#include <libavutil/avstring.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

constexpr int MIDDLE_C = 60;
constexpr int SINGER_COUNT = 2;
/* Where a voice's mean pitch can lie. */
constexpr int LOWEST_MEAN = 40;
constexpr int HIGHEST_MEAN = 84;

typedef struct {
    const char *name;
    size_t line_number;
    ws_score_part *singers;
    size_t first_singer, last_singer;
    double beat_s;
    double gap_s;
    bool is_relative;
    double origin; /* the beat that a relative line counts from */
    bool has_ended;
} reader;

[[nodiscard]] static int fail_line(const reader *r, const char *cause, ws_error *error) {
    return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s, line %zu: %s", r->name, r->line_number, cause);
}

/* With a decimal point or comma. Moves `*text` past it. */
static bool take_number(char **text, double *number) {
    char digits[32];
    *text += strspn(*text, " \t");
    const size_t length = strcspn(*text, " \t");
    av_strlcpy(digits, *text, WS_MIN(length + 1, sizeof digits));
    *text += length;
    char *comma = strchr(digits, ',');
    if (comma) {
        *comma = '.';
    }
    return ws_parse_number(digits, number) && fabs(*number) < 1e9;
}

[[nodiscard]] static int read_header(reader *r, char *line, ws_error *error) {
    char *value = strchr(line, ':');
    if (!value) {
        return 0;
    }
    *value++ = '\0';
    value += strspn(value, " \t");
    line[strcspn(line, " \t")] = '\0';
    double number;
    if (av_match_name(line, "#BPM")) {
        if (!take_number(&value, &number) || number < 1) {
            return fail_line(r, "#BPM must be a number from 1", error);
        }
        r->beat_s = 15 / number;
    } else if (av_match_name(line, "#GAP") && *value) {
        if (!take_number(&value, &number)) {
            return fail_line(r, "#GAP must be a number of milliseconds", error);
        }
        r->gap_s = number / 1000;
    } else if (av_match_name(line, "#RELATIVE")) {
        r->is_relative = av_stristart(value, "yes", nullptr);
    } else if (av_match_name(line, "#P1,#P2,#DUETSINGERP1,#DUETSINGERP2")) {
        ws_score_part *singer = &r->singers[line[strlen(line) - 1] == '2'];
        ws_copy_score_text(singer->name, sizeof singer->name, value, strlen(value));
    }
    return 0;
}

[[nodiscard]] static int read_note(reader *r, char *text, ws_error *error) {
    double beat;
    double length;
    double pitch;
    if (r->beat_s == 0) {
        return fail_line(r, "a note comes before #BPM", error);
    }
    if (!take_number(&text, &beat) || !take_number(&text, &length) || !take_number(&text, &pitch) ||
        fabs(pitch) > 127) {
        return fail_line(r, "a note needs its beat, its length and its pitch", error);
    }
    const double onset_s = r->gap_s + (r->origin + beat) * r->beat_s;
    ws_note note = {.onset_s = fmax(onset_s, 0),
                    .offset_s = onset_s + fmax(length, 1) * r->beat_s,
                    .midi = (float)(MIDDLE_C + pitch)};
    ws_note syllable = note;
    text += *text != '\0';
    ws_copy_score_text(syllable.lyric, sizeof syllable.lyric, text, strlen(text));
    for (size_t i = r->first_singer; i <= r->last_singer; i++) {
        WS_TRY(ws_array_push(&r->singers[i].notes, note, error));
        WS_TRY(ws_array_push(&r->singers[i].lyrics, syllable, error));
    }
    return 0;
}

/* The end of a line of words is the end of a word. */
[[nodiscard]] static int read_break(reader *r, char *text, ws_error *error) {
    double step = 0;
    for (double number; take_number(&text, &number);) {
        step = number;
    }
    r->origin += r->is_relative ? step : 0;
    for (size_t i = r->first_singer; i <= r->last_singer; i++) {
        WS_TRY(ws_array_push(&r->singers[i].lyrics, (ws_note){.lyric = " "}, error));
    }
    return 0;
}

[[nodiscard]] static int read_line(reader *r, char *line, ws_error *error) {
    line += strspn(line, " \t");
    switch (*line) {
    case '#':
        return read_header(r, line, error);
    case ':':
    case '*':
        return read_note(r, line + 1, error);
    case '-':
        return read_break(r, line + 1, error);
    case 'P': /* P3 is both singers */
        r->first_singer = strchr(line, '2') != nullptr;
        r->last_singer = strchr(line, '1') == nullptr;
        r->origin = 0;
        return 0;
    case 'E':
        r->has_ended = true;
        return 0;
    case 'F':
    case 'R':
    case 'G':
    case '\0':
        return 0;
    default:
        return fail_line(r, "this is no line of an UltraStar chart", error);
    }
}

/* The game ignores octaves, so a chart may lie in any. */
static void bring_into_range(ws_notes *notes) {
    double mean = 0;
    for (size_t i = 0; i < notes->count; i++) {
        mean += notes->items[i].midi / (double)notes->count;
    }
    const bool is_singable = mean >= LOWEST_MEAN && mean <= HIGHEST_MEAN;
    const float shift = is_singable ? 0 : 12 * (float)round((MIDDLE_C - mean) / 12);
    for (size_t i = 0; i < notes->count; i++) {
        notes->items[i].midi = fminf(fmaxf(notes->items[i].midi + shift, 1), 127);
    }
}

int ws_ultrastar_parse(const uint8_t *bytes, size_t size, const char *name,
                       ws_arrangement *arrangement, ws_error *error) {
    WS_TRY(ws_array_append(&arrangement->parts, nullptr, SINGER_COUNT, error));
    reader r = {name, .singers = arrangement->parts.items};
    for (size_t at = size >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
         at < size && !r.has_ended;) {
        char line[256] = "";
        for (size_t length = 0; at < size && bytes[at] != '\n' && bytes[at] != '\r'; at++) {
            line[length] = length + 1 < sizeof line ? (char)bytes[at] : '\0';
            length += length + 1 < sizeof line;
        }
        at += 1 + (at + 1 < size && bytes[at] == '\r' && bytes[at + 1] == '\n');
        r.line_number++;
        WS_TRY(read_line(&r, line, error));
    }
    size_t kept = 0;
    for (size_t i = 0; i < SINGER_COUNT; i++) {
        ws_score_part singer = r.singers[i];
        ws_tidy_syllables(&singer.lyrics);
        ws_sort_notes(&singer.lyrics);
        ws_sort_notes(&singer.notes);
        bring_into_range(&singer.notes);
        if (singer.notes.count) {
            r.singers[kept++] = singer;
        } else {
            free(singer.lyrics.items);
        }
    }
    arrangement->parts.count = kept;
    return 0;
}
