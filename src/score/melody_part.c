/* A part's name, or lyrics that fall on its notes, settle which part is the melody. Without them
 * it is the part that a person could sing: one note at a time, in small steps, within a voice's
 * range, through much of the piece. */
#include "score/melody_part.h"

#include <libavutil/avstring.h>
#include <math.h>
#include <stdcountof.h>

/* Of the weight of lyrics, for those that stand elsewhere and only fall on its notes. */
constexpr double BORROWED_WORDS = 0.7;

static double name_evidence(const char *name) {
    static const struct {
        const char *word;
        double weight;
    } HINTS[] = {{"counter", -2}, {"back", -2}, {"harmony", -2}, {"accomp", -2},
                 {"melod", 12},   {"vocal", 9}, {"voice", 6},    {"vox", 6},
                 {"soprano", 3},  {"lead", 1},  {"bass", -1}};
    for (size_t i = 0; i < countof(HINTS); i++) {
        if (av_stristr(name, HINTS[i].word)) {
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
        while (at + 1 < notes->count && notes->items[at].onset_s < time_s - WS_CHORD_S) {
            at++;
        }
        hits += fabs(notes->items[at].onset_s - time_s) <= WS_CHORD_S;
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
        chords += gap_s <= WS_CHORD_S || before->offset_s > note->onset_s + gap_s;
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

double ws_melody_evidence(const ws_score_part *part, const ws_notes *words) {
    const double share = part->lyrics.count ? lyric_share(&part->notes, &part->lyrics)
                                            : BORROWED_WORDS * lyric_share(&part->notes, words);
    return singability(&part->notes) + name_evidence(part->name) + 6 * share;
}
