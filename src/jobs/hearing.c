#include "jobs/hearing.h"

#include "audio/folder.h"
#include "audio/mix.h"
#include "jobs/error_sources.h"

#include <math.h>
#include <string.h>

typedef struct {
    const ws_hearing *hearing;
    ws_inputs bands;
    char **sentences; /* for each clip: why it is unreadable, or its warning */
} hearing_run;

ws_input ws_input_at_sar(const ws_input *input, double sar_db) {
    ws_input mixed = *input;
    mixed.mix.adds_accompaniment = isfinite(sar_db);
    mixed.mix.sar_db = sar_db;
    return mixed;
}

ws_condition ws_condition_at(const ws_options *options, size_t separation, size_t sar) {
    const double sar_db = options->sar.items[sar];
    return (ws_condition){ws_separation_at(options->separation.items[separation]), sar_db,
                          options->given & WS_WITH(ENROLL_SAR) ? options->enroll_sar.items[0]
                                                               : sar_db};
}

/* These two return the place after the last if there is none yet. */
static ws_listener *find_listener(const ws_hearing *hearing, const ws_separation *separation,
                                  const ws_method *method) {
    ws_listener *next = hearing->listeners;
    while (next < hearing->listeners + hearing->listener_count &&
           (next->describer != method->describer || next->separator.separation != separation)) {
        next++;
    }
    return next;
}

static size_t find_take(const ws_hearing *hearing, const ws_take *like) {
    size_t i = 0;
    for (; i < hearing->takes.count; i++) {
        const ws_take *take = &hearing->takes.items[i];
        if (take->listener == like->listener && take->sar_db == like->sar_db &&
            take->is_equalised == like->is_equalised) {
            break;
        }
    }
    return i;
}

static ws_take take_for(const ws_hearing *hearing, const ws_listener *listener,
                        const ws_condition *condition, bool is_tested) {
    return (ws_take){listener, is_tested ? condition->sar_db : condition->enroll_sar_db,
                     .is_equalised = is_tested && hearing->job->options.channel_change};
}

[[nodiscard]] static int plan_take(ws_hearing *hearing, const ws_listener *listener,
                                   const ws_condition *condition, bool is_tested, ws_error *error) {
    const ws_take wanted = take_for(hearing, listener, condition, is_tested);
    const size_t index = find_take(hearing, &wanted);
    WS_TRY(index < hearing->takes.count ? 0 : ws_array_push(&hearing->takes, wanted, error));
    ws_take *take = &hearing->takes.items[index];
    take->is_tested |= is_tested;
    take->is_enrolled |= !is_tested;
    if (!take->features) {
        take->features = calloc(hearing->folds->clips.count, sizeof(ws_features));
    }
    return take->features ? 0 : ws_fail_memory(error);
}

/* The database is opened only if a row has no score of its own. */
[[nodiscard]] static int offer_tunes(ws_job *job, const ws_listener *listener, ws_error *error) {
    for (size_t i = 0; ws_listens_for_errors(listener) && i < job->inputs.count; i++) {
        if (!job->inputs.items[i].score) {
            ws_store *store;
            WS_TRY(ws_job_store(job, &store, error));
            return ws_offer_stored_tunes(store, listener, error);
        }
    }
    return 0;
}

[[nodiscard]] static int plan(ws_hearing *hearing, size_t separation_index, const ws_method *method,
                              ws_error *error) {
    const ws_options *options = &hearing->job->options;
    const ws_separation *separation = ws_condition_at(options, separation_index, 0).separation;
    ws_listener *listener = find_listener(hearing, separation, method);
    if (listener == hearing->listeners + hearing->listener_count) {
        hearing->listener_count++;
        WS_TRY(ws_listener_open(listener, method, separation, options->models, error));
        WS_TRY(offer_tunes(hearing->job, listener, error));
    }
    listener->coefficient_count = WS_MAX(listener->coefficient_count, method->coefficient_count);
    for (size_t sar = 0; sar < options->sar.count; sar++) {
        const ws_condition condition = ws_condition_at(options, separation_index, sar);
        WS_TRY(plan_take(hearing, listener, &condition, false, error));
        WS_TRY(plan_take(hearing, listener, &condition, true, error));
    }
    return 0;
}

static size_t row_of(const ws_hearing *hearing, const ws_input *input) {
    return (size_t)(input - hearing->job->inputs.items);
}

static ws_mix accompaniment_of(const hearing_run *run, size_t index) {
    const ws_hearing *hearing = run->hearing;
    const ws_clip *clip = hearing->job->options.same_accompaniment
                              ? ws_folds_counterpart(hearing->folds, index)
                              : &hearing->folds->clips.items[index];
    if (run->bands.count) {
        const size_t band = row_of(hearing, clip->input) % run->bands.count;
        return (ws_mix){.accompaniment = run->bands.items[band].name};
    }
    return clip->input->mix;
}

[[nodiscard]] static int hear_take(const ws_take *take, const ws_input *input, ws_stems *stems,
                                   ws_features *features, ws_error *warning, ws_error *error) {
    if (!input->mix.adds_accompaniment && !input->mix.equaliser_seed) {
        return ws_listen(take->listener, input, features, warning, error);
    }
    ws_floats mixture = {};
    int status = ws_stems_mix(stems, input, &mixture, error);
    ws_input mixed = ws_input_from_samples(input->name, mixture.items, mixture.count);
    mixed.cancel = input->cancel;
    mixed.score = input->score;
    status = status ? status : ws_listen(take->listener, &mixed, features, nullptr, error);
    free(mixture.items);
    return status;
}

[[nodiscard]] static int hear_clip(const hearing_run *run, size_t index, ws_error *warning,
                                   ws_error *error) {
    const ws_hearing *hearing = run->hearing;
    const ws_clip *clip = &hearing->folds->clips.items[index];
    const bool is_tested = clip->fold != WS_NEVER_TESTED;
    const bool is_enrolled = !is_tested || hearing->folds->fold_count > 1;
    ws_input input = *clip->input;
    input.mix = accompaniment_of(run, index);
    ws_stems stems = {};
    int status = 0;
    for (size_t i = 0; i < hearing->takes.count && !status; i++) {
        const ws_take *take = &hearing->takes.items[i];
        if ((is_tested && take->is_tested) || (is_enrolled && take->is_enrolled)) {
            input = ws_input_at_sar(&input, take->sar_db);
            input.mix.equaliser_seed = take->is_equalised ? row_of(hearing, clip->input) + 1 : 0;
            status = hear_take(take, &input, &stems, &take->features[index], warning, error);
        }
    }
    ws_stems_free(&stems);
    return status;
}

[[nodiscard]] static int work(void *context, size_t index, ws_error *error) {
    const hearing_run *run = context;
    ws_error warning = {};
    const int status = hear_clip(run, index, &warning, error);
    if (status && !ws_is_file_failure(status)) {
        return status;
    }
    run->hearing->is_unreadable[index] = status != 0;
    const char *sentence = status ? error->message : warning.message;
    return *sentence && !(run->sentences[index] = strdup(sentence)) ? ws_fail_memory(error) : 0;
}

[[nodiscard]] static int report(void *context, size_t index, ws_error *error) {
    const hearing_run *run = context;
    const ws_hearing *hearing = run->hearing;
    const char *sentence = run->sentences[index];
    if (sentence && hearing->is_unreadable[index]) {
        const char *file = hearing->folds->clips.items[index].input->name;
        return ws_job_emit_failure(hearing->job, file, sentence, error);
    }
    if (sentence) {
        ws_job_say(hearing->job, WHOSINGS_WARNING, "%s", sentence);
    }
    return 0;
}

[[nodiscard]] static int list_bands(const char *folder, ws_inputs *bands, ws_error *error) {
    WS_TRY(ws_folder_list(folder, &(ws_input){}, nullptr, bands, error));
    return bands->count ? 0 : ws_fail(error, WHOSINGS_ERROR_INPUT, "%s holds no audio", folder);
}

int ws_hear_clips(ws_hearing *hearing, ws_error *error) {
    const ws_options *options = &hearing->job->options;
    const size_t count = hearing->folds->clips.count;
    const size_t pair_count = options->separation.count * options->method.count;
    hearing->listeners = calloc(pair_count, sizeof(ws_listener));
    hearing->is_unreadable = calloc(count, sizeof(bool));
    hearing_run run = {hearing, .sentences = calloc(count, sizeof(char *))};
    int status =
        hearing->listeners && hearing->is_unreadable && run.sentences ? 0 : ws_fail_memory(error);
    if (!status && options->bands) {
        status = list_bands(options->bands, &run.bands, error);
    }
    for (size_t i = 0; i < pair_count && !status; i++) {
        status = plan(hearing, i / options->method.count,
                      ws_method_at(options->method.items[i % options->method.count]), error);
    }
    status = status ? status : ws_job_run_tasks(hearing->job, count, work, report, &run, error);
    for (size_t i = 0; run.sentences && i < count; i++) {
        free(run.sentences[i]);
    }
    free(run.sentences);
    ws_inputs_free(&run.bands);
    return status;
}

ws_singer_trial ws_hearing_trial(const ws_hearing *hearing, const ws_condition *condition,
                                 const ws_method *method) {
    const ws_listener *listener = find_listener(hearing, condition->separation, method);
    const ws_take enrolled = take_for(hearing, listener, condition, false);
    const ws_take tested = take_for(hearing, listener, condition, true);
    return (ws_singer_trial){
        .folds = hearing->folds,
        .method = method,
        .listener = listener,
        .enrolled_features = hearing->takes.items[find_take(hearing, &enrolled)].features,
        .tested_features = hearing->takes.items[find_take(hearing, &tested)].features,
        .is_unreadable = hearing->is_unreadable,
        .thread_count = hearing->job->options.jobs,
        .cancel = &hearing->job->cancel};
}

void ws_hearing_free(ws_hearing *hearing) {
    for (size_t i = 0; i < hearing->takes.count; i++) {
        ws_features *features = hearing->takes.items[i].features;
        for (size_t clip = 0; features && clip < hearing->folds->clips.count; clip++) {
            ws_features_free(&features[clip]);
        }
        free(features);
    }
    for (size_t i = 0; i < hearing->listener_count; i++) {
        ws_listener_close(&hearing->listeners[i]);
    }
    free(hearing->takes.items);
    free(hearing->listeners);
    free(hearing->is_unreadable);
    *hearing = (ws_hearing){};
}
