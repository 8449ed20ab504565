/* The default method. A recording's features are its voiceprint, a singer is the mean of their
 * recordings' embeddings, and the score is the evidence of singer/scorer.h. The model is a
 * ws_roster.
 *
 * The embedding always hears through the voice network. Another separation goes in front of it. */
#ifndef WS_SINGER_EMBEDDING_H
#define WS_SINGER_EMBEDDING_H

#include "singer/naming.h"

extern const ws_method ws_method_embedding;

/* Opens a listener for this method, behind the voice network alone. */
int ws_embedding_listener_open(ws_listener *listener, const char *models, ws_error *error);

/* For this method's listeners and features. */
const ws_scorer *ws_listener_scorer(const ws_listener *listener);
const ws_voice_cell *ws_features_cells(const ws_features *features);
ws_embedding ws_features_sum(const ws_features *features);

/* Adds a recording to a singer's sum. A long recording counts for more, but not in proportion. */
void ws_singer_add(ws_embedding *singer, const ws_embedding *recording);

#endif
