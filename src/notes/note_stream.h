/* From the voice network's frames, through the note network, to a transcription. */
#ifndef WS_NOTES_NOTE_STREAM_H
#define WS_NOTES_NOTE_STREAM_H

#include "notes/transcribe.h"
#include "voice/frame.h"

typedef struct ws_note_stream ws_note_stream;

/* Free it also after a failure. The transcriber must outlast it. */
[[nodiscard]] int ws_note_stream_new(const ws_transcriber *transcriber, ws_note_stream **stream,
                                     ws_error *error);
void ws_note_stream_free(ws_note_stream *stream);

/* Takes every frame, with its mask, in order. */
[[nodiscard]] int ws_note_stream_take(ws_note_stream *stream, const ws_voice_frame *frame,
                                      ws_error *error);
/* Once. Fills a zeroed result but for its warning; free that also after a failure. */
[[nodiscard]] int ws_note_stream_finish(ws_note_stream *stream, double start_s,
                                        ws_transcription *result, ws_error *error);

#endif
