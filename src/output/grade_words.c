#include "output/grade_words.h"

#include "base/text.h"

#include <libavutil/avstring.h>
#include <math.h>
#include <stdio.h>

constexpr int TEXT_SIZE = 256;
constexpr int SPOKEN_BAR_COUNT = 3;
/* A bar leans one way if this much of its error does. */
constexpr double LEANING_SHARE = 0.7;

static const char *const COUNTS[] = {"",    "a",     "two",   "three", "four", "five",
                                     "six", "seven", "eight", "nine",  "ten",  "eleven"};

/* Appends "an octave and two semitones", for any number but 0. */
static void add_interval(char *text, int semitones) {
    const int octaves = abs(semitones) / 12;
    const int rest = abs(semitones) % 12;
    if (octaves) {
        av_strlcatf(text, TEXT_SIZE, "%s octave%s%s", octaves == 1 ? "an" : COUNTS[octaves % 12],
                    octaves == 1 ? "" : "s", rest ? " and " : "");
    }
    if (rest) {
        av_strlcatf(text, TEXT_SIZE, "%s semitone%s", COUNTS[rest], rest == 1 ? "" : "s");
    }
}

static void add_key(char *text, int semitones) {
    add_interval(text, semitones);
    av_strlcat(text, semitones ? (semitones > 0 ? " higher" : " lower") : "as written", TEXT_SIZE);
}

static void put_key(ws_object words, const whosings_intonation *intonation) {
    char text[TEXT_SIZE] = "";
    add_key(text, intonation->key_shift_semitones);
    for (size_t i = 1, said = 0; i < intonation->count && said <= SPOKEN_BAR_COUNT; i++) {
        const whosings_note_error *note = intonation->notes[i];
        if (note->key_shift_semitones == intonation->notes[i - 1]->key_shift_semitones) {
            continue;
        }
        if (said++ == SPOKEN_BAR_COUNT) {
            av_strlcat(text, "; and more changes", TEXT_SIZE);
            break;
        }
        if (isnan(note->written->beat)) {
            av_strlcatf(text, TEXT_SIZE, "; from %ld s, ", lround(note->sung->onset_s));
        } else {
            av_strlcatf(text, TEXT_SIZE, "; from bar %d, ", note->written->bar);
        }
        add_key(text, note->key_shift_semitones);
    }
    ws_put_text(words, "key", text);
}

static void put_part(ws_object words, const whosings_score_line *line) {
    char text[TEXT_SIZE];
    if (*line->track) {
        snprintf(text, sizeof text, "%s", line->track);
    } else {
        snprintf(text, sizeof text, "track %d", line->track_number);
    }
    av_strlcatf(text, sizeof text, "%s%s%s", *line->line ? " (" : "", line->line,
                *line->line ? ")" : "");
    ws_put_text(words, "part", *line->track || line->choice_count > 1 ? text : nullptr);
}

static void put_tuning(ws_object words, const whosings_intonation *intonation) {
    static const char *const owners[] = {[WHOSINGS_SINGERS_TUNING] = "the singer's own, ",
                                         [WHOSINGS_BANDS_TUNING] = "the band's, ",
                                         [WHOSINGS_GIVEN_TUNING] = ""};
    char text[TEXT_SIZE];
    snprintf(text, sizeof text, "%sA = %ld Hz", owners[intonation->reference],
             lround(440 * exp2(intonation->reference_cents / 1200)));
    ws_put_text(words, "tuning", text);
}

static void put_range(ws_object words, const whosings_range *range) {
    char text[TEXT_SIZE];
    const int span = range->highest_midi - range->lowest_midi;
    snprintf(text, sizeof text, "%s to %s, ", range->lowest, range->highest);
    add_interval(text, span);
    ws_put_text(words, "range", span ? text : range->lowest);
}

static void put_vibrato(ws_object words, const whosings_vibrato *vibrato) {
    char text[TEXT_SIZE] = "none";
    if (vibrato->note_count) {
        snprintf(text, sizeof text, "%s Hz and %ld cents wide, on %zu of %zu long notes",
                 ws_format_number(vibrato->rate_hz, 1).text, lround(vibrato->width_cents),
                 vibrato->note_count, vibrato->long_note_count);
    }
    ws_put_text(words, "vibrato", vibrato->long_note_count ? text : nullptr);
}

static void add_bar(ws_object words, const whosings_bar_grade *bar) {
    char text[TEXT_SIZE];
    if (bar->is_bar) {
        snprintf(text, sizeof text, "bar %d", bar->bar);
    } else {
        snprintf(text, sizeof text, "at %ld s", lround(bar->start_s));
    }
    if (*bar->lyrics) {
        av_strlcatf(text, sizeof text, " \"%s\"", bar->lyrics);
    }
    const bool leans = fabs(bar->bias_cents) > LEANING_SHARE * bar->mean_error_cents;
    av_strlcatf(text, sizeof text, ", %ld cents %s", lround(bar->mean_error_cents),
                leans ? (bar->bias_cents > 0 ? "sharp" : "flat") : "off");
    if (bar->missed_count) {
        av_strlcatf(text, sizeof text, ", %zu missed", bar->missed_count);
    }
    ws_add_text(words, "worst_bars", text);
}

void ws_put_grade_words(ws_object result, const whosings_intonation *intonation) {
    const ws_object words = ws_put_object(result, "in_words");
    if (intonation->line) {
        put_part(words, intonation->line);
        put_key(words, intonation);
    }
    put_tuning(words, intonation);
    put_range(words, intonation->range);
    put_vibrato(words, intonation->vibrato);
    ws_put_list(words, "worst_bars");
    for (size_t i = 0; i < intonation->worst_bar_count && i < SPOKEN_BAR_COUNT; i++) {
        add_bar(words, intonation->worst_bars[i]);
    }
}
