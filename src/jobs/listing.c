#include "audio/folder.h"

#include <whosings/jobs.h>

int whosings_list_folder(const char *folder, void (*take)(void *context, const char *path),
                         void *context, whosings_error *error) {
    ws_inputs inputs = {};
    const int status = ws_folder_list(folder, &(ws_input){}, nullptr, &inputs, error);
    for (size_t i = 0; !status && i < inputs.count; i++) {
        take(context, inputs.items[i].name);
    }
    ws_inputs_free(&inputs);
    return status;
}
