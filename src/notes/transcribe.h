/* From a recording, or a pitch file, to the notes that were sung. */
#ifndef WS_NOTES_TRANSCRIBE_H
#define WS_NOTES_TRANSCRIBE_H

#include "audio/input.h"
#include "nn/network.h"
#include "notes/band.h"
#include "notes/note.h"

#define WS_PITCH_EXTENSIONS ".csv .tsv"

/* Threads may share one. */
typedef struct {
    const ws_network *voice;
    const ws_network *notes;
    bool keeps_chroma;
} ws_transcriber;

typedef struct {
    ws_pitch_frames pitch;
    ws_floats chroma; /* as ws_cluster_input takes it; empty unless kept, and for a pitch file */
    ws_notes notes;   /* none where nobody sings */
    ws_band band;
    char *warning; /* a sentence if the recording was damaged, or null */
} ws_transcription;

bool ws_is_pitch_file(const ws_input *input);

/* Free the result also after a failure. */
[[nodiscard]] int ws_transcribe(const ws_transcriber *transcriber, const ws_input *input,
                                ws_transcription *result, ws_error *error);
void ws_transcription_free(ws_transcription *transcription);

#endif
