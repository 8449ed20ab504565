/* Everything that is known of how one recording was sung. */
#ifndef WS_NOTES_PERFORMANCE_H
#define WS_NOTES_PERFORMANCE_H

#include "notes/align.h"
#include "notes/intonation.h"
#include "notes/transcribe.h"

/* In the order of --clustering. See notes/cluster.c. */
typedef enum {
    WS_CLUSTERING_ALIGNED,
    WS_CLUSTERING_ALIGNED_CHROMA,
    WS_CLUSTERING_PLAIN,
    WS_CLUSTERING_PLAIN_CHROMA,
} ws_clustering;

/* Starts zeroed. The caller fills `heard` and, if there is one, `score`. */
typedef struct {
    ws_transcription heard;
    ws_notes score;
    ws_alignment alignment;
    /* As the score divides them, with its bars and beats. Outside the passage that it covers, and
     * with no score or the wrong one, as they were heard. */
    ws_notes notes;
    ws_intonation intonation; /* empty for the wrong score */
} ws_performance;

/* Fills the other three. */
[[nodiscard]] int ws_performance_judge(ws_performance *performance, ws_clustering clustering,
                                       bool is_own_tuning, ws_error *error);
void ws_performance_free(ws_performance *performance);

/* Whether there is a score, and the singer sang it. */
bool ws_performance_follows_score(const ws_performance *performance);

static inline bool ws_clustering_needs_chroma(ws_clustering clustering) {
    return clustering == WS_CLUSTERING_ALIGNED_CHROMA || clustering == WS_CLUSTERING_PLAIN_CHROMA;
}

#endif
