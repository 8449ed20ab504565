/* The public calls that analyse one recording. */
#include "api/analyser.h"
#include "api/choices.h"

#include <math.h>

constexpr unsigned ALL_ANALYSES = 2 * WHOSINGS_HUM - 1;

[[nodiscard]] static int make_query(const ws_api_call *call, unsigned wanted, ws_query *query,
                                    ws_error *error) {
    if (!wanted || wanted > ALL_ANALYSES) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE,
                       "%u is not a sum of analyses that whosings " WS_VERSION " has", wanted);
    }
    const whosings_request *request = &call->request;
    if (request->a4_hz != 0 &&
        !(request->a4_hz >= WS_LOWEST_A4_HZ && request->a4_hz <= WS_HIGHEST_A4_HZ)) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE, "a4_hz must be from %d to %d", WS_LOWEST_A4_HZ,
                       WS_HIGHEST_A4_HZ);
    }
    size_t clustering = 0;
    size_t matcher = 0;
    WS_TRY(ws_choose("clustering", ws_clustering_name, request->clustering, &clustering, error));
    WS_TRY(ws_choose("matcher", ws_matcher_name, request->matcher, &matcher, error));
    *query = (ws_query){.wanted = wanted,
                        .threshold = call->threshold,
                        .top = request->top,
                        .singer = request->singer,
                        .track = request->track,
                        .marking = {(ws_clustering)clustering, request->own_tuning, request->a4_hz},
                        .matcher = (ws_matcher)matcher,
                        .more_tunes = {.path = request->tunes, .sar_db = INFINITY}};
    WS_TRY(request->score ? ws_input_from_audio(request->score, &query->score, error) : 0);
    query->score.cancel = call->context->cancel;
    return 0;
}

typedef struct {
    ws_floats accompaniment;
    const whosings_request *request;
    const whosings_stems *stems;
} stem_relay;

static void free_relay(stem_relay *relay) {
    free(relay->accompaniment.items);
}

[[nodiscard]] static int relay_stems(void *context, const float *mixture, const float *voice,
                                     size_t frame_count, ws_error *error) {
    stem_relay *own = context;
    own->accompaniment.count = 0;
    WS_TRY(ws_append_accompaniment(&own->accompaniment, mixture, voice,
                                   frame_count * (size_t)own->stems->channel_count, error));
    return own->request->stems(own->request->context, voice, own->accompaniment.items, frame_count,
                               own->stems->sample_rate, own->stems->channel_count)
               ? ws_fail(error, WHOSINGS_ERROR_OUTPUT, "the stems were refused")
               : 0;
}

/* A public result is the first field of its ws_analysis. */
void whosings_analysis_free(whosings_analysis *analysis) {
    if (analysis) {
        ws_analysis_free((ws_analysis *)analysis);
        free(analysis);
    }
}

WS_DEFINE_OWNED(whosings_analysis, whosings_analysis_free)

int whosings_analyse(whosings *context, const whosings_audio *recording, unsigned wanted,
                     const whosings_request *request, whosings_analysis **result,
                     whosings_error *error) {
    *result = nullptr;
    WS_SCOPED(ws_api_call_end) ws_api_call call = {};
    WS_SCOPED(ws_analyser_close) ws_analyser analyser = {};
    ws_query query;
    ws_input input;
    WS_TRY(ws_api_call_begin(&call, context, request, error));
    WS_TRY(make_query(&call, wanted, &query, error));
    WS_TRY(ws_api_call_input(&call, recording, &input, error));
    WS_TRY(ws_analyser_open(&analyser, context, &query, error));
    ws_analysis *analysis = calloc(1, sizeof *analysis);
    if (!analysis) {
        return ws_fail_memory(error);
    }
    WS_OWNED(whosings_analysis) *owner = &analysis->result;
    WS_SCOPED(free_relay) stem_relay relay = {.request = &call.request, .stems = &analysis->stems};
    const ws_taps taps = {.stems = {call.request.stems ? relay_stems : nullptr, &relay},
                          .observer = context->observer};
    WS_TRY(ws_analyse(&analyser, &input, &taps, analysis, error));
    *result = WS_TAKE(owner);
    return 0;
}

int whosings_identify(whosings *context, const whosings_audio *recording,
                      whosings_identity **identity, whosings_error *error) {
    *identity = nullptr;
    whosings_analysis *analysis = nullptr;
    WS_TRY(whosings_analyse(context, recording, WHOSINGS_IDENTITY, nullptr, &analysis, error));
    *identity = &((ws_analysis *)analysis)->identity;
    return 0;
}

void whosings_identity_free(whosings_identity *identity) {
    if (identity) {
        whosings_analysis_free(
            (whosings_analysis *)((char *)identity - offsetof(ws_analysis, identity)));
    }
}
