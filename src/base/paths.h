/* Paths as the index keeps them, and what has become of their files. */
#ifndef WS_BASE_PATHS_H
#define WS_BASE_PATHS_H

#include <stddef.h>

/* Absolute, with links resolved as far as it exists, and no slash at its end. For the caller to
 * free, or null. */
[[nodiscard]] char *ws_path_resolved(const char *given);
/* Whether it lies in the folder, at any depth. That has no slash at its end. */
bool ws_path_is_under(const char *path, const char *folder);
/* False for a file that only cannot be reached, as for lack of permission. */
bool ws_file_is_gone(const char *path);

/* The length of the start of an absolute path that names the outermost of its folders that is
 * missing or empty, as on an unplugged disk, or 0 if its own folder is in use. */
size_t ws_missing_folder_length(const char *path);

#endif
