/* From the voice network's frames, through the note network, to a transcription. */
#ifndef WS_NOTES_SCRIBE_H
#define WS_NOTES_SCRIBE_H

#include "notes/transcribe.h"
#include "voice/frame.h"

typedef struct ws_scribe ws_scribe;

/* Free it also after a failure. The transcriber must outlast it. */
[[nodiscard]] int ws_scribe_new(const ws_transcriber *transcriber, ws_scribe **scribe,
                                ws_error *error);
void ws_scribe_free(ws_scribe *scribe);

/* Takes every frame, with its mask, in order. */
[[nodiscard]] int ws_scribe_take(ws_scribe *scribe, const ws_voice_frame *frame, ws_error *error);
/* Once. Fills a zeroed result but for its warning; free that also after a failure. */
[[nodiscard]] int ws_scribe_finish(ws_scribe *scribe, double start_s, ws_transcription *result,
                                   ws_error *error);

#endif
