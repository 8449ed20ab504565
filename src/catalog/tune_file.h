/* A tune from any score or recording. */
#ifndef WS_CATALOG_TUNE_FILE_H
#define WS_CATALOG_TUNE_FILE_H

#include "score/sheet.h"

/* A tune as one file gives it. Starts zeroed. */
typedef struct {
    char *name;
    const char *kind;
    bool is_recording;
    ws_notes notes; /* of its likeliest melody; none if nobody sings */
    char *warning;
} ws_tune_file;

/* `name` and `track` may be null. Free the tune also after a failure. */
[[nodiscard]] int ws_tune_file_read(const ws_transcriber *transcriber, const ws_input *input,
                                    const char *name, const char *track, ws_tune_file *tune,
                                    ws_error *error);
void ws_tune_file_free(ws_tune_file *tune);

/* The song, or else the file's name without its extension. The caller frees it. */
[[nodiscard]] char *ws_tune_name(const char *song, const char *path);

#endif
