/* Writes audio to a stdio stream: a file from base/file.h, or memory from open_memstream. */
#ifndef WS_AUDIO_WRITER_H
#define WS_AUDIO_WRITER_H

#include "base/error.h"

#include <stdio.h>

typedef enum {
    WS_AUDIO_WAV_FLOAT, /* never clips; becomes RF64 past 4 GiB */
    WS_AUDIO_WAV_16,
    WS_AUDIO_FLAC_16,
    WS_AUDIO_FLAC_24,
    /* MP3 has few rates, so others are resampled; more than two channels become their mean. */
    WS_AUDIO_MP3_PREVIEW, /* small, and quick to make */
    WS_AUDIO_MP3,
} ws_audio_format;

/* The formats that users choose among, the default first, and null past the last. */
typedef struct {
    const char *extension;
    ws_audio_format format;
} ws_audio_file_kind;

const ws_audio_file_kind *ws_audio_file_kind_at(size_t index);

typedef struct {
    const char *name; /* for messages */
    ws_audio_format format;
    int sample_rate;
    int channel_count;
    bool has_own_thread; /* which may use the stream until the writer is finished or freed */
    uint64_t speakers;   /* as in ws_block */
} ws_writer_settings;

typedef struct ws_writer ws_writer;

/* The stream is empty and can seek. It stays the caller's. */
[[nodiscard]] int ws_writer_open(FILE *stream, const ws_writer_settings *settings,
                                 ws_writer **writer, ws_error *error);
/* Takes interleaved frames. */
[[nodiscard]] int ws_writer_write(ws_writer *writer, const float *frames, size_t frame_count,
                                  ws_error *error);
/* Completes the file. */
[[nodiscard]] int ws_writer_finish(ws_writer *writer, ws_error *error);
void ws_writer_free(ws_writer *writer);
WS_DEFINE_OWNED(ws_writer, ws_writer_free)

/* All of those steps, for audio that is in memory. */
[[nodiscard]] int ws_write_audio(FILE *stream, const ws_writer_settings *settings,
                                 const float *frames, size_t frame_count, ws_error *error);

#endif
