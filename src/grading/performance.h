/* Everything that is known of how one recording was sung. */
#ifndef WS_GRADING_PERFORMANCE_H
#define WS_GRADING_PERFORMANCE_H

#include "grading/summary.h"
#include "notes/align.h"
#include "notes/tuning.h"
#include "score/sheet.h"

/* In the order of --clustering. See notes/cluster.c. */
typedef enum {
    WS_CLUSTERING_ALIGNED,
    WS_CLUSTERING_ALIGNED_CHROMA,
    WS_CLUSTERING_PLAIN,
    WS_CLUSTERING_PLAIN_CHROMA,
} ws_clustering;

constexpr int WS_LOWEST_A4_HZ = 380;
constexpr int WS_HIGHEST_A4_HZ = 500;

/* A zeroed one is the default: in the band's tuning if there is a band, and else in the singer's.
 */
typedef struct {
    ws_clustering clustering;
    bool is_own_tuning;
    double a4_hz; /* a tuning that is given, or 0 */
} ws_marking;

/* Starts zeroed. The caller fills `heard`. */
typedef struct {
    ws_transcription heard;
    ws_score_line line; /* that the singer follows; it has no notes if there is no score */
    ws_alignment alignment;
    bool is_mismatch; /* the singer was singing something else */
    /* As the score divides them, with its bars, keys and words. Outside the passage that it covers,
     * and with no score or the wrong one, as they were heard. */
    ws_notes notes;
    ws_tuning tuning;         /* of those */
    ws_intonation intonation; /* empty for the wrong score */
    ws_summary summary;
} ws_performance;

/* Fills the rest. `sheet` may be null or empty, and is not kept. */
[[nodiscard]] int ws_performance_judge(ws_performance *performance, const ws_sheet *sheet,
                                       const ws_marking *marking, ws_error *error);
void ws_performance_free(ws_performance *performance);

/* Whether there is a score, and the singer sang it. */
bool ws_performance_follows_score(const ws_performance *performance);

static inline bool ws_clustering_needs_chroma(ws_clustering clustering) {
    return clustering == WS_CLUSTERING_ALIGNED_CHROMA || clustering == WS_CLUSTERING_PLAIN_CHROMA;
}

#endif
