/* The SQL that is built into the library. */
#ifndef WS_STORE_EMBEDDED_H
#define WS_STORE_EMBEDDED_H

/* Item n takes a database from format n to the next, where 0 is an empty file. */
extern const char *const ws_format_steps[];
extern const char ws_reading_1_sql[];

#endif
