/* Finds the recordings in a folder. */
#ifndef WS_AUDIO_FOLDER_H
#define WS_AUDIO_FOLDER_H

#include "audio/input.h"

/* Appends a copy of `model`, with its name and relative path set, for each recording at any depth,
 * in byte order of the names. Links are followed, but not round a loop. Hidden files and files
 * that are not audio are passed over, except those with one of `extra_extensions` (such as
 * ".mid .midi", or null). What cannot be read is kept, so that it gets its error in its turn. */
[[nodiscard]] int ws_folder_list(const char *folder, const ws_input *model,
                                 const char *extra_extensions, ws_inputs *inputs, ws_error *error);

/* Appends what ws_folder_list finds if `given` is a folder, and otherwise `given` itself, with the
 * model's part, liveness and cancelling. */
[[nodiscard]] int ws_inputs_add(ws_inputs *inputs, ws_input given, const ws_input *model,
                                const char *extra_extensions, ws_error *error);

/* Fails if the input is a file or folder that may not be read. For a command that judges an input
 * by its name or kind, before it opens it. */
[[nodiscard]] int ws_check_permission(const ws_input *input, ws_error *error);

/* Whether the path ends, in any letter case, with one of these space-separated extensions. */
bool ws_has_extension(const char *path, const char *extensions);
bool ws_has_audio_extension(const char *path);

#endif
