#include "catalog/tune_file.h"

#include "base/scope.h"

#include <string.h>

char *ws_tune_name(const char *song, const char *path) {
    const char *file = ws_path_name(path);
    return song ? strdup(song) : strndup(file, strlen(file) - strlen(ws_path_extension(path)));
}

int ws_tune_file_read(const ws_transcriber *transcriber, const ws_input *input, const char *name,
                      const char *track, ws_tune_file *tune, ws_error *error) {
    tune->name = ws_tune_name(name ? name : input->song, input->name);
    if (!tune->name) {
        return ws_fail_memory(error);
    }
    WS_SCOPED(ws_sheet_free) ws_sheet sheet = {};
    WS_TRY(ws_sheet_read(transcriber, input, track, &sheet, error));
    tune->kind = WS_SHEET_KIND_NAMES[sheet.kind];
    tune->is_recording = sheet.kind == WS_SHEET_RECORDING;
    tune->warning = WS_TAKE(sheet.warning);
    if (sheet.lines.count) {
        tune->notes = sheet.lines.items->notes;
        sheet.lines.items->notes = (ws_notes){};
    }
    return 0;
}

void ws_tune_file_free(ws_tune_file *tune) {
    free(tune->name);
    free(tune->notes.items);
    free(tune->warning);
    *tune = (ws_tune_file){};
}
