#include "jobs/judge.h"

#include "notes/score.h"
#include "output/note_figures.h"

int ws_judge_open(ws_judge *judge, const ws_job *job, ws_error *error) {
    const ws_options *options = &job->options;
    *judge = (ws_judge){.options = options, .clustering = options->clustering.items[0]};
    judge->transcriber.keeps_chroma =
        options->output || ws_clustering_needs_chroma(judge->clustering);
    if (options->score.name) {
        WS_TRY(ws_score_read(&options->score, options->track, &judge->score, error));
    }
    return ws_transcriber_open(&judge->transcriber, options->models, error);
}

void ws_judge_close(ws_judge *judge) {
    ws_transcriber_close(&judge->transcriber);
    ws_array_free(&judge->score);
}

int ws_judge_take_score(const ws_judge *judge, const ws_input *input, ws_performance *performance,
                        ws_error *error) {
    *performance = (ws_performance){};
    if (judge->score.count) {
        return ws_array_append(&performance->score, judge->score.items, judge->score.count, error);
    }
    const ws_input score = {.name = input->score, .cancel = input->cancel};
    return score.name ? ws_score_read(&score, judge->options->track, &performance->score, error)
                      : 0;
}

int ws_judge_input(const ws_judge *judge, const ws_input *input, ws_performance *performance,
                   ws_error *error) {
    WS_TRY(ws_judge_take_score(judge, input, performance, error));
    WS_TRY(ws_transcribe(&judge->transcriber, input, &performance->heard, error));
    return ws_performance_judge(performance, judge->clustering, judge->options->own_tuning, error);
}

int ws_judge_for_model(const ws_judge *judge, const ws_input *input, ws_intonation *intonation,
                       ws_object result, ws_error *error) {
    if (!judge->score.count && !input->score) {
        return 0;
    }
    ws_performance performance = {};
    const int status =
        input->kind == WS_INPUT_DESCRIPTOR
            ? ws_fail(error, WHOSINGS_ERROR_INPUT,
                      "the score was not used, because %s is a stream and not a file", input->name)
            : ws_judge_input(judge, input, &performance, error);
    if (!status) {
        ws_warn_of_mismatch(result, input, &performance);
        ws_put_integer(result, "scored_note_count", (long long)performance.intonation.sung_count);
        *intonation = performance.intonation;
        performance.intonation = (ws_intonation){};
    }
    ws_performance_free(&performance);
    if (ws_is_file_failure(status)) {
        ws_add_warning(result, error->message);
        return 0;
    }
    return status;
}

void ws_warn_of_mismatch(ws_object result, const ws_input *input,
                         const ws_performance *performance) {
    if (performance->alignment.is_mismatch) {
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
