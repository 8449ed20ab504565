/* Singers who share a staff are told apart by height, or by the voices that the file states. A
 * melody that shares a channel with its chords is the line that moves. */
#include "score/lines.h"

#include "notes/spelling.h"

#include <math.h>
#include <stdcountof.h>
#include <stdio.h>
#include <string.h>

/* Less of an overlap is legato. */
constexpr double HELD_OVERLAP_S = 0.12;
constexpr int MAX_SOUNDING = 16;
constexpr int MAX_STAVES = 4;
constexpr int MAX_VOICES = 16;
/* A stated voice with less of its staff's notes is an occasional divisi, which height covers. */
constexpr double MIN_VOICE_SHARE = 0.2;

/* In the order in which they are offered. The first three count from the top. */
typedef enum {
    UPPER,
    SECOND,
    THIRD,
    LOWER,
    MOVING
} line_rule;

static const char *const RULE_NAMES[] = {"upper", "second", "third", "lower", "moving"};

typedef struct {
    const ws_note *notes[MAX_SOUNDING]; /* from the top */
    size_t count;
    double onset_s;
} chord;

static void add_to_chord(chord *c, const ws_note *note) {
    size_t at = 0;
    while (at < c->count && c->notes[at]->midi > note->midi) {
        at++;
    }
    if (at < c->count && c->notes[at]->midi == note->midi) {
        const ws_note *twin = c->notes[at];
        c->notes[at] = twin->onset_s < c->onset_s || note->offset_s < twin->offset_s ? note : twin;
    } else if (c->count < MAX_SOUNDING) {
        memmove((void *)(c->notes + at + 1), (const void *)(c->notes + at),
                (c->count++ - at) * sizeof *c->notes);
        c->notes[at] = note;
    }
}

static bool is_held_under(const ws_note *earlier, const ws_note *note) {
    return earlier->offset_s > note->onset_s + HELD_OVERLAP_S ||
           earlier->offset_s > fmax(note->offset_s, note->onset_s + 2 * WS_CHORD_S) - WS_CHORD_S;
}

/* Moves on to the notes that begin with notes[first], and returns the index after them. */
static size_t next_chord(const ws_notes *notes, size_t first, chord *c) {
    const ws_note *note = &notes->items[first];
    size_t kept = 0;
    for (size_t i = 0; i < c->count; i++) {
        if (is_held_under(c->notes[i], note)) {
            c->notes[kept++] = c->notes[i];
        }
    }
    c->count = kept;
    c->onset_s = note->onset_s;
    size_t end = first;
    for (; end < notes->count && notes->items[end].onset_s <= c->onset_s + WS_CHORD_S; end++) {
        add_to_chord(c, &notes->items[end]);
    }
    return end;
}

/* The shortest of the new notes, or of equals the nearest; none while the last one is held. */
static const ws_note *moving_note(const chord *c, const ws_note *last) {
    const ws_note *best = nullptr;
    size_t new_count = 0;
    for (size_t i = 0; i < c->count; i++) {
        const ws_note *note = c->notes[i];
        if (note->onset_s < c->onset_s) {
            continue;
        }
        new_count++;
        if (!best || note->offset_s < best->offset_s - WS_CHORD_S ||
            (last && note->offset_s < best->offset_s + WS_CHORD_S &&
             fabsf(note->midi - last->midi) < fabsf(best->midi - last->midi))) {
            best = note;
        }
    }
    return new_count > 1 && last && is_held_under(last, best) && best->offset_s > last->offset_s
               ? nullptr
               : best;
}

[[nodiscard]] static int trace_line(const ws_notes *notes, line_rule rule, ws_notes *line,
                                    ws_error *error) {
    chord c = {};
    for (size_t at = 0; at < notes->count;) {
        at = next_chord(notes, at, &c);
        ws_note *last = line->count ? &line->items[line->count - 1] : nullptr;
        const ws_note *note =
            rule == MOVING ? moving_note(&c, last)
                           : c.notes[rule == LOWER ? c.count - 1 : WS_MIN(rule, c.count - 1)];
        if (note && note->onset_s >= c.onset_s) {
            if (last) {
                last->offset_s = fmin(last->offset_s, note->onset_s);
            }
            WS_TRY(ws_array_push(line, *note, error));
        }
    }
    return 0;
}

static void add_words(const ws_notes *words, ws_notes *line) {
    size_t at = 0;
    for (size_t i = 0; i < line->count; i++) {
        ws_note *note = &line->items[i];
        /* Karaoke files show a syllable a little early. */
        const double lead_s = i ? fmin((note->onset_s - note[-1].onset_s) / 3, 0.1) : 0.1;
        while (at < words->count && words->items[at].onset_s < note->onset_s - lead_s) {
            at++;
        }
        if (!*note->lyric && at < words->count &&
            words->items[at].onset_s <= note->onset_s + WS_CHORD_S) {
            memcpy(note->lyric, words->items[at].lyric, sizeof note->lyric);
            note->joins_next = words->items[at++].joins_next;
        }
    }
}

static bool is_same(const ws_notes *a, const ws_notes *b) {
    size_t i = 0;
    while (a->count == b->count && i < a->count && a->items[i].midi == b->items[i].midi &&
           a->items[i].onset_s == b->items[i].onset_s) {
        i++;
    }
    return a->count == b->count && i == a->count;
}

typedef struct {
    ws_score_line model;
    const ws_notes *words;
    ws_score_lines *lines;
    size_t first; /* of this part's */
    char staff_name[16];
} gathering;

[[nodiscard]] static int add_line(gathering *g, const ws_notes *notes, line_rule rule,
                                  const char *name, ws_error *error) {
    ws_score_line line = g->model;
    snprintf(line.name, sizeof line.name, "%s%s", g->staff_name, name);
    int status = trace_line(notes, rule, &line.notes, error);
    bool is_new = !status && line.notes.count;
    for (size_t i = g->first; is_new && i < g->lines->count; i++) {
        is_new = !is_same(&g->lines->items[i].notes, &line.notes);
    }
    if (is_new) {
        add_words(g->words, &line.notes);
        ws_guess_key(&line.notes);
        status = ws_array_push(g->lines, line, error);
    }
    if (status || !is_new) {
        free(line.notes.items);
    }
    return status;
}

/* With `voice` negative, the whole staff. */
[[nodiscard]] static int select_notes(const ws_notes *notes, int staff, int voice, ws_notes *chosen,
                                      ws_error *error) {
    chosen->count = 0;
    for (const ws_note *note = notes->items; note < notes->items + notes->count; note++) {
        if (WS_MIN(note->staff, MAX_STAVES - 1) == staff && (voice < 0 || note->voice == voice) &&
            note->offset_s > note->onset_s && note->midi > 0) {
            WS_TRY(ws_array_push(chosen, *note, error));
        }
    }
    return 0;
}

[[nodiscard]] static int add_staff(gathering *g, const ws_notes *notes, int staff, ws_notes *chosen,
                                   ws_error *error) {
    static const line_rule rules[] = {UPPER, LOWER, SECOND, THIRD, MOVING};
    WS_TRY(select_notes(notes, staff, -1, chosen, error));
    const size_t count = chosen->count;
    for (size_t i = 0; count && i < countof(rules); i++) {
        const size_t before = g->lines->count;
        WS_TRY(add_line(g, chosen, rules[i], RULE_NAMES[rules[i]], error));
        if (g->lines->count > before && g->lines->items[before].notes.count == count) {
            return 0;
        }
    }
    for (int voice = 0; count && voice < MAX_VOICES; voice++) {
        WS_TRY(select_notes(notes, staff, voice, chosen, error));
        char name[16];
        snprintf(name, sizeof name, "voice %d", voice + 1);
        if (chosen->count < count && (double)chosen->count > MIN_VOICE_SHARE * (double)count) {
            WS_TRY(add_line(g, chosen, UPPER, name, error));
        }
    }
    return 0;
}

int ws_part_lines(const ws_score_part *part, size_t number, const ws_notes *words,
                  ws_score_lines *lines, ws_error *error) {
    gathering g = {.model.part_number = number,
                   .words = part->lyrics.count ? &part->lyrics : words,
                   .lines = lines,
                   .first = lines->count};
    memcpy(g.model.part_name, part->name, sizeof part->name);
    int last_staff = 0;
    for (size_t i = 0; i < part->notes.count; i++) {
        last_staff = WS_MAX(last_staff, WS_MIN(part->notes.items[i].staff, MAX_STAVES - 1));
    }
    ws_notes chosen = {};
    int status = 0;
    for (int staff = 0; !status && staff <= last_staff; staff++) {
        if (last_staff) {
            snprintf(g.staff_name, sizeof g.staff_name, "staff %c ", '1' + staff);
        }
        status = add_staff(&g, &part->notes, staff, &chosen, error);
    }
    free(chosen.items);
    if (lines->count == g.first + 1) {
        lines->items[g.first].name[0] = '\0';
    }
    return status;
}

void ws_score_lines_free(ws_score_lines *lines) {
    for (size_t i = 0; i < lines->count; i++) {
        free(lines->items[i].notes.items);
    }
    ws_array_free(lines);
}
