/* Manifests: tables that list recordings with their labels. docs/reference.md has the columns. */
#ifndef WS_TABLES_MANIFEST_H
#define WS_TABLES_MANIFEST_H

#include "audio/input.h"

/* Appends a copy of `model` for each row, changed by the row's cells. Paths are resolved against
 * the manifest's folder, and a role is "enroll" or "test". An unused column that looks meant for
 * a missing one is named in inputs->warning. */
[[nodiscard]] int ws_manifest_read(const ws_input *manifest, const ws_input *model,
                                   ws_inputs *inputs, ws_error *error);

#endif
