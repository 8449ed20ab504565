#include <whosings/analysis.h>

#include "audio/folder.h"
#include "audio/writer.h"
#include "base/file.h"

int whosings_save_audio(const whosings_audio *samples, const char *path, bool may_replace,
                        whosings_error *error) {
    if (!samples->samples || samples->sample_rate < WS_MIN_SAMPLE_RATE ||
        samples->sample_rate > WS_MAX_SAMPLE_RATE || samples->channel_count < 1 ||
        samples->channel_count > WS_MAX_CHANNELS) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE,
                       "%s needs samples, at %d to %d Hz and in 1 to %d channels", path,
                       WS_MIN_SAMPLE_RATE, WS_MAX_SAMPLE_RATE, WS_MAX_CHANNELS);
    }
    const ws_audio_file_kind *kind;
    for (size_t i = 0; (kind = ws_audio_file_kind_at(i)); i++) {
        if (ws_has_extension(path, kind->extension)) {
            const ws_writer_settings settings = {path, kind->format, samples->sample_rate,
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
