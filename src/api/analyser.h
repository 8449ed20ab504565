/* The analyses of whosings/analysis.h, in two steps so that a job can prepare once and then analyse
 * many recordings on many threads. */
#ifndef WS_API_ANALYSER_H
#define WS_API_ANALYSER_H

#include "api/context.h"
#include "base/pool.h"
#include "grading/performance.h"
#include "voice/melody.h"

#include <whosings/analysis.h>

constexpr unsigned WS_WANTS_NOTES = WHOSINGS_NOTES | WHOSINGS_INTONATION | WHOSINGS_HUM;

/* A request, with its names looked up. */
typedef struct {
    unsigned wanted;
    double threshold; /* negative for the usual one */
    size_t top;       /* 0 for all singers, and the usual number of tunes */
    const char *singer;
    ws_input score; /* if its name is null, each input's own */
    const char *track;
    bool keeps_chroma; /* for figures */
    ws_marking marking;
    ws_matcher matcher;
    ws_more_tunes more_tunes;
} ws_query;

/* Threads may share one. It lasts until its context is next used. */
typedef struct {
    ws_query query;
    ws_separator separator;
    ws_extractor extractor;
    ws_transcriber transcriber;
    ws_feature_extractor mfcc;
    const ws_singers *singers;
    const ws_classifier *classifier; /* if that identifies, and not the embedding */
    ws_gallery *claimed;             /* the one singer to verify */
    const char *claimed_name;
    ws_sheet score;
    ws_tune_finder *tunes;
    ws_tune_finder own_tunes; /* where there are more than the database's */
} ws_analyser;

/* It starts zeroed, and stays where it is. Close it also after a failure. */
[[nodiscard]] int ws_analyser_open(ws_analyser *analyser, whosings *context, const ws_query *query,
                                   ws_error *error);
void ws_analyser_close(ws_analyser *analyser);

/* What a caller takes from the pass beside the results. Each is optional. */
typedef struct {
    int (*open)(void *context, ws_reader *reader, ws_error *error); /* before any sound */
    void *context;
    ws_stem_sink stems; /* the result then does not hold them */
    ws_frame_sink frames;
    ws_masks masks; /* that `frames` reads, with their spectra */
    ws_observer observer;
} ws_taps;

/* A result, with what it points to. Starts zeroed, and stays where it is. */
typedef struct {
    whosings_analysis result;
    whosings_identity identity;
    whosings_stems stems;
    ws_pool pool;
    ws_extraction extraction;
    ws_features classifier_features, mfcc;
    ws_melody melody;
    ws_floats voice, accompaniment;
    ws_sheet own_score;    /* from the input's manifest row */
    const ws_sheet *score; /* that one or the analyser's, which may be empty */
    ws_performance performance;
} ws_analysis;

/* `taps` may be null. Free the analysis also after a failure. */
[[nodiscard]] int ws_analyse(const ws_analyser *analyser, const ws_input *input,
                             const ws_taps *taps, ws_analysis *analysis, ws_error *error);
void ws_analysis_free(ws_analysis *analysis);

/* Its stages, for the files of this folder and for live sound. The first hears what `wanted` needs,
 * and fills the result's first four fields; the others fill the rest. */
[[nodiscard]] int ws_listen(const ws_analyser *analyser, unsigned wanted, const ws_input *input,
                            const ws_taps *taps, ws_analysis *analysis, ws_error *error);
[[nodiscard]] int ws_answer_singers(const ws_analyser *analyser, ws_analysis *analysis,
                                    ws_error *error);
[[nodiscard]] int ws_answer_notes(const ws_analyser *analyser, const ws_input *input,
                                  ws_analysis *analysis, ws_error *error);

/* A stretch of one voice, with its name if the guess reaches the threshold. It points into
 * `singers`. */
whosings_segment ws_segment_of(const ws_singers *singers, double threshold, double start_s,
                               double end_s, const ws_guess *guess, int voice);

#endif
