#include "output/report_sound.h"

int ws_report_sound_open(ws_report_sound *sound, const ws_reader_info *source, ws_error *error) {
    const ws_writer_settings settings = {"the report's sound", WS_AUDIO_MP3_PREVIEW,
                                         source->sample_rate, source->channel_count,
                                         .has_own_thread = source->thread_count > 1};
    sound->channel_count = (size_t)source->channel_count;
    for (ws_report_stem *stem = sound->stems; stem < sound->stems + WS_STEM_COUNT; stem++) {
        stem->stream = open_memstream(&stem->mp3, &stem->size);
        WS_TRY(stem->stream ? ws_writer_open(stem->stream, &settings, &stem->writer, error)
                            : ws_fail_memory(error));
    }
    return 0;
}

[[nodiscard]] static int take(void *context, const float *mixture, const float *voice,
                              size_t frame_count, ws_error *error) {
    static const struct {
        float mixture, voice;
    } gains[] = {[WS_STEM_MIX] = {1, 0}, [WS_STEM_VOICE] = {0, 1}, [WS_STEM_BAND] = {1, -1}};
    ws_report_sound *sound = context;
    const size_t count = frame_count * sound->channel_count;
    WS_TRY(ws_array_reserve(&sound->blend, count, error));
    for (size_t s = 0; s < WS_STEM_COUNT; s++) {
        for (size_t i = 0; i < count; i++) {
            sound->blend.items[i] = gains[s].mixture * mixture[i] + gains[s].voice * voice[i];
        }
        WS_TRY(ws_writer_write(sound->stems[s].writer, sound->blend.items, frame_count, error));
    }
    return 0;
}

ws_stem_sink ws_report_sound_sink(ws_report_sound *sound) {
    return (ws_stem_sink){take, sound};
}

int ws_report_sound_finish(ws_report_sound *sound, ws_error *error) {
    for (ws_report_stem *stem = sound->stems; stem < sound->stems + WS_STEM_COUNT; stem++) {
        WS_TRY(ws_writer_finish(stem->writer, error));
    }
    return 0;
}

void ws_report_sound_free(ws_report_sound *sound) {
    for (ws_report_stem *stem = sound->stems; stem < sound->stems + WS_STEM_COUNT; stem++) {
        ws_writer_free(stem->writer);
        if (stem->stream) {
            (void)fclose(stem->stream);
        }
        free(stem->mp3);
    }
    free(sound->blend.items);
    *sound = (ws_report_sound){};
}
