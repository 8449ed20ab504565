/* The SQL that is built into the library. */
#ifndef WS_STORE_EMBEDDED_H
#define WS_STORE_EMBEDDED_H

extern const char ws_schema_sql[];

#endif
