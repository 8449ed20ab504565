/* What a teacher reads first about a take. */
#ifndef WS_GRADING_SUMMARY_H
#define WS_GRADING_SUMMARY_H

#include "notes/intonation.h"

constexpr int WS_WORST_BAR_COUNT = 5;

/* One time through a bar; in a score with no bars, a phrase. */
typedef struct {
    bool is_bar;
    int bar;
    double start_s; /* in the take */
    double end_s;
    double mean_error_cents; /* of the absolute errors */
    double bias_cents;       /* of the signed ones */
    size_t missed_count;
    char lyrics[160];
} ws_bar_grade;

typedef struct {
    /* Of the notes that were held, in the tuning of the marks; both 0 if nothing was graded. */
    int lowest_midi;
    int highest_midi;
    int key; /* to name them in */
    /* Of the notes long enough for it, those with vibrato; and their medians, or NaN. */
    size_t long_note_count;
    size_t vibrato_note_count;
    double vibrato_rate_hz;
    double vibrato_width_cents;                  /* from trough to crest */
    ws_bar_grade worst_bars[WS_WORST_BAR_COUNT]; /* the worst first; none that was in tune */
    size_t worst_bar_count;
} ws_summary;

[[nodiscard]] int ws_summarise_take(const ws_pitch_frames *pitch, const ws_intonation *intonation,
                                    bool has_score, ws_summary *summary, ws_error *error);

#endif
