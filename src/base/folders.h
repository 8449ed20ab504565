#ifndef WS_BASE_FOLDERS_H
#define WS_BASE_FOLDERS_H

#include <sys/types.h>

/* Makes the missing folders above a file. Returns 0, or -1 with errno set. */
[[nodiscard]] int ws_make_folders_for(const char *path, mode_t mode);

#endif
