#include "grading/summary.h"

#include "notes/spelling.h"
#include "notes/vibrato.h"

#include <libavutil/avstring.h>
#include <math.h>
#include <string.h>

/* A briefer note may be a slip of the pitch tracker, and is no part of anyone's range. */
constexpr double MIN_RANGE_NOTE_S = 0.15;
/* Two and a half cycles, after the attack. Longer stretches wander in rate. */
constexpr int ATTACK_FRAMES = 4;
constexpr int VIBRATO_FRAMES = 22;
constexpr double MAX_VIBRATO_RESIDUE = 0.3;
constexpr double MIN_VIBRATO_DEPTH = 0.1;
/* What fits best at the slowest rate is a slide or a waver. */
constexpr double MIN_VIBRATO_HZ = 4.2;
/* Listeners hardly hear less. */
constexpr double IN_TUNE_CENTS = 10;
/* For ranking bars: what a missed note counts, and the most that a wrong one does. */
constexpr double MISSED_CENTS = 100;
constexpr double MAX_RANKED_CENTS = 300;
constexpr double PHRASE_GAP_S = 0.25;
constexpr int MAX_PHRASE_NOTES = 8;

static void find_range(const ws_intonation *intonation, double least_s, ws_summary *summary) {
    for (size_t i = intonation->first; i < intonation->end; i++) {
        const ws_note_error *note = &intonation->notes.items[i];
        if (note->sung.midi > 0 && note->sung.offset_s - note->sung.onset_s >= least_s) {
            const int midi = (int)lround(note->sung.midi - intonation->reference.offset);
            summary->lowest_midi = summary->lowest_midi ? WS_MIN(summary->lowest_midi, midi) : midi;
            summary->highest_midi = WS_MAX(summary->highest_midi, midi);
        }
    }
}

/* Vibrato often starts late in a note, so each stretch of it is tried. */
[[nodiscard]] static int find_vibrato(const ws_pitch_frames *pitch, const ws_intonation *intonation,
                                      ws_floats *rates, ws_floats *depths, ws_summary *summary,
                                      ws_error *error) {
    for (size_t i = intonation->first; i < intonation->end; i++) {
        const ws_note *note = &intonation->notes.items[i].sung;
        const size_t first = ws_frame_at(pitch, note->onset_s) + ATTACK_FRAMES;
        const size_t end = note->midi > 0 ? ws_frame_at(pitch, note->offset_s) : 0;
        const size_t before = rates->count;
        for (size_t at = first; at + VIBRATO_FRAMES <= end; at += VIBRATO_FRAMES / 2) {
            const ws_vibrato fit = ws_fit_vibrato(pitch->midi + at, VIBRATO_FRAMES, note->midi);
            if (fit.residue < MAX_VIBRATO_RESIDUE && fit.depth > MIN_VIBRATO_DEPTH &&
                fit.rate_hz > MIN_VIBRATO_HZ) {
                WS_TRY(ws_array_push(rates, (float)fit.rate_hz, error));
                WS_TRY(ws_array_push(depths, (float)ws_true_vibrato_depth(&fit), error));
            }
        }
        summary->long_note_count += first + VIBRATO_FRAMES <= end;
        summary->vibrato_note_count += rates->count > before;
    }
    if (rates->count) {
        summary->vibrato_rate_hz = ws_median(rates->items, rates->count);
        summary->vibrato_width_cents = 200 * ws_median(depths->items, depths->count);
    }
    return 0;
}

/* The first note after the bar, or the phrase, that begins with note `first`. */
static size_t bar_end(const ws_intonation *intonation, size_t first) {
    size_t end = first + 1;
    for (; end < intonation->end; end++) {
        const ws_note *before = &intonation->notes.items[end - 1].written;
        const ws_note *note = &intonation->notes.items[end].written;
        if (note->beat > 0 ? note->bar != before->bar || note->beat <= before->beat
                           : note->onset_s - before->offset_s > PHRASE_GAP_S ||
                                 (end - first >= MAX_PHRASE_NOTES && !before->joins_next)) {
            break;
        }
    }
    return end;
}

/* A word that crosses a bar line is shown whole. */
static void write_words(const ws_intonation *intonation, size_t first, size_t end,
                        ws_bar_grade *grade) {
    const ws_note_error *notes = intonation->notes.items;
    for (size_t i = first; i-- > 0 && (!*notes[i].written.lyric || notes[i].written.joins_next) &&
                           first - i < MAX_PHRASE_NOTES;) {
        first = *notes[i].written.lyric ? i : first;
    }
    bool joins = false;
    for (size_t i = first; i < intonation->notes.count && (i < end || joins); i++) {
        const ws_note *note = &notes[i].written;
        if (strlen(grade->lyrics) + strlen(note->lyric) + 2 > sizeof grade->lyrics) {
            break;
        }
        if (*note->lyric) {
            av_strlcatf(grade->lyrics, sizeof grade->lyrics, "%s%s",
                        joins || !*grade->lyrics ? "" : " ", note->lyric);
            joins = note->joins_next;
        }
    }
}

/* Returns how bad it is. A bar that was left out whole has no place in the take, and gives 0. */
static double grade_bar(const ws_intonation *intonation, size_t first, size_t end,
                        ws_bar_grade *grade) {
    const ws_note_error *notes = intonation->notes.items;
    *grade = (ws_bar_grade){notes[first].written.beat > 0, .bar = notes[first].written.bar};
    double badness = 0;
    double sung_count = 0;
    for (const ws_note_error *note = notes + first; note < notes + end; note++) {
        if (note->sung.midi <= 0) {
            grade->missed_count++;
            badness += MISSED_CENTS;
            continue;
        }
        grade->start_s = sung_count++ > 0 ? grade->start_s : note->sung.onset_s;
        grade->end_s = note->sung.offset_s;
        grade->mean_error_cents += (fabs(note->error_cents) - grade->mean_error_cents) / sung_count;
        grade->bias_cents += (note->error_cents - grade->bias_cents) / sung_count;
        badness += fmin(fabs(note->error_cents), MAX_RANKED_CENTS);
    }
    return sung_count > 0 ? badness / (double)(end - first) : 0;
}

static void find_worst_bars(const ws_intonation *intonation, ws_summary *summary) {
    double ranks[WS_WORST_BAR_COUNT] = {};
    summary->worst_bar_count = 0;
    for (size_t first = intonation->first, end; first < intonation->end; first = end) {
        end = bar_end(intonation, first);
        ws_bar_grade grade;
        const double badness = grade_bar(intonation, first, end, &grade);
        size_t at = summary->worst_bar_count;
        while (at && ranks[at - 1] < badness) {
            at--;
        }
        if (badness < IN_TUNE_CENTS || at == WS_WORST_BAR_COUNT) {
            continue;
        }
        summary->worst_bar_count += summary->worst_bar_count < WS_WORST_BAR_COUNT;
        for (size_t i = summary->worst_bar_count - 1; i > at; i--) {
            ranks[i] = ranks[i - 1];
            summary->worst_bars[i] = summary->worst_bars[i - 1];
        }
        write_words(intonation, first, end, &grade);
        ranks[at] = badness;
        summary->worst_bars[at] = grade;
    }
}

int ws_summarise_take(const ws_pitch_frames *pitch, const ws_intonation *intonation, bool has_score,
                      ws_summary *summary, ws_error *error) {
    *summary = (ws_summary){.key = WS_NO_KEY, .vibrato_rate_hz = NAN, .vibrato_width_cents = NAN};
    find_range(intonation, MIN_RANGE_NOTE_S, summary);
    if (!summary->lowest_midi) {
        find_range(intonation, 0, summary);
    }
    if (has_score && intonation->sung_count) {
        summary->key = ws_transposed_key(intonation->notes.items[intonation->first].written.key,
                                         intonation->key_shift_semitones);
        find_worst_bars(intonation, summary);
    }
    ws_floats rates = {};
    ws_floats depths = {};
    const int status = find_vibrato(pitch, intonation, &rates, &depths, summary, error);
    free(rates.items);
    free(depths.items);
    return status;
}
