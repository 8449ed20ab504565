/* The three networks, each loaded once, when it is first asked for. What these functions give lasts
 * until the models are closed, and threads may share it. */
#ifndef WS_SINGER_MODELS_H
#define WS_SINGER_MODELS_H

#include "notes/transcribe.h"
#include "singer/extractor.h"

/* Starts zeroed, but for `folder`, which is as for ws_network_load. It stays where it is. */
typedef struct {
    const char *folder;
    ws_network *voice;
    ws_network *notes;
    ws_scorer scorer;
} ws_models;

void ws_models_close(ws_models *models);

[[nodiscard]] int ws_models_separator(ws_models *models, const ws_separation *separation,
                                      ws_separator *separator, ws_error *error);
[[nodiscard]] int ws_models_transcriber(ws_models *models, ws_transcriber *transcriber,
                                        ws_error *error);
[[nodiscard]] int ws_models_extractor(ws_models *models, const ws_separation *separation,
                                      ws_extractor *extractor, ws_error *error);

#endif
