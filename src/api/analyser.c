#include "api/analyser.h"

#include "classifiers/gmm_methods.h"
#include "classifiers/svm_error.h"
#include "score/sheet.h"
#include "store/singers.h"

[[nodiscard]] static int prepare_claim(ws_analyser *own, ws_error *error) {
    if (!own->query.singer) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE, "a verification needs a singer's name");
    }
    size_t singer = 0;
    WS_TRY(ws_singers_find(own->singers, own->query.singer, &singer, error));
    WS_TRY(ws_gallery_new(own->extractor.scorer, 1, &own->claimed, error));
    own->claimed->singers[0] = own->singers->gallery->singers[singer];
    own->claimed_name = own->singers->names.items[singer];
    return 0;
}

[[nodiscard]] static int prepare_singers(ws_analyser *own, whosings *context, ws_error *error) {
    unsigned wanted = own->query.wanted;
    const ws_input *score = &own->query.score;
    if (score->name && !(wanted & WS_WANTS_NOTES) &&
        (score->kind != WS_INPUT_PATH || context->classifier_method != &ws_method_svm_error)) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE,
                       "identify takes --score only with --method svm-error, and only as a path");
    }
    if ((wanted & WHOSINGS_IDENTITY) && context->classifier_method) {
        WS_TRY(ws_context_load_classifier(context, error));
        own->classifier = &context->classifier;
        wanted &= ~WHOSINGS_IDENTITY;
    }
    const unsigned named = wanted & (WHOSINGS_IDENTITY | WHOSINGS_VERIFICATION | WHOSINGS_TIMELINE);
    if (named || (wanted & WHOSINGS_EMBEDDING)) {
        WS_TRY(ws_models_extractor(&context->models, context->separation, &own->extractor, error));
    }
    if (named) {
        WS_TRY(ws_context_load_singers(context, error));
        own->singers = &context->singers;
    }
    if (named & ~WHOSINGS_TIMELINE) {
        WS_TRY(ws_require_singers(context->store, own->singers->names.count,
                                  own->singers->silent_count, error));
    }
    return wanted & WHOSINGS_VERIFICATION ? prepare_claim(own, error) : 0;
}

[[nodiscard]] static int load_tunes(ws_analyser *own, const ws_catalog *catalog, ws_error *error) {
    ws_tune_index *index = &own->tunes->index;
    const bool is_loaded = index->lines.count;
    WS_TRY(is_loaded ? 0
                     : ws_tune_finder_open(own->tunes, catalog, &own->transcriber,
                                           own->query.more_tunes, error));
    return is_loaded && index->matcher == own->query.matcher
               ? 0
               : ws_tune_index_prepare(index, own->query.matcher, error);
}

[[nodiscard]] static int prepare_tunes(ws_analyser *own, whosings *context, ws_error *error) {
    const ws_query *query = &own->query;
    ws_catalog catalog;
    int64_t id = 0;
    WS_TRY(ws_context_plain_catalog(context, &catalog, error));
    WS_TRY(query->singer ? ws_store_require_singer(catalog.store, query->singer, &id, error) : 0);
    own->tunes =
        query->more_tunes.path || query->more_tunes.files ? &own->own_tunes : &context->tunes;
    const int status = load_tunes(own, &catalog, error);
    if (status) {
        ws_tune_finder_close(own->tunes);
        return status;
    }
    return ws_tune_finder_meet(own->tunes, catalog.store, query->singer, error);
}

[[nodiscard]] static int prepare_notes(ws_analyser *own, whosings *context, ws_error *error) {
    const ws_query *query = &own->query;
    WS_TRY(ws_models_transcriber(&context->models, &own->transcriber, error));
    if (query->score.name && (query->wanted & (WHOSINGS_NOTES | WHOSINGS_INTONATION))) {
        WS_TRY(ws_sheet_read_written(&own->transcriber, &query->score, query->track, &own->score,
                                     error));
    }
    own->transcriber.keeps_chroma =
        query->keeps_chroma || ws_clustering_needs_chroma(query->marking.clustering);
    return query->wanted & WHOSINGS_HUM ? prepare_tunes(own, context, error) : 0;
}

int ws_analyser_open(ws_analyser *own, whosings *context, const ws_query *query, ws_error *error) {
    constexpr unsigned FROM_DATABASE =
        WHOSINGS_IDENTITY | WHOSINGS_VERIFICATION | WHOSINGS_TIMELINE | WHOSINGS_HUM;
    own->query = *query;
    if ((query->wanted & (WHOSINGS_MELODY | WHOSINGS_STEMS)) && !context->separation->track) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE, "%s needs a separation other than %s",
                       query->wanted & WHOSINGS_STEMS ? "separate" : "melody",
                       context->separation->name);
    }
    WS_TRY(query->wanted & FROM_DATABASE ? ws_context_refresh(context, error) : 0);
    WS_TRY(ws_models_separator(&context->models, context->separation, &own->separator, error));
    if (query->wanted & WHOSINGS_MFCC) {
        WS_TRY(ws_feature_extractor_open(&own->mfcc, &ws_method_gmm_a, context->separation,
                                         &context->models, error));
    }
    WS_TRY(query->wanted & WS_WANTS_NOTES ? prepare_notes(own, context, error) : 0);
    return prepare_singers(own, context, error);
}

void ws_analyser_close(ws_analyser *own) {
    ws_feature_extractor_close(&own->mfcc);
    ws_tune_finder_close(&own->own_tunes);
    free(own->claimed);
    ws_sheet_free(&own->score);
    *own = (ws_analyser){};
}

/* The query's, or else the one in the input's manifest row, or none. */
[[nodiscard]] static int take_score(const ws_analyser *own, const ws_input *input,
                                    ws_analysis *analysis, ws_error *error) {
    const bool has_own = input->score && !own->score.lines.count;
    analysis->score = has_own ? &analysis->own_score : &own->score;
    const ws_input file = {.name = input->score, .cancel = input->cancel};
    return has_own ? ws_sheet_read_written(&own->transcriber, &file, own->query.track,
                                           &analysis->own_score, error)
                   : 0;
}

static void answer_arrays(unsigned wanted, ws_analysis *own) {
    whosings_analysis *result = &own->result;
    if (wanted & WHOSINGS_MFCC) {
        result->mfcc = ws_pool_item(&own->pool, whosings_matrix, own->mfcc.row_count,
                                    own->mfcc.width, own->mfcc.values.items);
    }
    if (wanted & WHOSINGS_MELODY) {
        ws_melody_settle(&own->melody);
        result->melody =
            ws_pool_item(&own->pool, whosings_melody, own->melody.pitch_hz.count, WS_VOICE_HOP_S,
                         own->melody.pitch_hz.items, own->melody.confidence.items);
    }
    if (wanted & WHOSINGS_STEMS) {
        own->stems.voice = own->voice.items;
        own->stems.accompaniment = own->accompaniment.items;
        result->stems = &own->stems;
    }
}

int ws_analyse(const ws_analyser *analyser, const ws_input *input, const ws_taps *taps,
               ws_analysis *analysis, ws_error *error) {
    const unsigned wanted = analyser->query.wanted;
    if (wanted & (WHOSINGS_NOTES | WHOSINGS_INTONATION)) {
        WS_TRY(take_score(analyser, input, analysis, error));
    }
    /* One of the papers' classifiers reads the score for itself. */
    ws_input scored = *input;
    scored.score = analyser->query.score.name && analyser->query.score.kind == WS_INPUT_PATH
                       ? analyser->query.score.name
                       : input->score;
    WS_TRY(ws_listen(analyser, wanted, &scored, taps ? taps : &(ws_taps){}, analysis, error));
    answer_arrays(wanted, analysis);
    WS_TRY(ws_answer_singers(analyser, analysis, error));
    WS_TRY(ws_answer_notes(analyser, input, analysis, error));
    return ws_pool_check(&analysis->pool, error);
}

void ws_analysis_free(ws_analysis *analysis) {
    ws_pool_free(&analysis->pool);
    ws_extraction_free(&analysis->extraction);
    ws_features_free(&analysis->classifier_features);
    ws_features_free(&analysis->mfcc);
    ws_melody_free(&analysis->melody);
    ws_array_free(&analysis->voice);
    ws_array_free(&analysis->accompaniment);
    ws_sheet_free(&analysis->own_score);
    ws_performance_free(&analysis->performance);
}
