/* CDRWIN's format. libcue is not used, because it keeps its state in globals and prints. */
#include "audio/cue.h"

#include "audio/source.h"
#include "base/encoding.h"

#include <libavutil/avstring.h>
#include <string.h>

constexpr int MAX_SHEET_MIB = 1;
constexpr int MAX_TRACKS = 999;
constexpr int FRAMES_A_SECOND = 75;
static const char SPACES[] = " \t\r";

typedef struct {
    const char *name;
    size_t line_number;
    ws_cue_sheet *sheet;
    const char *file, *album_artist;
    bool is_in_track, is_audio, is_listed;
    ws_cue_track track;
} parser;

static char *next_word(char **rest) {
    char *word = *rest + strspn(*rest, SPACES);
    *rest = word + strcspn(word, SPACES);
    if (**rest) {
        *(*rest)++ = '\0';
    }
    return word;
}

/* Up to the last quote, since nothing escapes one. Without quotes, it is the rest of the line. */
static char *text_of(char *rest, bool is_followed_by_word) {
    rest += strspn(rest, SPACES);
    char *end = rest + strlen(rest);
    while (end > rest && strchr(SPACES, end[-1])) {
        *--end = '\0';
    }
    const bool is_quoted = *rest == '"';
    char *last = strrchr(rest += is_quoted, is_quoted ? '"' : ' ');
    if (last && (is_quoted || is_followed_by_word)) {
        *last = '\0';
    }
    return rest;
}

/* Minutes, seconds and frames. */
static bool parse_time(char *text, double *time_s) {
    static const double limits[] = {WS_MAX_HOURS * 60, 60, FRAMES_A_SECOND};
    double parts[3];
    for (size_t i = 0; i < 3; i++) {
        const char *part = strsep(&text, ":");
        if (!part || part[strspn(part, "0123456789")] || !ws_parse_number(part, &parts[i]) ||
            parts[i] >= limits[i]) {
            return false;
        }
    }
    *time_s = 60 * parts[0] + parts[1] + parts[2] / FRAMES_A_SECOND;
    return !text;
}

[[nodiscard]] static int blame(const parser *own, const char *fault, ws_error *error) {
    return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s, line %zu: %s", own->name, own->line_number,
                   fault);
}

static ws_cue_track *open_track(parser *own) {
    return own->is_listed ? &own->sheet->tracks.items[own->sheet->tracks.count - 1] : &own->track;
}

[[nodiscard]] static int take_index(parser *own, char *rest, ws_error *error) {
    double index = 0;
    if (!ws_parse_number(next_word(&rest), &index) || index != 1 || !own->is_audio ||
        own->is_listed) {
        return 0;
    }
    ws_cue_track *track = &own->track;
    if (!parse_time(next_word(&rest), &track->start_s)) {
        return blame(own, "the time is not minutes:seconds:frames", error);
    }
    track->file = own->file;
    const size_t count = own->sheet->tracks.count;
    const ws_cue_track *before = count ? &own->sheet->tracks.items[count - 1] : nullptr;
    if (count == MAX_TRACKS ||
        (before && before->file == track->file &&
         (before->start_s >= track->start_s || before->number >= track->number))) {
        return blame(own, "the track does not come after the one before it", error);
    }
    own->is_listed = true;
    return ws_array_push(&own->sheet->tracks, *track, error);
}

[[nodiscard]] static int take_track(parser *own, char *rest, ws_error *error) {
    if (own->is_audio && !own->is_listed) {
        return blame(own, "the track before this has no INDEX 01", error);
    }
    double number = 0;
    if (!ws_parse_number(next_word(&rest), &number) || number < 1 || number > MAX_TRACKS) {
        return blame(own, "the track has no number", error);
    }
    own->track = (ws_cue_track){.number = (int)number, .artist = own->album_artist};
    own->is_in_track = true;
    own->is_audio = av_strcasecmp(next_word(&rest), "AUDIO") == 0;
    own->is_listed = false;
    return 0;
}

/* What the sheet keeps points into `line`. */
[[nodiscard]] static int take_line(parser *own, char *line, ws_error *error) {
    const char *command = next_word(&line);
    if (av_strcasecmp(command, "TRACK") == 0) {
        return take_track(own, line, error);
    }
    if (av_strcasecmp(command, "INDEX") == 0) {
        return take_index(own, line, error);
    }
    const bool is_file = av_strcasecmp(command, "FILE") == 0;
    const char *text = text_of(line, is_file);
    if (is_file) {
        const char *backslash = strrchr(text, '\\');
        own->file = ws_path_name(backslash ? backslash + 1 : text);
    } else if (av_strcasecmp(command, "TITLE") == 0 && *text) {
        open_track(own)->title = text;
    } else if (av_strcasecmp(command, "PERFORMER") == 0 && *text) {
        own->album_artist = own->is_in_track ? own->album_artist : text;
        open_track(own)->artist = text;
    }
    return 0;
}

int ws_cue_parse(const char *name, const char *text, ws_cue_sheet *sheet, ws_error *error) {
    char *rest = (char *)ws_strings_keep(&sheet->texts, strdup(text));
    if (!rest) {
        return ws_fail_memory(error);
    }
    parser own = {name, .sheet = sheet, .file = ""};
    const char *line_end = strchr(text, '\n') ? "\n" : "\r";
    for (char *line; (line = strsep(&rest, line_end));) {
        own.line_number++;
        WS_TRY(take_line(&own, line, error));
    }
    return own.is_audio && !own.is_listed ? blame(&own, "the last track has no INDEX 01", error)
                                          : 0;
}

int ws_cue_read(const char *path, ws_cue_sheet *sheet, ws_error *error) {
    WS_FREED ws_bytes bytes = {};
    WS_TRY(ws_input_read_bytes(&(ws_input){.name = path}, MAX_SHEET_MIB, &bytes, error));
    const bool is_utf16 = bytes.count && bytes.items[0] >= 0xfe;
    for (size_t i = 0; i < bytes.count && !is_utf16; i++) {
        bytes.items[i] = bytes.items[i] ? bytes.items[i] : ' '; /* or the sheet would end there */
    }
    WS_FREED char *text = ws_decode_unstated(bytes.items, bytes.count);
    WS_TRY(text ? ws_cue_parse(path, text, sheet, error) : ws_fail_memory(error));
    return sheet->tracks.count
               ? 0
               : ws_fail(error, WHOSINGS_ERROR_INPUT, "%s lists no audio tracks", path);
}

void ws_cue_free(ws_cue_sheet *sheet) {
    ws_array_free(&sheet->tracks);
    ws_strings_free(&sheet->texts);
}
