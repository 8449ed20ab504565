/* The files of the server's page, which are built in. */
#ifndef WS_WEB_EMBEDDED_H
#define WS_WEB_EMBEDDED_H

#include <stddef.h>

typedef struct {
    const char *url;
    const char *type;
    const unsigned char *bytes;
    size_t size;
} ws_page_file;

/* Ends with a null URL. */
extern const ws_page_file ws_page_files[];

#endif
