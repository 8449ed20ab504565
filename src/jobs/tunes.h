/* Tunes from files and from the database, and searching them, for the commands about humming. */
#ifndef WS_JOBS_TUNES_H
#define WS_JOBS_TUNES_H

#include "hum/index.h"
#include "jobs/job.h"
#include "notes/transcribe.h"

#define WS_MIDI_EXTENSIONS ".mid .midi .kar .rmi"

/* A tune as one file gives it. Starts zeroed. */
typedef struct {
    char *name;
    const char *kind;
    ws_transcription content; /* only its notes and its warning */
} ws_tune_file;

/* From a MIDI file, a recording or a pitch file. Free the tune also after a failure. */
int ws_tune_file_read(const ws_job *job, const ws_transcriber *transcriber, const ws_input *input,
                      ws_tune_file *tune, ws_error *error);
void ws_tune_file_free(ws_tune_file *tune);

/* The song, or else the file's name without its extension. The caller frees it. */
char *ws_tune_name(const char *song, const char *path);

typedef struct {
    const char *name;
    ws_error_model errors;
} ws_known_singer;

/* Starts zeroed. Threads may share one once it is open and its index is prepared. */
typedef struct {
    const ws_job *job;
    ws_transcriber transcriber;
    ws_tune_index index;
    WS_ARRAY(ws_known_singer) singers;
} ws_tune_finder;

/* Takes the database's tunes, those of --tunes, and `more`, to which it appends. A file that fails
 * is reported and left out. Close the finder also after a failure. */
int ws_tune_finder_open(ws_tune_finder *finder, ws_job *job, ws_inputs *more, ws_error *error);
void ws_tune_finder_close(ws_tune_finder *finder);

/* The caller frees `heard` and `matches`, which start zeroed, also after a failure. */
int ws_tune_finder_search(const ws_tune_finder *finder, const ws_input *input, size_t top,
                          ws_transcription *heard, ws_tune_matches *matches, ws_error *error);

#endif
