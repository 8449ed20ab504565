#include "score/musicxml_bars.h"

#include "base/text.h"
#include "notes/spelling.h"

#include <math.h>
#include <stdcountof.h>
#include <string.h>

/* In quarter notes. It keeps every sum finite. */
constexpr double MAX_DURATION = 1e5;
constexpr int MAX_NUMBER = 1000000;

/* What holds from one bar of a part to the next. */
typedef struct {
    const char *id;
    size_t index;
    size_t bar_count;
    double divisions; /* of a quarter note */
    double metre_length;
    double beat_length;
    int key;
    double transposition; /* semitones from written to sounding */
    int transposition_fifths;
} part_state;

typedef struct {
    const char *name;
    ws_error *error;
    ws_arrangement *arrangement;
    ws_bars *bars;
    WS_ARRAY(part_state) parts;
    part_state *part;
    ws_bar *bar;
    ws_bar_signs *signs;
    double position;
    double chord_position;
} reader;

static int whole(double number, int lowest, int highest) {
    return (int)fmin(fmax(number, lowest), highest);
}

static int leading_number(const char *text, int fallback) {
    return *text >= '0' && *text <= '9' ? whole((double)strtol(text, nullptr, 10), 0, MAX_NUMBER)
                                        : fallback;
}

static bool says(const ws_xml *element, const char *attribute, const char *value) {
    return strcmp(ws_xml_attribute(element, attribute), value) == 0;
}

static bool has(const ws_xml *element, const char *attribute) {
    return !says(element, attribute, "") && !says(element, attribute, "no");
}

int ws_verse_of(const ws_xml *lyric) {
    /* Sibelius writes "part1verse2". */
    const char *number = ws_xml_attribute(lyric, "number");
    const char *word = strstr(number, "verse");
    return whole(leading_number(word ? word + strlen("verse") : number, 1), 1, WS_MAX_PASSES);
}

/* A signature may be a sum, such as 3+2 over 8, or several in a row. */
static void read_time(part_state *part, const ws_xml *time) {
    part->metre_length = 0;
    part->beat_length = 1;
    WS_XML_EACH(beats, time, "beats") {
        const int unit = leading_number(ws_xml_text(ws_xml_next(beats, "beat-type")), 0);
        part->beat_length = 4.0 / (unit ? unit : 4);
        for (const char *term = ws_xml_text(beats); term; term = strchr(term + 1, '+')) {
            part->metre_length += part->beat_length * leading_number(term + (*term == '+'), 0);
            if (!*term) {
                break;
            }
        }
    }
}

static void read_attributes(part_state *part, const ws_xml *attributes) {
    const double divisions = ws_xml_number(attributes, "divisions", 0);
    part->divisions = divisions > 0 ? divisions : part->divisions;
    part->key = whole(ws_xml_number(ws_xml_child(attributes, "key"), "fifths", part->key), -7, 7);
    const ws_xml *time = ws_xml_child(attributes, "time");
    if (time) {
        read_time(part, time);
    }
    const ws_xml *transpose = ws_xml_child(attributes, "transpose");
    if (transpose) {
        const double semitones = ws_xml_number(transpose, "chromatic", 0);
        part->transposition = semitones + 12 * ws_xml_number(transpose, "octave-change", 0);
        part->transposition_fifths =
            ws_transposed_key(part->key, whole(semitones, -127, 127)) - part->key;
    }
}

static double duration_of(const reader *r, const ws_xml *element) {
    return fmin(fmax(ws_xml_number(element, "duration", 0) / r->part->divisions, 0), MAX_DURATION);
}

static void advance(reader *r, double duration) {
    r->position = fmax(r->position + duration, 0);
    r->bar->length = fmax(r->bar->length, r->position);
}

[[nodiscard]] static int read_pitch(const reader *r, const ws_xml *pitch, ws_note *note) {
    static const char steps[] = "FCGDAEB";
    const char *letter = ws_xml_text(ws_xml_child(pitch, "step"));
    const char *step = *letter ? strchr(steps, *letter) : nullptr;
    const int fifths = step ? (int)(step - steps) - 1 : 0;
    const double alter = ws_xml_number(pitch, "alter", 0);
    const double midi = 12 * (ws_xml_number(pitch, "octave", NAN) + 1) + (7 * fifths + 12) % 12 +
                        alter + r->part->transposition;
    if (!step || !(midi >= 1 && midi <= 127)) {
        return ws_fail(r->error, WHOSINGS_ERROR_INPUT,
                       "%s, bar %d: a note's pitch is incomplete or out of range", r->name,
                       r->bar->number);
    }
    note->midi = (float)midi;
    note->key = (int8_t)(r->part->key + r->part->transposition_fifths);
    note->spelling = (int8_t)(fifths + 7 * whole(alter, -2, 2) + r->part->transposition_fifths);
    note->is_spelled = true;
    return 0;
}

/* <tie> is the sound and <tied> the sign, and some programs write only one. */
static bool has_tie(const ws_xml *note, const char *type) {
    bool found = false;
    WS_XML_EACH(tie, note, "tie") {
        found |= says(tie, "type", type);
    }
    WS_XML_EACH(notations, note, "notations") {
        WS_XML_EACH(tied, notations, "tied") {
            found |= says(tied, "type", type);
        }
    }
    return found;
}

/* A grace note takes no time, and a cue note is not sung. A tuplet's notes state their durations.
 */
[[nodiscard]] static int read_note(reader *r, const ws_xml *element) {
    if (ws_xml_child(element, "grace")) {
        return 0;
    }
    const double duration = duration_of(r, element);
    if (!ws_xml_child(element, "chord")) {
        r->chord_position = r->position;
        advance(r, duration);
    }
    const ws_xml *pitch = ws_xml_child(element, "pitch");
    if (!pitch || duration == 0 || ws_xml_child(element, "cue")) {
        return 0;
    }
    ws_bar_note added = {
        .note = {.onset_s = r->chord_position,
                 .offset_s = r->chord_position + duration,
                 .staff = (uint8_t)whole(ws_xml_number(element, "staff", 1) - 1, 0, UINT8_MAX),
                 .voice = (uint8_t)whole(ws_xml_number(element, "voice", 1) - 1, 0, UINT8_MAX)},
        .part = r->part->index,
        .starts_tie = has_tie(element, "start"),
        .stops_tie = has_tie(element, "stop"),
        .element = element};
    WS_TRY(read_pitch(r, pitch, &added.note));
    WS_XML_EACH(lyric, element, "lyric") {
        r->bar->verses |= 1U << ws_verse_of(lyric);
    }
    return ws_array_push(&r->bar->notes, added, r->error);
}

/* In quarter notes a minute, or 0. */
static double metronome_mark(const ws_xml *direction) {
    static const char *const units[] = {"long",    "breve",  "whole", "half",
                                        "quarter", "eighth", "16th",  "32nd"};
    WS_XML_EACH(type, direction, "direction-type") {
        const ws_xml *mark = ws_xml_child(type, "metronome");
        const char *rate = ws_xml_text(ws_xml_child(mark, "per-minute"));
        for (size_t i = 0; mark && i < countof(units); i++) {
            if (strcmp(ws_xml_text(ws_xml_child(mark, "beat-unit")), units[i]) == 0) {
                return leading_number(rate + strcspn(rate, "0123456789"), 0) * 16.0 / (1 << i) *
                       (ws_xml_child(mark, "beat-unit-dot") ? 1.5 : 1);
            }
        }
    }
    return 0;
}

[[nodiscard]] static int read_sound(reader *r, const ws_xml *sound, double marked_tempo) {
    r->signs->is_segno |= has(sound, "segno");
    r->signs->is_coda |= has(sound, "coda");
    r->signs->goes_da_capo |= has(sound, "dacapo");
    r->signs->goes_dal_segno |= has(sound, "dalsegno");
    r->signs->goes_to_coda |= has(sound, "tocoda");
    r->signs->is_fine |= has(sound, "fine");
    double tempo;
    tempo = ws_parse_number(ws_xml_attribute(sound, "tempo"), &tempo) ? tempo : marked_tempo;
    return tempo >= 1 && tempo <= MAX_NUMBER
               ? ws_array_push(&r->bar->tempos, ((ws_bar_tempo){r->position, 60 / tempo}), r->error)
               : 0;
}

static void read_barline(ws_bar_signs *signs, const ws_xml *barline) {
    const ws_xml *repeat = ws_xml_child(barline, "repeat");
    signs->opens_repeat |= says(repeat, "direction", "forward");
    if (says(repeat, "direction", "backward")) {
        signs->repeat_times =
            whole(leading_number(ws_xml_attribute(repeat, "times"), 2), 1, WS_MAX_PASSES);
    }
    signs->is_segno |= has(barline, "segno");
    signs->is_coda |= has(barline, "coda");
    const ws_xml *ending = ws_xml_child(barline, "ending");
    if (!says(ending, "type", "start")) {
        signs->closes_ending |= ending != nullptr;
        return;
    }
    static const char digits[] = "0123456789";
    for (const char *next = ws_xml_attribute(ending, "number"); *(next += strcspn(next, digits));
         next += strspn(next, digits)) {
        signs->ending |= 1U << whole(leading_number(next, 1), 1, WS_MAX_PASSES);
    }
}

[[nodiscard]] static int read_element(reader *r, const ws_xml *element) {
    if (ws_xml_is(element, "note")) {
        return read_note(r, element);
    }
    if (ws_xml_is(element, "direction")) {
        return read_sound(r, ws_xml_child(element, "sound"), metronome_mark(element));
    }
    if (ws_xml_is(element, "sound")) {
        return read_sound(r, element, 0);
    }
    if (ws_xml_is(element, "backup")) {
        advance(r, -duration_of(r, element));
    } else if (ws_xml_is(element, "forward")) {
        advance(r, duration_of(r, element));
    } else if (ws_xml_is(element, "attributes")) {
        read_attributes(r->part, element);
    } else if (ws_xml_is(element, "barline")) {
        read_barline(r->signs, element);
    }
    return 0;
}

/* A bar that is not counted, such as "X1", goes on with the number before it. */
[[nodiscard]] static int add_bar(reader *r, const ws_xml *measure) {
    ws_bars *bars = r->bars;
    if (bars->list.count == WS_MAX_BARS) {
        return ws_fail(r->error, WHOSINGS_ERROR_INPUT, "%s is over the limit of %d bars", r->name,
                       WS_MAX_BARS);
    }
    const int before = bars->list.count ? bars->list.items[bars->list.count - 1].number : 0;
    const char *number = ws_xml_attribute(measure, "number");
    const bool is_implicit = has(measure, "implicit") || *number == 'X';
    const ws_bar bar = {.number = leading_number(ws_xml_attribute(measure, "text"),
                                                 leading_number(number, before + !is_implicit)),
                        .is_implicit = is_implicit};
    WS_TRY(ws_array_append(&bars->signs, nullptr, 1, r->error));
    return ws_array_push(&bars->list, bar, r->error);
}

/* `music` is the part's next bar: `measure` itself, or in a timewise score its <part>. */
[[nodiscard]] static int read_bar(reader *r, const ws_xml *measure, const ws_xml *music) {
    const size_t index = r->part->bar_count++;
    WS_TRY(index == r->bars->list.count ? add_bar(r, measure) : 0);
    r->bar = &r->bars->list.items[index];
    r->signs = &r->bars->signs.items[index];
    r->position = r->chord_position = 0;
    for (const ws_xml *element = music->child; element; element = element->next) {
        WS_TRY(read_element(r, element));
    }
    if (r->bar->beat_length == 0) {
        r->bar->metre_length = r->part->metre_length;
        r->bar->beat_length = r->part->beat_length;
    }
    return 0;
}

[[nodiscard]] static int choose_part(reader *r, const ws_xml *list, const char *id, bool is_new) {
    for (size_t i = 0; !is_new && i < r->parts.count; i++) {
        if (strcmp(r->parts.items[i].id, id) == 0) {
            r->part = &r->parts.items[i];
            return 0;
        }
    }
    ws_score_part *part;
    WS_TRY(ws_arrangement_add_part(r->arrangement, r->name, &part, r->error));
    WS_XML_EACH(entry, list, "score-part") {
        if (!*id || says(entry, "id", id)) {
            const char *name = ws_xml_text(ws_xml_child(entry, "part-name"));
            ws_copy_score_text(part->name, sizeof part->name, name, strlen(name));
            break;
        }
    }
    const part_state state = {id, r->parts.count, .divisions = 1, .beat_length = 1};
    WS_TRY(ws_array_push(&r->parts, state, r->error));
    r->part = &r->parts.items[state.index];
    return 0;
}

/* A score is partwise or timewise, so one of the two loops finds nothing. */
[[nodiscard]] static int read_parts(reader *r, const ws_xml *root) {
    const ws_xml *list = ws_xml_child(root, "part-list");
    WS_XML_EACH(part, root, "part") {
        WS_TRY(choose_part(r, list, ws_xml_attribute(part, "id"), true));
        WS_XML_EACH(measure, part, "measure") {
            WS_TRY(read_bar(r, measure, measure));
        }
    }
    WS_XML_EACH(measure, root, "measure") {
        WS_XML_EACH(part, measure, "part") {
            WS_TRY(choose_part(r, list, ws_xml_attribute(part, "id"), false));
            WS_TRY(read_bar(r, measure, part));
        }
    }
    return 0;
}

int ws_bars_read(const ws_xml *root, const char *name, ws_arrangement *arrangement, ws_bars *bars,
                 ws_error *error) {
    reader r = {name, error, arrangement, .bars = bars};
    const int status = read_parts(&r, root);
    free(r.parts.items);
    return status;
}

void ws_bars_free(ws_bars *bars) {
    for (size_t i = 0; i < bars->list.count; i++) {
        free(bars->list.items[i].notes.items);
        free(bars->list.items[i].tempos.items);
    }
    free(bars->list.items);
    free(bars->signs.items);
    *bars = (ws_bars){};
}
