#include "audio/mix.h"
#include "eval/distortion.h"
#include "jobs/analysing.h"
#include "jobs/evaluation/clip_averages.h"

[[nodiscard]] static int measure(void *analyser, const ws_input *input, ws_measures *measures,
                                 ws_error *error) {
    WS_FREED ws_floats truth = {};
    WS_FREED ws_floats mixed = {};
    WS_TRY(ws_mix_read(ws_read_all, input, &truth, &mixed, error));
    ws_input mixture = ws_input_from_samples(input->name, mixed.items, mixed.count);
    mixture.cancel = input->cancel;
    WS_SCOPED(ws_analysis_free) ws_analysis analysis = {};
    WS_TRY(ws_analyse(analyser, &mixture, nullptr, &analysis, error));
    const double before_db = ws_si_sdr_db(truth.items, mixed.items, mixed.count);
    const double after_db = ws_si_sdr_db(truth.items, analysis.result.stems->voice, mixed.count);
    *measures = (ws_measures){(double)mixed.count, {after_db, after_db - before_db}};
    return 0;
}

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    static const char *const keys[] = {"si_sdr_db", "si_sdr_improvement_db", nullptr};
    if (!(job->options.given & WS_WITH(SAR))) {
        job->options.sar.items[0] = 0;
    }
    return ws_job_average_separations(job, WHOSINGS_STEMS, keys, measure, error);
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
