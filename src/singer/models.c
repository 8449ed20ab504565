#include "singer/models.h"

#include "nn/load.h"
#include "voice/voice_stream.h"

void ws_models_close(ws_models *models) {
    ws_network_free(models->voice);
    ws_network_free(models->notes);
    ws_scorer_close(&models->scorer);
    *models = (ws_models){.folder = models->folder};
}

[[nodiscard]] static int load_voice(ws_models *models, ws_error *error) {
    return models->voice ? 0 : ws_voice_network_load(models->folder, &models->voice, error);
}

[[nodiscard]] static int load_scorer(ws_models *models, ws_error *error) {
    const int status = models->scorer.networks.encoder
                           ? 0
                           : ws_scorer_open(&models->scorer, models->folder, error);
    if (status) {
        ws_scorer_close(&models->scorer);
    }
    return status;
}

int ws_models_separator(ws_models *models, const ws_separation *separation, ws_separator *separator,
                        ws_error *error) {
    WS_TRY(separation->needs_network ? load_voice(models, error) : 0);
    *separator = (ws_separator){separation, models->voice};
    return 0;
}

int ws_models_transcriber(ws_models *models, ws_transcriber *transcriber, ws_error *error) {
    WS_TRY(load_voice(models, error));
    WS_TRY(models->notes ? 0 : ws_network_load(models->folder, "notes", &models->notes, error));
    *transcriber = (ws_transcriber){.voice = models->voice, .notes = models->notes};
    return 0;
}

int ws_models_extractor(ws_models *models, const ws_separation *separation, ws_extractor *extractor,
                        ws_error *error) {
    WS_TRY(load_voice(models, error));
    WS_TRY(load_scorer(models, error));
    return ws_extractor_init(extractor, (ws_separator){separation, models->voice}, &models->scorer,
                             error);
}
