#include "singer/embedding.h"

#include "voice/network_separation.h"
#include "voice/voice_stream.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Part of the cache's name. Raise it when the code gives other embeddings for the same weights. */
constexpr int FEATURE_VERSION = 1;
constexpr int CELL_WIDTH = sizeof(ws_voice_cell) / sizeof(float);
/* Past this much voice, more of one recording says little more about its singer. */
constexpr float AMPLE_RECORDING_S = 20;

typedef struct {
    ws_scorer scorer;
    ws_network *own_voice_network; /* Null if the separation has it */
    const ws_network *voice_network;
    ws_hash id;
} networks;

[[nodiscard]] static int load(ws_listener *listener, const char *models, ws_error *error) {
    networks *own = listener->describer_state = calloc(1, sizeof *own);
    if (!own) {
        return ws_fail_memory(error);
    }
    WS_TRY(ws_scorer_open(&own->scorer, models, error));
    const ws_separation *separation = listener->separator.separation;
    own->voice_network = listener->separator.state;
    if (separation != &ws_network_separation) {
        WS_TRY(ws_voice_network_load(models, &own->own_voice_network, error));
        own->voice_network = own->own_voice_network;
    }
    char parts[128];
    (void)snprintf(parts, sizeof parts, "%d %s %s %s", FEATURE_VERSION, separation->name,
                   own->voice_network->id.text, own->scorer.network->id.text);
    return ws_hash_bytes(parts, strlen(parts), &own->id, error);
}

static void unload(void *state) {
    networks *own = state;
    ws_scorer_close(&own->scorer);
    ws_network_free(own->own_voice_network);
    free(own);
}

static const char *cache_id(const ws_listener *listener) {
    return ((const networks *)listener->describer_state)->id.text;
}

const ws_scorer *ws_listener_scorer(const ws_listener *listener) {
    return &((const networks *)listener->describer_state)->scorer;
}

int ws_voice_analysis_open(ws_voice_analysis *analysis, const ws_scorer *scorer, ws_error *error) {
    *analysis = (ws_voice_analysis){};
    return ws_embedder_new(scorer->network, &analysis->print, &analysis->embedder, error);
}

void ws_voice_analysis_close(ws_voice_analysis *analysis) {
    ws_embedder_free(analysis->embedder);
    ws_array_free(&analysis->print);
    analysis->embedder = nullptr;
}

int ws_voice_analysis_take(void *analysis, const ws_voice_frame *frame, ws_error *error) {
    ws_voice_analysis *own = analysis;
    ws_presence_add(&own->presence, frame);
    return ws_embedder_take(own->embedder, frame, error);
}

int ws_voice_analysis_finish(ws_voice_analysis *analysis, ws_features *features, ws_error *error) {
    WS_TRY(ws_embedder_finish(analysis->embedder, error));
    const ws_voiceprint print = analysis->print;
    analysis->print = (ws_voiceprint){};
    features->voice_s = ws_presence_voice_s(&analysis->presence);
    analysis->presence = (ws_presence){};
    features->width = CELL_WIDTH;
    features->row_count = features->voice_s > 0 ? print.count : 0;
    features->values = (ws_floats){(float *)print.items, features->row_count * features->width,
                                   print.capacity * features->width};
    return 0;
}

[[nodiscard]] static int take_voice(void *ear, const float *, const float *voice, size_t count,
                                    ws_error *error) {
    return ws_voice_stream_feed(ear, voice, count, error);
}

[[nodiscard]] static int hear(const ws_listener *listener, ws_reader *reader, ws_frame_sink sink,
                              ws_error *error) {
    const networks *own = listener->describer_state;
    if (!own->own_voice_network) {
        return ws_run_voice_network(own->voice_network, reader, WS_VOICED_MASKS, sink, error);
    }
    ws_voice_stream *ear = nullptr;
    WS_TRY(ws_voice_stream_new(own->voice_network, WS_VOICED_MASKS, sink, &ear, error));
    double heard_s = 0;
    int status =
        ws_listener_split(listener, reader, (ws_stem_sink){take_voice, ear}, &heard_s, error);
    status = status ? status : ws_voice_stream_finish(ear, error);
    ws_voice_stream_free(ear);
    return status;
}

[[nodiscard]] static int describe(const ws_listener *listener, ws_reader *reader,
                                  ws_features *features, ws_error *error) {
    ws_voice_analysis analysis;
    int status = ws_voice_analysis_open(&analysis, ws_listener_scorer(listener), error);
    const ws_frame_sink sink = {ws_voice_analysis_take, &analysis};
    status = status ? status : hear(listener, reader, sink, error);
    status = status ? status : ws_voice_analysis_finish(&analysis, features, error);
    ws_voice_analysis_close(&analysis);
    return status;
}

const ws_voice_cell *ws_features_cells(const ws_features *features) {
    return (const ws_voice_cell *)features->values.items;
}

ws_embedding ws_features_sum(const ws_features *features) {
    return ws_cells_sum(ws_features_cells(features), features->row_count);
}

static void condense(ws_features *features) {
    if (features->row_count) {
        *(ws_voice_cell *)features->values.items =
            (ws_voice_cell){.embedding = ws_features_sum(features)};
        features->row_count = 1;
        features->values.count = features->width;
    }
}

static bool is_condensed(const ws_features *features) {
    bool is_sound = features->width == CELL_WIDTH && features->row_count <= 1;
    for (size_t i = 0; i < features->values.count; i++) {
        is_sound &= fabsf(features->values.items[i]) < 1e9F;
    }
    return is_sound && ws_features_sum(features).voice_s >= 0;
}

void ws_singer_add(ws_embedding *singer, const ws_embedding *recording) {
    const float weight = recording->voice_s / (recording->voice_s + AMPLE_RECORDING_S);
    const ws_embedding part = ws_embedding_resized(recording, weight);
    ws_embedding_add(singer, &part);
}

void ws_singer_add_features(ws_embedding *singer, const ws_features *recording) {
    const ws_embedding sum = ws_features_sum(recording);
    ws_singer_add(singer, &sum);
}

[[nodiscard]] static int fit(const ws_training_set *set, void **model, ws_error *error) {
    ws_roster *roster = nullptr;
    WS_TRY(ws_roster_new(ws_listener_scorer(set->listener), set->singer_count, &roster, error));
    *model = roster;
    for (size_t i = 0; i < set->example_count; i++) {
        ws_singer_add_features(&roster->singers[set->examples[i].singer].unit,
                               set->examples[i].features);
    }
    for (size_t i = 0; i < roster->count; i++) {
        roster->singers[i] = ws_profile_of(roster->scorer, &roster->singers[i].unit);
    }
    return 0;
}

[[nodiscard]] static int score(const void *roster, const ws_features *const *recordings,
                               size_t count, ws_score *scores, ws_error *error) {
    ws_voiceprint joined = {};
    ws_naming naming = {};
    int status = 0;
    for (size_t i = 0; count > 1 && i < count && !status; i++) {
        status =
            ws_array_append(&joined, recordings[i]->values.items, recordings[i]->row_count, error);
    }
    if (!status) {
        status = ws_name_voices(roster, count > 1 ? joined.items : ws_features_cells(recordings[0]),
                                count > 1 ? joined.count : recordings[0]->row_count, &naming,
                                scores, error);
    }
    free(naming.voices.labels.items);
    free(joined.items);
    return status;
}

static const ws_describer DESCRIBER = {.load = load,
                                       .unload = unload,
                                       .describe = describe,
                                       .cache_id = cache_id,
                                       .condense = condense,
                                       .is_condensed = is_condensed};

const ws_method ws_method_embedding = {
    .name = "embedding",
    .describer = &DESCRIBER,
    .default_threshold = WS_NAME_THRESHOLD,
    .fit = fit,
    .score = score,
    .free = free,
};

int ws_embedding_listener_open(ws_listener *listener, const char *models, ws_error *error) {
    return ws_listener_open(listener, &ws_method_embedding, &ws_network_separation, models, error);
}
