/* A tune from a MIDI file, a recording or a pitch file. */
#ifndef WS_CATALOG_TUNE_FILE_H
#define WS_CATALOG_TUNE_FILE_H

#include "notes/transcribe.h"

#define WS_MIDI_EXTENSIONS ".mid .midi .kar .rmi"

/* A tune as one file gives it. Starts zeroed. */
typedef struct {
    char *name;
    const char *kind;
    ws_transcription content; /* only its notes and its warning */
} ws_tune_file;

/* `name` and `track` may be null. Free the tune also after a failure. */
[[nodiscard]] int ws_tune_file_read(const ws_transcriber *transcriber, const ws_input *input,
                                    const char *name, const char *track, ws_tune_file *tune,
                                    ws_error *error);
void ws_tune_file_free(ws_tune_file *tune);

/* The song, or else the file's name without its extension. The caller frees it. */
[[nodiscard]] char *ws_tune_name(const char *song, const char *path);

#endif
