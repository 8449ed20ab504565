#include "classifiers/embedding_method.h"

#include "singer/naming.h"

[[nodiscard]] static int load(ws_feature_extractor *features, ws_models *models, ws_error *error) {
    ws_extractor *extractor = features->state = malloc(sizeof *extractor);
    return extractor ? ws_models_extractor(models, features->separator.separation, extractor, error)
                     : ws_fail_memory(error);
}

[[nodiscard]] static int describe(const ws_feature_extractor *extractor, ws_reader *reader,
                                  ws_features *features, ws_error *error) {
    ws_extraction heard = {};
    WS_TRY(ws_extract_from(extractor->state, reader, &heard, error));
    *features = (ws_features){
        .cells = heard.cells, .row_count = heard.cells.count, .voice_s = heard.voice_s};
    return 0;
}

[[nodiscard]] static int fit(const ws_training_set *set, void **model, ws_error *error) {
    const ws_extractor *extractor = set->extractor->state;
    ws_gallery *gallery = nullptr;
    WS_TRY(ws_gallery_new(extractor->scorer, set->singer_count, &gallery, error));
    *model = gallery;
    for (const ws_example *next = set->examples; next < set->examples + set->example_count;
         next++) {
        const ws_embedding sum =
            ws_cells_sum(next->features->cells.items, next->features->cells.count);
        ws_singer_add(&gallery->singers[next->singer].centred, &sum);
    }
    for (size_t i = 0; i < gallery->count; i++) {
        gallery->singers[i] = ws_profile_of(gallery->scorer, &gallery->singers[i].centred);
    }
    return 0;
}

[[nodiscard]] static int score(const void *gallery, const ws_features *const *recordings,
                               size_t count, ws_score *scores, ws_error *error) {
    WS_FREED ws_voiceprint joined = {};
    for (size_t i = 0; count > 1 && i < count; i++) {
        WS_TRY(ws_array_append(&joined, recordings[i]->cells.items, recordings[i]->cells.count,
                               error));
    }
    return ws_gallery_score(gallery, count > 1 ? &joined : &recordings[0]->cells, scores, error);
}

static const ws_front_end FRONT_END = {.load = load, .unload = free, .describe = describe};

const ws_method ws_method_embedding = {
    .name = "embedding",
    .front_end = &FRONT_END,
    .default_threshold = WS_NAME_THRESHOLD,
    .fit = fit,
    .score = score,
    .free = free,
};
