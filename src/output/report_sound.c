#include "output/report_sound.h"

#include <stdcountof.h>

/* The lowest of MP3's rates that loses nothing, or else its highest. */
static int mp3_rate(int source_rate) {
    static const int rates[] = {16000, 22050, 24000, 32000, 44100, 48000};
    size_t i = 0;
    while (i + 1 < countof(rates) && rates[i] < source_rate) {
        i++;
    }
    return rates[i];
}

int ws_report_sound_open(ws_report_sound *sound, const ws_reader_info *source, ws_error *error) {
    const ws_writer_settings settings = {
        "the report's sound", WS_AUDIO_MP3, mp3_rate(source->sample_rate),
        source->channel_count == 2 ? 2 : 1, .has_own_thread = source->thread_count > 1};
    sound->source_rate = source->sample_rate;
    sound->source_channel_count = (size_t)source->channel_count;
    sound->channel_count = (size_t)settings.channel_count;
    for (ws_report_stem *stem = sound->stems; stem < sound->stems + WS_STEM_COUNT; stem++) {
        stem->resampler = (ws_resampler){.target_rate = settings.sample_rate,
                                         .channel_count = settings.channel_count};
        stem->stream = open_memstream(&stem->mp3, &stem->size);
        WS_TRY(stem->stream ? ws_writer_open(stem->stream, &settings, &stem->writer, error)
                            : ws_fail_memory(error));
    }
    return 0;
}

[[nodiscard]] static int write_resampled(ws_report_sound *sound, ws_report_stem *stem,
                                         ws_error *error) {
    const size_t frame_count = sound->resampled.count / sound->channel_count;
    sound->resampled.count = 0;
    return ws_writer_write(stem->writer, sound->resampled.items, frame_count, error);
}

[[nodiscard]] static int take(void *context, const float *mixture, const float *voice,
                              size_t frame_count, ws_error *error) {
    static const struct {
        float mixture, voice;
    } gains[] = {[WS_STEM_MIX] = {1, 0}, [WS_STEM_VOICE] = {0, 1}, [WS_STEM_BAND] = {1, -1}};
    ws_report_sound *sound = context;
    /* More than two channels become their mean. */
    const size_t group = sound->source_channel_count / sound->channel_count;
    const size_t count = frame_count * sound->channel_count;
    WS_TRY(ws_array_reserve(&sound->folded, count, error));
    for (size_t s = 0; s < WS_STEM_COUNT; s++) {
        for (size_t i = 0; i < count; i++) {
            float sum = 0;
            for (size_t at = i * group; at < (i + 1) * group; at++) {
                sum += gains[s].mixture * mixture[at] + gains[s].voice * voice[at];
            }
            sound->folded.items[i] = sum / (float)group;
        }
        WS_TRY(ws_resampler_push(&sound->stems[s].resampler, sound->folded.items, frame_count,
                                 sound->source_rate, &sound->resampled, error));
        WS_TRY(write_resampled(sound, &sound->stems[s], error));
    }
    return 0;
}

ws_stem_sink ws_report_sound_sink(ws_report_sound *sound) {
    return (ws_stem_sink){take, sound};
}

int ws_report_sound_finish(ws_report_sound *sound, ws_error *error) {
    for (ws_report_stem *stem = sound->stems; stem < sound->stems + WS_STEM_COUNT; stem++) {
        WS_TRY(ws_resampler_flush(&stem->resampler, &sound->resampled, error));
        WS_TRY(write_resampled(sound, stem, error));
        WS_TRY(ws_writer_finish(stem->writer, error));
    }
    return 0;
}

void ws_report_sound_free(ws_report_sound *sound) {
    for (ws_report_stem *stem = sound->stems; stem < sound->stems + WS_STEM_COUNT; stem++) {
        ws_writer_free(stem->writer);
        ws_resampler_free(&stem->resampler);
        if (stem->stream) {
            (void)fclose(stem->stream);
        }
        free(stem->mp3);
    }
    free(sound->folded.items);
    free(sound->resampled.items);
    *sound = (ws_report_sound){};
}
