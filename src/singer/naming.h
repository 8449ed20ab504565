/* Puts names to the voices of a recording. */
#ifndef WS_SINGER_NAMING_H
#define WS_SINGER_NAMING_H

#include "singer/score.h"
#include "singer/thresholds.h"
#include "singer/voices.h"

/* The enrolled singers. */
typedef struct {
    const ws_scorer *scorer;
    size_t count;
    ws_profile singers[];
} ws_gallery;

/* With `count` singers, all zero. Release it with free. */
[[nodiscard]] int ws_gallery_new(const ws_scorer *scorer, size_t count, ws_gallery **gallery,
                                 ws_error *error);

/* The likeliest singer of some voice. With nobody enrolled, its probability is NaN. */
typedef struct {
    size_t singer;
    ws_score score;
} ws_guess;

ws_guess ws_gallery_guess(const ws_gallery *gallery, const ws_embedding *voice);

/* Starts zeroed. Voices that go to one singer are joined, so each guess is of another person. */
typedef struct {
    ws_voices voices;
    ws_guess guesses[WS_MAX_VOICES];
} ws_naming;

/* `scores`, which may be null, takes one for each singer. Free `voices.labels` also after a
 * failure. */
[[nodiscard]] int ws_name_voices(const ws_gallery *gallery, const ws_voice_cell *cells,
                                 size_t cell_count, ws_naming *naming, ws_score *scores,
                                 ws_error *error);
/* Only the scores. */
[[nodiscard]] int ws_gallery_score(const ws_gallery *gallery, const ws_voiceprint *cells,
                                   ws_score *scores, ws_error *error);

#endif
