#include "audio/mix.h"
#include "eval/distortion.h"
#include "jobs/means.h"
#include "jobs/separator.h"

enum {
    TRUTH,
    MIXTURE,
    ESTIMATE,
    SIGNAL_COUNT
};

[[nodiscard]] static int keep_voice(void *estimate, const float *, const float *voice, size_t count,
                                    ws_error *error) {
    return ws_array_append((ws_floats *)estimate, voice, count, error);
}

[[nodiscard]] static int compare(const ws_separator *separator, const ws_input *input,
                                 ws_floats *signals, ws_measures *measures, ws_error *error) {
    WS_TRY(ws_mix_read(input, &signals[TRUTH], &signals[MIXTURE], error));
    const size_t count = signals[MIXTURE].count;
    ws_input mixture = ws_input_from_samples(input->name, signals[MIXTURE].items, count);
    mixture.cancel = input->cancel;
    ws_reader *reader = nullptr;
    WS_TRY(ws_reader_open(&mixture, WS_READ_NATIVE, &reader, error));
    const ws_split wanted = {.stems = {keep_voice, &signals[ESTIMATE]}};
    const int status = separator->separation->split(separator->state, reader, &wanted, error);
    ws_reader_close(reader);
    WS_TRY(status);
    const double before_db = ws_si_sdr_db(signals[TRUTH].items, signals[MIXTURE].items, count);
    const double after_db = ws_si_sdr_db(signals[TRUTH].items, signals[ESTIMATE].items, count);
    *measures = (ws_measures){(double)count, {after_db, after_db - before_db}};
    return 0;
}

[[nodiscard]] static int measure(void *separator, const ws_input *input, ws_measures *measures,
                                 ws_error *error) {
    ws_floats signals[SIGNAL_COUNT] = {};
    const int status = compare(separator, input, signals, measures, error);
    for (size_t i = 0; i < SIGNAL_COUNT; i++) {
        free(signals[i].items);
    }
    return status;
}

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    static const char *const keys[] = {"si_sdr_db", "si_sdr_improvement_db", nullptr};
    if (!(job->options.given & WS_WITH(SAR))) {
        job->options.sar.items[0] = 0;
    }
    return ws_job_separation_means(job, keys, measure, error);
}

static const ws_column COLUMNS[] = {{.key = "separation", .width = 10},
                                    {.key = "sar_db", .decimals = 1},
                                    {.key = "clip_count", .heading = "clips"},
                                    {.key = "si_sdr_db", .decimals = 2},
                                    {.key = "si_sdr_improvement_db", .decimals = 2},
                                    {}};

const ws_command ws_command_evaluate_separation = {
    .info = {.name = "evaluate separation",
             .usage = "MANIFEST.csv",
             .summary = "measure separation against the true stems",
             .details =
                 "Mixes each voice with its accompaniment, at 0 dB unless --sar says otherwise, "
                 "and\nprints the voice's SI-SDR at 16 kHz, weighted by clip length.",
             .arguments = WHOSINGS_TAKES_MANIFEST,
             .is_research = true},
    .order = 202,
    .options = WS_WITH(SEPARATION) | WS_WITH(SAR),
    .takes_lists = true,
    .table = {.columns = COLUMNS},
    .csv = {.columns = COLUMNS},
    .run = run,
};
