#include "audio/writer.h"
#include "jobs/analysing.h"
#include "output/singer_fields.h"

constexpr size_t STEM_COUNT = 2; /* as ws_stem_name has them */
/* Of a stem that is printed, and so held in memory: 50 minutes of a CD. */
constexpr size_t MAX_PRINTED_SAMPLES = 1 << 28;

typedef struct {
    const ws_job *job;
    size_t index;
    ws_object result;
    ws_file files[STEM_COUNT];
    ws_writer *writers[STEM_COUNT];
    size_t channel_count, sample_count;
    ws_floats accompaniment;
} stem_files;

[[nodiscard]] static int write_stems(void *context, const float *mixture, const float *voice,
                                     size_t frame_count, ws_error *error) {
    stem_files *stems = context;
    stems->accompaniment.count = 0;
    WS_TRY(ws_append_accompaniment(&stems->accompaniment, mixture, voice,
                                   frame_count * stems->channel_count, error));
    stems->sample_count += frame_count * stems->channel_count;
    if (stems->job->printed && stems->sample_count > MAX_PRINTED_SAMPLES) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT,
                       "%s is too long to be held in memory; choose a part, or write to a folder",
                       stems->job->inputs.items[stems->index].name);
    }
    const float *const samples[] = {voice, stems->accompaniment.items};
    for (size_t i = 0; i < STEM_COUNT; i++) {
        WS_TRY(stems->writers[i]
                   ? ws_writer_write(stems->writers[i], samples[i], frame_count, error)
                   : 0);
    }
    return 0;
}

[[nodiscard]] static int open_files(void *context, ws_reader *reader, ws_error *error) {
    stem_files *stems = context;
    const ws_options *options = &stems->job->options;
    const bool wants_one = stems->job->printed || options->given & WS_WITH(STEM);
    const ws_reader_info *info = ws_reader_about(reader);
    const ws_audio_file_kind *kind = ws_audio_file_kind_at(options->format.items[0]);
    for (size_t i = 0; i < STEM_COUNT; i++) {
        if (wants_one && i != options->stem.items[0]) {
            continue;
        }
        char suffix[32];
        snprintf(suffix, sizeof suffix, ".%s%s", ws_stem_name(i), kind->extension);
        WS_TRY(ws_job_create_output(stems->job, stems->index, suffix, &stems->files[i], error));
        const ws_writer_settings settings = {stems->files[i].path,   kind->format,
                                             info->sample_rate,      info->channel_count,
                                             info->thread_count > 1, info->speakers};
        WS_TRY(ws_writer_open(stems->files[i].stream, &settings, &stems->writers[i], error));
        ws_put_text(stems->result, ws_stem_name(i), stems->files[i].path);
    }
    stems->channel_count = (size_t)info->channel_count;
    return 0;
}

[[nodiscard]] static int separate(const ws_analyser *analyser, stem_files *stems, ws_error *error) {
    const ws_taps taps = {open_files, stems, .stems = {write_stems, stems}};
    WS_SCOPED(ws_analysis_free) ws_analysis analysis = {};
    WS_TRY(ws_analyse(analyser, &stems->job->inputs.items[stems->index], &taps, &analysis, error));
    ws_put_voice_facts(stems->result, &analysis.result);
    for (size_t i = 0; i < STEM_COUNT; i++) {
        WS_TRY(stems->writers[i] ? ws_writer_finish(stems->writers[i], error) : 0);
    }
    return 0;
}

[[nodiscard]] static int work(ws_job *job, void *analyser, size_t index, ws_object result,
                              ws_error *error) {
    stem_files stems = {job, index, .result = result};
    int status = separate(analyser, &stems, error);
    for (size_t i = 0; i < STEM_COUNT; i++) {
        ws_writer_free(stems.writers[i]);
        status = ws_file_close(&stems.files[i], status, error);
    }
    ws_array_free(&stems.accompaniment);
    return status;
}

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    return ws_job_with_analyser(job, WHOSINGS_STEMS, work, error);
}

const ws_command ws_command_separate = {
    .info = {.name = "separate",
             .usage = "AUDIO... -o DIR",
             .summary = "split recordings into voice and accompaniment",
             .details =
                 "Writes DIR/<name>.voice.wav and DIR/<name>.accompaniment.wav. They have the "
                 "input's\nrate, speaker layout and length, and add up to it. --format flac or mp3 "
                 "makes smaller files.\n-o - prints one stem: the voice, or --stem accompaniment.",
             .arguments = WHOSINGS_TAKES_AUDIO,
             .may_be_served = true},
    .order = 100,
    .options = WS_WITH(OUTPUT) | WS_WITH(FORMAT) | WS_WITH(STEM) | WS_WITH(SEPARATION),
    .required_options = WS_WITH(OUTPUT),
    .output_extensions = ".wav .flac .mp3",
    .may_print_file = true,
    .table = {.columns = WS_COLUMNS({.key = "file"}, {.key = "status", .width = 8},
                                    {.key = "voice_s", .decimals = 1}, {.key = "voice"})},
    .csv = {.columns = WS_COLUMNS({.key = "voice"}, {.key = "accompaniment"}, {.key = "voice_s"},
                                  {.key = "duration_s"})},
    .run = run,
};
