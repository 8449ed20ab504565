/* Splits labelled clips for identification. If the clips have roles, there is one fold. Otherwise
 * fold k tests each singer's k-th song and enrols the others; a singer with one song is always
 * enrolled and never tested. A clip with no song is a song of its own. No song of a singer's is
 * ever on both sides. */
#ifndef WS_EVAL_FOLDS_H
#define WS_EVAL_FOLDS_H

#include "audio/input.h"
#include "base/labels.h"

#define WS_NEVER_TESTED SIZE_MAX

typedef struct {
    const ws_input *input;
    size_t singer;
    size_t song; /* numbered over all singers, in the order of the clips below */
    size_t fold; /* in which it is tested; it is enrolled in every other */
} ws_clip;

/* Starts zeroed. */
typedef struct {
    WS_ARRAY(ws_clip) clips; /* in order of singer and song, and otherwise as in the manifest */
    ws_labels singers;
    size_t song_count;
    size_t fold_count;
    /* Rows that were left out. */
    size_t unlabelled_count;
    size_t overlap_count;  /* tests of a song that is also enrolled */
    size_t stranger_count; /* tests of a singer who is not */
} ws_folds;

/* Fails if nothing can be tested. Free the folds also after a failure. */
[[nodiscard]] int ws_folds_make(const ws_inputs *inputs, const char *manifest, ws_folds *folds,
                                ws_error *error);
void ws_folds_free(ws_folds *folds);

/* The index after the last clip of the song that clip `first` is in. */
size_t ws_folds_song_end(const ws_folds *folds, size_t first);

/* For giving every singer the same bands: the clip of the first singer's that has the same place
 * among that singer's songs, and in its song, counting round where that singer has fewer. */
const ws_clip *ws_folds_counterpart(const ws_folds *folds, size_t index);

#endif
