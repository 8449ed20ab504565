#include "jobs/evaluation/trial_features.h"

#include "audio/folder.h"
#include "audio/mix.h"
#include "catalog/classifier.h"
#include "classifiers/svm_error.h"

#include <math.h>
#include <string.h>

typedef struct {
    const ws_trial_features *heard;
    ws_inputs bands;
    char **sentences; /* for each clip: why it is unreadable, or its warning */
} extraction_run;

ws_condition ws_condition_at(const ws_options *options, size_t separation, size_t sar) {
    const double sar_db = options->sar.items[sar];
    return (ws_condition){ws_separation_at(options->separation.items[separation]), sar_db,
                          options->given & WS_WITH(ENROLL_SAR) ? options->enroll_sar.items[0]
                                                               : sar_db};
}

/* These two return the place after the last if there is none yet. */
static ws_feature_extractor *find_extractor(const ws_trial_features *heard,
                                            const ws_separation *separation,
                                            const ws_method *method) {
    ws_feature_extractor *next = heard->extractors;
    while (next < heard->extractors + heard->extractor_count &&
           (next->front_end != method->front_end || next->separator.separation != separation)) {
        next++;
    }
    return next;
}

static size_t find_take(const ws_trial_features *heard, const ws_take *like) {
    size_t i = 0;
    for (; i < heard->takes.count; i++) {
        const ws_take *take = &heard->takes.items[i];
        if (take->extractor == like->extractor && take->sar_db == like->sar_db &&
            take->is_equalised == like->is_equalised) {
            break;
        }
    }
    return i;
}

static ws_take take_for(const ws_trial_features *heard, const ws_feature_extractor *extractor,
                        const ws_condition *condition, bool is_tested) {
    return (ws_take){extractor, is_tested ? condition->sar_db : condition->enroll_sar_db,
                     .is_equalised = is_tested && heard->job->options.channel_change};
}

[[nodiscard]] static int plan_take(ws_trial_features *heard, const ws_feature_extractor *extractor,
                                   const ws_condition *condition, bool is_tested, ws_error *error) {
    const ws_take wanted = take_for(heard, extractor, condition, is_tested);
    const size_t index = find_take(heard, &wanted);
    WS_TRY(index < heard->takes.count ? 0 : ws_array_push(&heard->takes, wanted, error));
    ws_take *take = &heard->takes.items[index];
    take->is_tested |= is_tested;
    take->is_enrolled |= !is_tested;
    if (!take->features) {
        take->features = calloc(heard->folds->clips.count, sizeof(ws_features));
    }
    return take->features ? 0 : ws_fail_memory(error);
}

/* The database is opened only if a row has no score of its own. */
[[nodiscard]] static int offer_tunes(ws_job *job, const ws_feature_extractor *extractor,
                                     ws_error *error) {
    for (size_t i = 0; ws_measures_errors(extractor) && i < job->inputs.count; i++) {
        if (!job->inputs.items[i].score) {
            ws_store *store;
            WS_TRY(ws_job_store(job, &store, error));
            return ws_offer_stored_tunes(store, extractor, error);
        }
    }
    return 0;
}

[[nodiscard]] static int plan(ws_trial_features *heard, size_t separation_index,
                              const ws_method *method, ws_error *error) {
    const ws_options *options = &heard->job->options;
    const ws_separation *separation = ws_condition_at(options, separation_index, 0).separation;
    ws_feature_extractor *extractor = find_extractor(heard, separation, method);
    if (extractor == heard->extractors + heard->extractor_count) {
        heard->extractor_count++;
        WS_TRY(ws_feature_extractor_open(extractor, method, separation, &heard->job->context.models,
                                         error));
        WS_TRY(offer_tunes(heard->job, extractor, error));
    }
    extractor->coefficient_count = WS_MAX(extractor->coefficient_count, method->coefficient_count);
    for (size_t sar = 0; sar < options->sar.count; sar++) {
        const ws_condition condition = ws_condition_at(options, separation_index, sar);
        WS_TRY(plan_take(heard, extractor, &condition, false, error));
        WS_TRY(plan_take(heard, extractor, &condition, true, error));
    }
    return 0;
}

static size_t row_of(const ws_trial_features *heard, const ws_input *input) {
    return (size_t)(input - heard->job->inputs.items);
}

static ws_mix accompaniment_of(const extraction_run *run, size_t index) {
    const ws_trial_features *heard = run->heard;
    const ws_clip *clip = heard->job->options.same_accompaniment
                              ? ws_folds_counterpart(heard->folds, index)
                              : &heard->folds->clips.items[index];
    if (run->bands.count) {
        const size_t band = row_of(heard, clip->input) % run->bands.count;
        return (ws_mix){.accompaniment = run->bands.items[band].name};
    }
    return clip->input->mix;
}

[[nodiscard]] static int hear_take(const ws_take *take, const ws_input *input, ws_stems *stems,
                                   ws_features *features, ws_error *warning, ws_error *error) {
    if (!input->mix.adds_accompaniment && !input->mix.equaliser_seed) {
        return ws_extract_features(take->extractor, input, features, warning, error);
    }
    WS_FREED ws_floats mixture = {};
    WS_TRY(ws_stems_mix(stems, ws_read_all, input, &mixture, error));
    ws_input mixed = ws_input_from_samples(input->name, mixture.items, mixture.count);
    mixed.cancel = input->cancel;
    mixed.score = input->score;
    return ws_extract_features(take->extractor, &mixed, features, nullptr, error);
}

[[nodiscard]] static int hear_clip(const extraction_run *run, size_t index, ws_error *warning,
                                   ws_error *error) {
    const ws_trial_features *heard = run->heard;
    const ws_clip *clip = &heard->folds->clips.items[index];
    const bool is_tested = clip->fold != WS_NEVER_TESTED;
    const bool is_enrolled = !is_tested || heard->folds->fold_count > 1;
    ws_input input = *clip->input;
    input.mix = accompaniment_of(run, index);
    ws_stems stems = {};
    int status = 0;
    for (size_t i = 0; i < heard->takes.count && !status; i++) {
        const ws_take *take = &heard->takes.items[i];
        if ((is_tested && take->is_tested) || (is_enrolled && take->is_enrolled)) {
            input = ws_input_at_sar(&input, take->sar_db);
            input.mix.equaliser_seed = take->is_equalised ? row_of(heard, clip->input) + 1 : 0;
            status = hear_take(take, &input, &stems, &take->features[index], warning, error);
        }
    }
    ws_stems_free(&stems);
    return status;
}

[[nodiscard]] static int work(void *context, size_t index, ws_error *error) {
    const extraction_run *run = context;
    ws_error warning = {};
    const int status = hear_clip(run, index, &warning, error);
    if (status && !ws_is_file_failure(status)) {
        return status;
    }
    run->heard->is_unreadable[index] = status != 0;
    const char *sentence = status ? error->message : warning.message;
    return *sentence && !(run->sentences[index] = strdup(sentence)) ? ws_fail_memory(error) : 0;
}

[[nodiscard]] static int report(void *context, size_t index, ws_error *error) {
    const extraction_run *run = context;
    const ws_trial_features *heard = run->heard;
    const char *sentence = run->sentences[index];
    if (sentence && heard->is_unreadable[index]) {
        const char *file = heard->folds->clips.items[index].input->name;
        return ws_job_emit_failure(heard->job, file, sentence, error);
    }
    if (sentence) {
        ws_job_say(heard->job, WHOSINGS_WARNING, "%s", sentence);
    }
    return 0;
}

[[nodiscard]] static int list_bands(const char *folder, ws_inputs *bands, ws_error *error) {
    WS_TRY(ws_folder_list(folder, &(ws_input){}, nullptr, bands, error));
    return bands->count ? 0 : ws_fail(error, WHOSINGS_ERROR_INPUT, "%s holds no audio", folder);
}

int ws_trial_features_extract(ws_trial_features *heard, ws_error *error) {
    const ws_options *options = &heard->job->options;
    const size_t count = heard->folds->clips.count;
    const size_t pair_count = options->separation.count * options->method.count;
    heard->extractors = calloc(pair_count, sizeof(ws_feature_extractor));
    heard->is_unreadable = calloc(count, sizeof(bool));
    extraction_run run = {heard, .sentences = calloc(count, sizeof(char *))};
    int status =
        heard->extractors && heard->is_unreadable && run.sentences ? 0 : ws_fail_memory(error);
    if (!status && options->bands) {
        status = list_bands(options->bands, &run.bands, error);
    }
    for (size_t i = 0; i < pair_count && !status; i++) {
        status = plan(heard, i / options->method.count,
                      ws_method_at(options->method.items[i % options->method.count]), error);
    }
    status = status ? status : ws_job_run_tasks(heard->job, count, work, report, &run, error);
    for (size_t i = 0; run.sentences && i < count; i++) {
        free(run.sentences[i]);
    }
    free(run.sentences);
    ws_inputs_free(&run.bands);
    return status;
}

ws_singer_trial ws_trial_setup(const ws_trial_features *heard, const ws_condition *condition,
                               const ws_method *method) {
    const ws_feature_extractor *extractor = find_extractor(heard, condition->separation, method);
    const ws_take enrolled = take_for(heard, extractor, condition, false);
    const ws_take tested = take_for(heard, extractor, condition, true);
    return (ws_singer_trial){
        .folds = heard->folds,
        .method = method,
        .extractor = extractor,
        .enrolled_features = heard->takes.items[find_take(heard, &enrolled)].features,
        .tested_features = heard->takes.items[find_take(heard, &tested)].features,
        .is_unreadable = heard->is_unreadable,
        .thread_count = heard->job->options.jobs,
        .cancel = &heard->job->cancel};
}

void ws_trial_features_free(ws_trial_features *heard) {
    for (size_t i = 0; i < heard->takes.count; i++) {
        ws_features *features = heard->takes.items[i].features;
        for (size_t clip = 0; features && clip < heard->folds->clips.count; clip++) {
            ws_features_free(&features[clip]);
        }
        free(features);
    }
    for (size_t i = 0; i < heard->extractor_count; i++) {
        ws_feature_extractor_close(&heard->extractors[i]);
    }
    free(heard->takes.items);
    free(heard->extractors);
    free(heard->is_unreadable);
    *heard = (ws_trial_features){};
}
