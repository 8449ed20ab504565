#include "audio/writer.h"
#include "jobs/separator.h"
#include "voice/presence.h"

enum {
    VOICE,
    ACCOMPANIMENT,
    STEM_COUNT
};

typedef struct {
    ws_file files[STEM_COUNT];
    ws_writer *writers[STEM_COUNT];
    size_t channel_count;
    ws_floats accompaniment;
} stem_files;

[[nodiscard]] static int write_stems(void *context, const float *mixture, const float *voice,
                                     size_t frame_count, ws_error *error) {
    stem_files *stems = context;
    const size_t count = frame_count * stems->channel_count;
    WS_TRY(ws_array_reserve(&stems->accompaniment, count, error));
    float *accompaniment = stems->accompaniment.items;
    for (size_t i = 0; i < count; i++) {
        accompaniment[i] = mixture[i] - voice[i];
    }
    WS_TRY(ws_writer_write(stems->writers[VOICE], voice, frame_count, error));
    return ws_writer_write(stems->writers[ACCOMPANIMENT], accompaniment, frame_count, error);
}

[[nodiscard]] static int separate(ws_job *job, const ws_separator *separator, size_t index,
                                  ws_reader *reader, stem_files *stems, ws_object result,
                                  ws_error *error) {
    static const char *const suffixes[] = {".voice.wav", ".accompaniment.wav"};
    static const char *const keys[] = {"voice", "accompaniment"};
    const ws_reader_info *info = ws_reader_about(reader);
    for (size_t i = 0; i < STEM_COUNT; i++) {
        WS_TRY(ws_job_create_output(job, index, suffixes[i], &stems->files[i], error));
        const ws_writer_settings settings = {stems->files[i].path,   WS_AUDIO_WAV_FLOAT,
                                             info->sample_rate,      info->channel_count,
                                             info->thread_count > 1, info->speakers};
        WS_TRY(ws_writer_open(stems->files[i].stream, &settings, &stems->writers[i], error));
        ws_put_text(result, keys[i], stems->files[i].path);
    }
    stems->channel_count = (size_t)info->channel_count;
    ws_presence presence = {};
    const ws_split wanted = {.stems = {write_stems, stems}, .frames = ws_presence_sink(&presence)};
    WS_TRY(separator->separation->split(separator->state, reader, &wanted, error));
    ws_put_text(result, "status", ws_presence_voice_s(&presence) > 0 ? "ok" : "no_voice");
    ws_put_number(result, "voice_s", ws_presence_voice_s(&presence), 2);
    ws_put_number(result, "duration_s", info->duration_s, 3);
    ws_add_warning(result, ws_reader_warning(reader));
    WS_TRY(ws_writer_finish(stems->writers[VOICE], error));
    return ws_writer_finish(stems->writers[ACCOMPANIMENT], error);
}

[[nodiscard]] static int work(ws_job *job, void *separator, size_t index, ws_object result,
                              ws_error *error) {
    ws_reader *reader = nullptr;
    WS_TRY(ws_reader_open(&job->inputs.items[index], WS_READ_NATIVE, &reader, error));
    stem_files stems = {};
    int status = separate(job, separator, index, reader, &stems, result, error);
    for (size_t i = 0; i < STEM_COUNT; i++) {
        ws_writer_free(stems.writers[i]);
        status = ws_file_close(&stems.files[i], status, error);
    }
    ws_array_free(&stems.accompaniment);
    ws_reader_close(reader);
    return status;
}

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    return ws_job_separate_each(job, work, error);
}

const ws_command ws_command_separate = {
    .info = {.name = "separate",
             .usage = "AUDIO... -o DIR",
             .summary = "split recordings into voice and accompaniment",
             .details =
                 "Writes DIR/<name>.voice.wav and DIR/<name>.accompaniment.wav. They have the "
                 "input's\nrate, speaker layout and length, and add up to it.",
             .arguments = WHOSINGS_TAKES_AUDIO},
    .order = 100,
    .options = WS_WITH(OUTPUT) | WS_WITH(SEPARATION),
    .required_options = WS_WITH(OUTPUT),
    .output_extensions = ".wav",
    .table = {.columns = WS_COLUMNS({.key = "file"}, {.key = "status", .width = 8},
                                    {.key = "voice_s", .decimals = 1}, {.key = "voice"})},
    .csv = {.columns = WS_COLUMNS({.key = "voice"}, {.key = "accompaniment"}, {.key = "voice_s"},
                                  {.key = "duration_s"})},
    .run = run,
};
