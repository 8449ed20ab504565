/* What enrolled singers sang for each written note: the data of their error models. */
#ifndef WS_STORE_NOTE_ERRORS_H
#define WS_STORE_NOTE_ERRORS_H

#include "notes/error_model.h"
#include "store/store.h"

#include <stdint.h>

/* Inside a write. Replaces those of the recording, unless `intonation` has no sung notes. */
[[nodiscard]] int ws_store_put_note_errors(ws_store *store, int64_t recording_id,
                                           const ws_intonation *intonation, ws_error *error);

/* The model is empty for a name that is not there, and for a singer with no scored recording. */
[[nodiscard]] int ws_store_singer_errors(ws_store *store, const char *singer, ws_error_model *model,
                                         ws_error *error);

/* The same for one recording. */
[[nodiscard]] int ws_store_recording_errors(ws_store *store, int64_t recording_id,
                                            ws_error_model *model, ws_error *error);

#endif
