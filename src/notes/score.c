/* A part's name, or lyrics that fall on its notes, settle which part is the melody. Without them
 * it is the part that a person could sing: one note at a time, in small steps, within a voice's
 * range, through much of the piece. */
#include "notes/score.h"

#include <math.h>
#include <stdcountof.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Onsets this close make a chord, also when played by hand. */
constexpr double CHORD_S = 0.03;
/* Far longer than any song. It bounds what is built from a score. */
constexpr double MAX_SCORE_S = 6 * 3600;

static bool contains(const char *name, const char *word) {
    for (; *name; name++) {
        if (strncasecmp(name, word, strlen(word)) == 0) {
            return true;
        }
    }
    return false;
}

static double name_evidence(const char *name) {
    static const struct {
        const char *word;
        double weight;
    } HINTS[] = {{"counter", -2}, {"back", -2}, {"harmony", -2}, {"accomp", -2},
                 {"melod", 12},   {"vocal", 9}, {"voice", 6},    {"vox", 6},
                 {"soprano", 3},  {"lead", 1},  {"bass", -1}};
    for (size_t i = 0; i < countof(HINTS); i++) {
        if (contains(name, HINTS[i].word)) {
            return HINTS[i].weight;
        }
    }
    return 0;
}

/* The share of the syllables that start with one of the notes. */
static double lyric_share(const ws_notes *notes, const ws_notes *lyrics) {
    if (lyrics->count < 8) {
        return 0;
    }
    size_t hits = 0;
    size_t at = 0;
    for (size_t i = 0; i < lyrics->count; i++) {
        const double time_s = lyrics->items[i].onset_s;
        while (at + 1 < notes->count && notes->items[at].onset_s < time_s - CHORD_S) {
            at++;
        }
        hits += fabs(notes->items[at].onset_s - time_s) <= CHORD_S;
    }
    return (double)hits / (double)lyrics->count;
}

/* The weights are set by judgement. `bench_melody_track` measures them. */
static double singability(const ws_notes *notes) {
    double chords = 0;
    double leaps = 0;
    double moves = 0;
    double active_s = 0;
    double sum = notes->items[0].midi;
    for (size_t i = 1; i < notes->count; i++) {
        const ws_note *before = &notes->items[i - 1];
        const ws_note *note = &notes->items[i];
        const double gap_s = note->onset_s - before->onset_s;
        const double interval = fabsf(note->midi - before->midi);
        chords += gap_s <= CHORD_S || before->offset_s > note->onset_s + gap_s;
        leaps += interval > 7;
        moves += interval > 0;
        active_s += fmin(gap_s, 1.5);
        sum += note->midi;
    }
    const double count = (double)notes->count;
    const double mean = sum / count;
    const double out_of_range = fmax(0, 58 - mean) + 0.3 * fmax(0, mean - 76);
    const double drone = fmax(0, 0.4 - moves / count);
    return 1.5 * log(1 + active_s) - 6 * chords / count - 8 * leaps / count - 10 * drone -
           0.25 * out_of_range + 0.01 * mean;
}

size_t ws_melody_part(const ws_midi *midi) {
    size_t best = midi->part_count;
    double best_evidence = -INFINITY;
    for (size_t i = 0; i < midi->part_count; i++) {
        const ws_midi_part *part = &midi->parts[i];
        const double evidence = singability(&part->notes) + name_evidence(part->name) +
                                6 * lyric_share(&part->notes, &midi->lyrics);
        if (part->channel != WS_MIDI_DRUM_CHANNEL && evidence > best_evidence) {
            best = i;
            best_evidence = evidence;
        }
    }
    return best;
}

static size_t find_part(const ws_midi *midi, const char *track) {
    char *end = nullptr;
    const long number = strtol(track, &end, 10);
    if (!*end && number >= 1 && (size_t)number <= midi->part_count) {
        return (size_t)number - 1;
    }
    size_t i = 0;
    while (i < midi->part_count && strcasecmp(midi->parts[i].name, track) != 0) {
        i++;
    }
    return i;
}

[[nodiscard]] static int fail_listing_parts(const ws_midi *midi, const char *name,
                                            const char *track, ws_error *error) {
    char list[256] = "";
    size_t used = 0;
    for (size_t i = 0; i < midi->part_count && used < sizeof list; i++) {
        const ws_midi_part *part = &midi->parts[i];
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%zu \"%s\" (%zu notes)",
                                 i ? ", " : "", i + 1, part->name, part->notes.count);
    }
    return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s has no track \"%s\"; its tracks are %s", name,
                   track, list);
}

/* Keeps the top of each chord, and drops what moves beneath a held note. */
[[nodiscard]] static int keep_top_line(const ws_notes *notes, ws_notes *line, ws_error *error) {
    int status = 0;
    for (size_t i = 0; !status && i < notes->count; i++) {
        const ws_note note = notes->items[i];
        ws_note *last = line->count ? &line->items[line->count - 1] : nullptr;
        /* In a format 2 file, a track's later channels start again at the track's start. */
        if (note.offset_s <= note.onset_s || (last && note.onset_s < last->onset_s)) {
            continue;
        }
        if (last && note.onset_s - last->onset_s <= CHORD_S) {
            *last = note.midi > last->midi || last->offset_s <= note.onset_s ? note : *last;
            continue;
        }
        if (last && note.midi < last->midi - 4 && note.offset_s <= last->offset_s + CHORD_S) {
            continue;
        }
        if (last) {
            last->offset_s = fmin(last->offset_s, note.onset_s);
        }
        status = ws_array_push(line, note, error);
    }
    return status;
}

int ws_score_from_midi(const ws_midi *midi, const char *name, const char *track, ws_notes *score,
                       ws_error *error) {
    *score = (ws_notes){};
    const size_t part = track ? find_part(midi, track) : ws_melody_part(midi);
    if (track && midi->part_count && part == midi->part_count) {
        return fail_listing_parts(midi, name, track, error);
    }
    int status = 0;
    for (size_t i = 0; !status && i < midi->part_count; i++) {
        const bool is_pitched = midi->parts[i].channel != WS_MIDI_DRUM_CHANNEL;
        if (i == part || (midi->is_sequence && !track && is_pitched)) {
            status = keep_top_line(&midi->parts[i].notes, score, error);
        }
    }
    if (!status && score->count == 0) {
        status = ws_fail(error, WHOSINGS_ERROR_INPUT, "%s holds no pitched notes", name);
    } else if (!status && score->items[score->count - 1].offset_s > MAX_SCORE_S) {
        status = ws_fail(error, WHOSINGS_ERROR_INPUT,
                         "%s lasts more than six hours, so its times are probably damaged", name);
    }
    if (status) {
        ws_array_free(score);
    }
    return status;
}

int ws_score_read(const ws_input *input, const char *track, ws_notes *score, ws_error *error) {
    *score = (ws_notes){};
    ws_midi midi;
    int status = ws_midi_read(input, &midi, error);
    if (!status) {
        status = ws_score_from_midi(&midi, input->name, track, score, error);
    }
    ws_midi_free(&midi);
    return status;
}
