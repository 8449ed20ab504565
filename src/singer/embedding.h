/* The default method. A recording's features are its voiceprint, a singer is the mean of their
 * recordings' embeddings, and the score is the evidence of singer/scorer.h. The model is a
 * ws_roster.
 *
 * The embedding always hears through the voice network. Another separation goes in front of it. */
#ifndef WS_SINGER_EMBEDDING_H
#define WS_SINGER_EMBEDDING_H

#include "singer/method.h"
#include "singer/naming.h"
#include "voice/presence.h"

extern const ws_method ws_method_embedding;

/* Opens a listener for this method, behind the voice network alone. */
[[nodiscard]] int ws_embedding_listener_open(ws_listener *listener, const char *models,
                                             ws_error *error);

/* This method's features, for a caller that runs the voice network itself. It stays where it is. */
typedef struct {
    ws_presence presence;
    ws_voiceprint print;
    ws_embedder *embedder;
} ws_voice_analysis;

/* Close it also after a failure. */
[[nodiscard]] int ws_voice_analysis_open(ws_voice_analysis *analysis, const ws_scorer *scorer,
                                         ws_error *error);
void ws_voice_analysis_close(ws_voice_analysis *analysis);
/* As a ws_frame_sink. The voiced frames need their masks. */
[[nodiscard]] int ws_voice_analysis_take(void *analysis, const ws_voice_frame *frame,
                                         ws_error *error);
/* Fills all of the features but the duration, and starts afresh. */
[[nodiscard]] int ws_voice_analysis_finish(ws_voice_analysis *analysis, ws_features *features,
                                           ws_error *error);

/* For this method's listeners and features. */
const ws_scorer *ws_listener_scorer(const ws_listener *listener);
const ws_voice_cell *ws_features_cells(const ws_features *features);
ws_embedding ws_features_sum(const ws_features *features);

/* Adds a recording to a singer's sum. A long recording counts for more, but not in proportion. */
void ws_singer_add(ws_embedding *singer, const ws_embedding *recording);
void ws_singer_add_features(ws_embedding *singer, const ws_features *recording);

#endif
