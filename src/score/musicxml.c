/* Plays the written bars in order: at sounding pitch, with tied notes joined, and with the next
 * verse each time that a bar comes round. */
#include "score/musicxml.h"

#include "score/musicxml_bars.h"
#include "score/mxl.h"

#include <libavutil/avstring.h>
#include <math.h>
#include <string.h>

constexpr double DEFAULT_QUARTER_S = 0.5;
/* Above the rounding of a tuplet's durations. */
constexpr double TIE_GAP_S = 0.02;
/* How far back among a part's notes the start of a tie may lie. */
constexpr int TIE_REACH = 256;
constexpr int MAX_BAR_TEMPOS = 64;

typedef WS_ARRAY(bool) tie_flags;

typedef struct {
    const char *name;
    ws_arrangement *arrangement;
    tie_flags *open_ties; /* for each note of each part */
    size_t note_count;
    double bar_start_s;
    double quarter_s; /* at the bar line */
} player;

static int compare_tempos(const void *left, const void *right) {
    const ws_bar_tempo *a = left;
    const ws_bar_tempo *b = right;
    return a->position != b->position
               ? (a->position > b->position) - (a->position < b->position)
               : (a->quarter_s > b->quarter_s) - (a->quarter_s < b->quarter_s);
}

static double time_at(const player *p, const ws_bar *bar, double position) {
    double time_s = p->bar_start_s;
    ws_bar_tempo now = {0, p->quarter_s};
    for (size_t i = 0; i < bar->tempos.count && bar->tempos.items[i].position < position; i++) {
        time_s += (bar->tempos.items[i].position - now.position) * now.quarter_s;
        now = bar->tempos.items[i];
    }
    return time_s + (position - now.position) * now.quarter_s;
}

/* Words that are written once serve every verse. */
static void set_words(const ws_bar *bar, const ws_xml *element, int verse, ws_note *note) {
    const ws_xml *chosen = nullptr;
    const bool has_verse = bar->verses >> verse & 1;
    WS_XML_EACH(lyric, element, "lyric") {
        if (has_verse ? ws_verse_of(lyric) == verse
                      : !chosen || ws_verse_of(lyric) < ws_verse_of(chosen)) {
            chosen = lyric;
        }
    }
    char words[256] = "";
    WS_XML_EACH(text, chosen, "text") {
        av_strlcatf(words, sizeof words, "%s%s", *words ? " " : "", ws_xml_text(text));
    }
    WS_XML_EACH(syllabic, chosen, "syllabic") {
        note->joins_next = av_match_name(ws_xml_text(syllabic), "begin,middle");
    }
    ws_copy_score_text(note->lyric, sizeof note->lyric, words, strlen(words));
}

/* The note that this one prolongs, by choice in its own voice; or SIZE_MAX. */
static size_t find_tied(const ws_notes *notes, const tie_flags *is_open, const ws_note *note,
                        bool stops_tie) {
    size_t found = SIZE_MAX;
    for (size_t i = is_open->count; i-- > 0 && is_open->count - i <= TIE_REACH;) {
        const ws_note *earlier = &notes->items[i];
        if (earlier->midi != note->midi || fabs(earlier->offset_s - note->onset_s) > TIE_GAP_S ||
            earlier->onset_s >= note->onset_s) {
            continue;
        }
        if (earlier->voice == note->voice && (stops_tie || is_open->items[i])) {
            return i;
        }
        found = stops_tie && is_open->items[i] ? i : found;
    }
    return found;
}

[[nodiscard]] static int add_note(player *p, const ws_bar_note *written, const ws_note *note,
                                  int verse, ws_error *error) {
    if (++p->note_count > WS_MAX_SCORE_NOTES) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s is over the limit of %d notes", p->name,
                       WS_MAX_SCORE_NOTES);
    }
    ws_score_part *part = &p->arrangement->parts.items[written->part];
    tie_flags *is_open = &p->open_ties[written->part];
    /* A later verse may have a syllable more, and a tie that is never ended may be a slip. */
    const size_t tied = *note->lyric && (verse > 1 || !written->stops_tie)
                            ? SIZE_MAX
                            : find_tied(&part->notes, is_open, note, written->stops_tie);
    if (tied < is_open->count) {
        part->notes.items[tied].offset_s = note->offset_s;
        is_open->items[tied] = written->starts_tie;
        return 0;
    }
    WS_TRY(*note->lyric ? ws_array_push(&part->lyrics, *note, error) : 0);
    WS_TRY(ws_array_push(is_open, written->starts_tie, error));
    return ws_array_push(&part->notes, *note, error);
}

[[nodiscard]] static int play_bar(player *p, const ws_bar *bar, bool is_first, int verse,
                                  ws_error *error) {
    const double length = bar->length > 0 ? bar->length : bar->metre_length;
    const double upbeat = is_first || bar->is_implicit ? fmax(bar->metre_length - length, 0) : 0;
    for (size_t i = 0; i < bar->notes.count; i++) {
        const ws_bar_note *written = &bar->notes.items[i];
        ws_note note = written->note;
        note.bar = bar->number;
        note.beat = (float)(1 + (upbeat + note.onset_s) / bar->beat_length);
        note.onset_s = time_at(p, bar, note.onset_s);
        note.offset_s = time_at(p, bar, note.offset_s);
        set_words(bar, written->element, verse, &note);
        WS_TRY(add_note(p, written, &note, verse, error));
    }
    p->bar_start_s = time_at(p, bar, length);
    return 0;
}

typedef struct {
    double quarter_s; /* at its bar line, so that a repeat goes back to its tempo */
    int visits;
} bar_history;

static int compare_onsets(const void *left, const void *right) {
    const ws_bar_note *a = left;
    const ws_bar_note *b = right;
    return a->note.onset_s != b->note.onset_s ? (a->note.onset_s < b->note.onset_s ? -1 : 1)
                                              : a->note.voice - b->note.voice;
}

/* Puts each bar's notes and tempos in order of time, since a tie may cross voices. */
static void arrange_bars(ws_bars *bars, bar_history *history) {
    double quarter_s = DEFAULT_QUARTER_S;
    for (size_t i = 0; i < bars->list.count; i++) {
        ws_bar *bar = &bars->list.items[i];
        history[i].quarter_s = quarter_s;
        if (bar->notes.count) {
            qsort(bar->notes.items, bar->notes.count, sizeof(ws_bar_note), compare_onsets);
        }
        bar->tempos.count = WS_MIN(bar->tempos.count, MAX_BAR_TEMPOS);
        if (bar->tempos.count) {
            qsort(bar->tempos.items, bar->tempos.count, sizeof(ws_bar_tempo), compare_tempos);
            quarter_s = bar->tempos.items[bar->tempos.count - 1].quarter_s;
        }
    }
}

[[nodiscard]] static int play(ws_bars *bars, const char *name, ws_arrangement *arrangement,
                              ws_error *error) {
    player p = {name, arrangement,
                .open_ties = calloc(arrangement->parts.count + 1, sizeof(tie_flags))};
    bar_history *history = calloc(bars->list.count + 1, sizeof *history);
    ws_bar_order order = {};
    int status = p.open_ties && history
                     ? ws_unfold_repeats(bars->signs.items, bars->list.count, name, &order, error)
                     : ws_fail_memory(error);
    if (!status) {
        arrange_bars(bars, history);
    }
    for (size_t i = 0; !status && i < order.count; i++) {
        const size_t at = order.items[i];
        history[at].visits += history[at].visits < WS_MAX_PASSES;
        p.quarter_s = history[at].quarter_s;
        status = play_bar(&p, &bars->list.items[at], at == 0 && bars->list.count > 1,
                          history[at].visits, error);
    }
    for (size_t i = 0; p.open_ties && i < arrangement->parts.count; i++) {
        free(p.open_ties[i].items);
    }
    free(p.open_ties);
    free(history);
    free(order.items);
    return status;
}

[[nodiscard]] static int check_root(const ws_xml *root, const char *name, ws_error *error) {
    if (ws_xml_is(root, "museScore")) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT,
                       "%s is MuseScore's own format; in MuseScore, choose File > Export and save "
                       "it as MusicXML",
                       name);
    }
    return ws_xml_is(root, "score-partwise") || ws_xml_is(root, "score-timewise")
               ? 0
               : ws_fail(error, WHOSINGS_ERROR_INPUT,
                         "%s is XML, but not a MusicXML score; export it as MusicXML", name);
}

/* Drops the parts that have no pitched notes, such as percussion. */
static void tidy_parts(ws_arrangement *arrangement) {
    size_t kept = 0;
    for (size_t i = 0; i < arrangement->parts.count; i++) {
        ws_score_part *part = &arrangement->parts.items[i];
        ws_sort_notes(&part->notes);
        ws_sort_notes(&part->lyrics);
        if (part->notes.count) {
            arrangement->parts.items[kept++] = *part;
        }
    }
    arrangement->parts.count = kept;
}

int ws_musicxml_parse(const uint8_t *bytes, size_t size, const char *name,
                      ws_arrangement *arrangement, ws_error *error) {
    ws_bytes unpacked = {};
    ws_xml *root = nullptr;
    ws_bars bars = {};
    int status = 0;
    if (size >= 2 && memcmp(bytes, "PK", 2) == 0) {
        status = ws_mxl_unpack(bytes, size, name, &unpacked, error);
        bytes = unpacked.items;
        size = unpacked.count;
    }
    for (; !status && size && strchr(" \t\r\n", *bytes) && *bytes; size--) {
        bytes++;
    }
    status = status ? status : ws_xml_parse(bytes, size, name, &root, error);
    status = status ? status : check_root(root, name, error);
    status = status ? status : ws_bars_read(root, name, arrangement, &bars, error);
    status = status ? status : play(&bars, name, arrangement, error);
    if (!status) {
        tidy_parts(arrangement);
    }
    ws_bars_free(&bars);
    ws_xml_free(root);
    free(unpacked.items);
    return status;
}
