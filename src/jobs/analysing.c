#include "jobs/analysing.h"

#include "output/note_figures.h"

ws_query ws_job_query(const ws_job *job, unsigned wanted) {
    const ws_options *options = &job->options;
    const size_t usual_top = wanted & WHOSINGS_IDENTITY ? WS_USUAL_CANDIDATE_COUNT : 0;
    return (ws_query){
        .wanted = wanted,
        .threshold = options->threshold,
        .top = options->top ? (size_t)options->top : usual_top,
        .singer = options->singer,
        .score = options->score,
        .track = options->track,
        .keeps_chroma = options->output != nullptr,
        .marking = {(ws_clustering)options->clustering.items[0], options->own_tuning,
                    options->a4_hz},
        .matcher = (ws_matcher)options->matcher.items[0],
        .more_tunes = {.path = options->tunes, .sar_db = options->enroll_sar.items[0]}};
}

int ws_job_open_query(ws_job *job, const ws_query *query, ws_analyser *analyser, ws_error *error) {
    WS_TRY(ws_analyser_open(analyser, &job->context, query, error));
    for (size_t i = 0; analyser->tunes && i < job->inputs.count; i++) {
        WS_TRY(ws_tune_finder_meet(analyser->tunes, job->context.store, job->inputs.items[i].singer,
                                   error));
    }
    return 0;
}

int ws_job_open_analyser(ws_job *job, unsigned wanted, ws_analyser *analyser, ws_error *error) {
    const ws_query query = ws_job_query(job, wanted);
    return ws_job_open_query(job, &query, analyser, error);
}

typedef struct {
    const ws_analyser *analyser;
    ws_analysis_step *render;
} each_run;

[[nodiscard]] static int analyse_one(ws_job *job, void *context, size_t index, ws_object result,
                                     ws_error *error) {
    const each_run *run = context;
    WS_SCOPED(ws_analysis_free) ws_analysis analysis = {};
    WS_TRY(ws_analyse(run->analyser, &job->inputs.items[index], nullptr, &analysis, error));
    return run->render(job, index, &analysis, result, error);
}

int ws_job_analyse_each(ws_job *job, unsigned wanted, ws_analysis_step *render,
                        ws_input_step *finish, ws_error *error) {
    WS_SCOPED(ws_analyser_close) ws_analyser analyser = {};
    WS_TRY(ws_job_open_analyser(job, wanted, &analyser, error));
    return ws_job_each_input(job, analyse_one, finish, &(each_run){&analyser, render}, error);
}

int ws_job_with_analyser(ws_job *job, unsigned wanted, ws_input_step *work, ws_error *error) {
    WS_SCOPED(ws_analyser_close) ws_analyser analyser = {};
    WS_TRY(ws_job_open_analyser(job, wanted, &analyser, error));
    return ws_job_each_input(job, work, nullptr, &analyser, error);
}

int ws_job_follow(ws_job *job, const ws_analyser *analyser, size_t index, const ws_taps *taps,
                  ws_object result, ws_error *error) {
    WS_SCOPED(ws_analysis_free) ws_analysis analysis = {};
    WS_TRY(ws_listen(analyser, 0, &job->inputs.items[index], taps, &analysis, error));
    if (analysis.result.warning) {
        ws_job_say(job, WHOSINGS_WARNING, "%s", analysis.result.warning);
    }
    ws_record_free(result.record);
    return 0;
}

void ws_warn_of_mismatch(ws_object result, const ws_input *input, const whosings_notes *notes) {
    ws_add_warning(result, notes->line ? notes->line->warning : nullptr);
    if (notes->is_score_mismatch) {
        char *sentence =
            ws_text_format("%s does not follow its score, so the score was not used", input->name);
        ws_add_warning(result, sentence);
        free(sentence);
    }
}

int ws_job_save_figures(const ws_job *job, size_t index, const ws_performance *performance,
                        ws_error *error) {
    ws_bytes svg = {};
    if (performance->intonation.sung_count) {
        WS_TRY(ws_job_save_output(job, index, ".clusters.svg", &svg,
                                  ws_plot_clusters(performance, &svg, error), error));
    }
    if (ws_performance_follows_score(performance) && performance->heard.chroma.count) {
        WS_TRY(ws_job_save_output(job, index, ".chroma.svg", &svg,
                                  ws_plot_chroma(performance, &svg, error), error));
    }
    return 0;
}
