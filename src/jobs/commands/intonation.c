#include "base/labels.h"
#include "jobs/analysing.h"
#include "output/note_fields.h"
#include "output/note_figures.h"

typedef struct {
    ws_analyser analyser;
    WS_ARRAY(ws_intonation) kept; /* for each input, until it is added to its singer's model */
    ws_labels singers;
    WS_ARRAY(ws_error_model) models;
} intonation_run;

[[nodiscard]] static int work(ws_job *job, void *context, size_t index, ws_object result,
                              ws_error *error) {
    intonation_run *run = context;
    WS_SCOPED(ws_analysis_free) ws_analysis analysis = {};
    WS_TRY(ws_analyse(&run->analyser, &job->inputs.items[index], nullptr, &analysis, error));
    ws_put_intonation(result, analysis.result.intonation, job->renderer.format == WS_FORMAT_TABLE);
    ws_add_warning(result, analysis.result.warning);
    ws_add_warning(result, analysis.score->warning);
    if (!job->options.output) {
        return 0;
    }
    ws_performance *performance = &analysis.performance;
    WS_TRY(ws_job_save_figures(job, index, performance, error));
    if (ws_performance_follows_score(performance)) {
        run->kept.items[index] = performance->intonation;
        performance->intonation = (ws_intonation){};
    }
    return 0;
}

[[nodiscard]] static int add_to_model(ws_job *job, void *context, size_t index, ws_object,
                                      ws_error *error) {
    intonation_run *run = context;
    ws_intonation *intonation = &run->kept.items[index];
    const char *singer = job->inputs.items[index].singer;
    if (intonation->sung_count) {
        size_t number;
        WS_TRY(ws_labels_add(&run->singers, singer ? singer : "The singer", &number, error));
        WS_TRY(ws_array_append(&run->models, nullptr, number == run->models.count, error));
        ws_error_model_add(&run->models.items[number], intonation);
        ws_array_free(&intonation->notes);
    }
    return 0;
}

[[nodiscard]] static int save_variances(const ws_job *job, const intonation_run *run,
                                        ws_error *error) {
    ws_bytes svg = {};
    const int status = ws_plot_variances(run->models.items, run->singers.names.items,
                                         run->models.count, &svg, error);
    return ws_job_save_named_output(job, "variances", ".svg", &svg, status, error);
}

static void free_run(intonation_run *run) {
    for (size_t i = 0; i < run->kept.count; i++) {
        ws_array_free(&run->kept.items[i].notes);
    }
    free(run->kept.items);
    free(run->models.items);
    ws_labels_free(&run->singers);
    ws_analyser_close(&run->analyser);
}

[[nodiscard]] static int run_command(ws_job *job, ws_error *error) {
    WS_SCOPED(free_run) intonation_run run = {};
    WS_TRY(ws_job_open_analyser(job, WHOSINGS_INTONATION, &run.analyser, error));
    WS_TRY(ws_array_append(&run.kept, nullptr, job->inputs.count, error));
    WS_TRY(ws_job_each_input(job, work, add_to_model, &run, error));
    return run.models.count ? save_variances(job, &run, error) : 0;
}

const ws_command ws_command_intonation = {
    .info = {.name = "intonation",
             .usage = "AUDIO...",
             .summary = "show how far each note is from the written one",
             .details = "Positive errors are sharp and late. They count from the band's tuning, or "
                        "with no band the\nsinger's own. The singing chooses the score's part and "
                        "line. With no score, each note is\nmeasured against the nearest semitone. "
                        "With -o DIR, also draws figures as SVG.",
             .arguments = WHOSINGS_TAKES_AUDIO,
             .may_be_served = true},
    .order = 130,
    .options = WS_WITH(SCORE) | WS_WITH(TRACK) | WS_WITH(OWN_TUNING) | WS_WITH(A4) |
               WS_WITH(OUTPUT) | WS_WITH(CLUSTERING),
    .output_extensions = ".svg",
    .table = {.rows = "notes",
              .summary = WS_COLUMNS(
                  {.key = "file"}, {.key = "status"}, {.key = "in_words.part", .heading = "part"},
                  {.key = "in_words.key", .heading = "key"},
                  {.key = "in_words.tuning", .heading = "tuning"}, {.key = "drift_cents"},
                  {.key = "mean_error_cents"}, {.key = "in_words.range", .heading = "range"},
                  {.key = "in_words.vibrato", .heading = "vibrato"},
                  {.key = "in_words.worst_bars", .heading = "worst"}),
              .columns =
                  WS_COLUMNS({.key = "bar"}, {.key = "beat", .decimals = 2}, {.key = "note"},
                             {.key = "sung_midi", .decimals = 2}, {.key = "onset_s", .decimals = 2},
                             {.key = "error_cents"}, {.key = "timing_error_s", .decimals = 2},
                             {.key = "new_key_shift"}, {.key = "lyric"})},
    .csv = {.rows = "notes",
            .columns = WS_COLUMNS({.key = "bar"}, {.key = "beat"}, {.key = "written_midi"},
                                  {.key = "sung_midi"}, {.key = "onset_s"}, {.key = "offset_s"},
                                  {.key = "error_cents"}, {.key = "timing_error_s"},
                                  {.key = "key_shift_semitones"}, {.key = "new_key_shift"},
                                  {.key = "tuning_cents"}, {.key = "drift_cents"},
                                  {.key = "mean_error_cents"}, {.key = "note"}, {.key = "lyric"})},
    .run = run_command,
};
