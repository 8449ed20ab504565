#include <whosings/analysis.h>

#include "audio/folder.h"
#include "audio/writer.h"
#include "base/file.h"

#include <stdcountof.h>

static const struct {
    const char *extension;
    ws_audio_format format;
} FORMATS[] = {{".wav", WS_AUDIO_WAV_FLOAT}, {".flac", WS_AUDIO_FLAC_16}, {".mp3", WS_AUDIO_MP3}};

int whosings_save_audio(const whosings_audio *samples, const char *path, bool may_replace,
                        whosings_error *error) {
    if (!samples->samples || samples->sample_rate < WS_MIN_SAMPLE_RATE ||
        samples->sample_rate > WS_MAX_SAMPLE_RATE || samples->channel_count < 1 ||
        samples->channel_count > WS_MAX_CHANNELS) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE,
                       "%s needs samples, at %d to %d Hz and in 1 to %d channels", path,
                       WS_MIN_SAMPLE_RATE, WS_MAX_SAMPLE_RATE, WS_MAX_CHANNELS);
    }
    for (size_t i = 0; i < countof(FORMATS); i++) {
        if (ws_has_extension(path, FORMATS[i].extension)) {
            const ws_writer_settings settings = {path, FORMATS[i].format, samples->sample_rate,
                                                 .channel_count = samples->channel_count};
            ws_file file;
            WS_TRY(ws_file_create(path, may_replace, &file, error));
            return ws_file_close(&file,
                                 ws_write_audio(file.stream, &settings, samples->samples,
                                                samples->frame_count, error),
                                 error);
        }
    }
    return ws_fail(error, WHOSINGS_ERROR_USAGE, "%s must end in .wav, .flac or .mp3", path);
}
