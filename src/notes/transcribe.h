/* From a recording, or a pitch file, to the notes that were sung. */
#ifndef WS_NOTES_TRANSCRIBE_H
#define WS_NOTES_TRANSCRIBE_H

#include "audio/input.h"
#include "nn/network.h"
#include "notes/note.h"

#define WS_PITCH_EXTENSIONS ".csv .tsv"

/* Starts zeroed. Threads may share one. */
typedef struct {
    ws_network *voice;
    ws_network *notes;
    bool keeps_chroma;
} ws_transcriber;

/* `models` is as for ws_network_load. Close the transcriber also after a failure. */
[[nodiscard]] int ws_transcriber_open(ws_transcriber *transcriber, const char *models,
                                      ws_error *error);
void ws_transcriber_close(ws_transcriber *transcriber);

typedef struct {
    ws_pitch_frames pitch;
    ws_floats chroma; /* as ws_cluster_input takes it; empty unless kept, and for a pitch file */
    ws_notes notes;   /* none where nobody sings */
    char *warning;    /* a sentence if the recording was damaged, or null */
} ws_transcription;

/* Free the result also after a failure. */
[[nodiscard]] int ws_transcribe(const ws_transcriber *transcriber, const ws_input *input,
                                ws_transcription *result, ws_error *error);
void ws_transcription_free(ws_transcription *transcription);

#endif
