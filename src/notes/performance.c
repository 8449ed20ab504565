#include "notes/performance.h"

#include "notes/cluster.h"

[[nodiscard]] static int gather_notes(ws_performance *p, bool keeps_others, ws_error *error) {
    const ws_notes *heard = &p->heard.notes;
    const ws_notes *placed = &p->alignment.sung;
    const double from_s = placed->items[p->intonation.first].onset_s;
    const double until_s = placed->items[p->intonation.end - 1].offset_s;
    for (size_t i = 0; keeps_others && i < heard->count && heard->items[i].offset_s <= from_s;
         i++) {
        WS_TRY(ws_array_push(&p->notes, heard->items[i], error));
    }
    for (size_t j = 0; j < placed->count; j++) {
        /* K-means can put two notes out of order. */
        const double free_s = p->notes.count ? p->notes.items[p->notes.count - 1].offset_s : 0;
        if (placed->items[j].midi > 0 && placed->items[j].onset_s >= free_s) {
            WS_TRY(ws_array_push(&p->notes, placed->items[j], error));
        }
    }
    for (size_t i = 0; keeps_others && i < heard->count; i++) {
        WS_TRY(heard->items[i].onset_s >= until_s ? ws_array_push(&p->notes, heard->items[i], error)
                                                  : 0);
    }
    return 0;
}

int ws_performance_judge(ws_performance *p, ws_clustering clustering, bool is_own_tuning,
                         ws_error *error) {
    const ws_notes *heard = &p->heard.notes;
    const bool is_aligned = clustering <= WS_CLUSTERING_ALIGNED_CHROMA;
    if (heard->count == 0) {
        return 0;
    }
    if (p->score.count == 0) {
        WS_TRY(ws_intonation_unaided(heard, &p->intonation, error));
    } else {
        const ws_cluster_input input = {
            .pitch = &p->heard.pitch,
            .score = &p->score,
            .sung = is_aligned ? heard : nullptr,
            .chroma = ws_clustering_needs_chroma(clustering) ? p->heard.chroma.items : nullptr};
        WS_TRY(ws_cluster_notes(&input, &p->alignment, error));
        if (!p->alignment.is_mismatch) {
            WS_TRY(ws_intonation_against_score(&p->alignment.sung, &p->score, is_own_tuning,
                                               &p->intonation, error));
        }
    }
    return ws_performance_follows_score(p)
               ? gather_notes(p, is_aligned, error)
               : ws_array_append(&p->notes, heard->items, heard->count, error);
}

bool ws_performance_follows_score(const ws_performance *performance) {
    return performance->score.count && performance->intonation.sung_count;
}

void ws_performance_free(ws_performance *performance) {
    ws_transcription_free(&performance->heard);
    free(performance->score.items);
    free(performance->alignment.sung.items);
    free(performance->notes.items);
    free(performance->intonation.notes.items);
    *performance = (ws_performance){};
}
