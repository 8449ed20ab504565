#include "catalog/results.h"

/* Every public list has the layout of the first two fields. */
typedef struct {
    size_t count;
    const void *const *items;
    ws_results owned;
} public_list;

static_assert(offsetof(public_list, items) == offsetof(whosings_matches, items));

int ws_results_add(ws_results *results, const void *item, ws_error *error) {
    WS_TRY(ws_pool_check(&results->pool, error));
    return ws_array_push(&results->list, item, error);
}

void ws_results_free(ws_results *results) {
    ws_pool_free(&results->pool);
    free((void *)results->list.items);
    *results = (ws_results){};
}

int ws_results_publish(ws_results *results, void *list, ws_error *error) {
    public_list *made = list ? malloc(sizeof *made) : nullptr;
    if (!made) {
        return list ? ws_fail_memory(error) : 0;
    }
    *made = (public_list){results->list.count, results->list.items, *results};
    *results = (ws_results){};
    memcpy(list, (void *)&made, sizeof(void *));
    return 0;
}

void whosings_list_free(void *list) {
    if (list) {
        ws_results_free(&((public_list *)list)->owned);
        free(list);
    }
}

whosings_track *ws_pool_track(ws_pool *pool, const ws_track_row *row) {
    return ws_pool_item(pool, whosings_track, row->id, ws_pool_text(pool, row->path), row->number,
                        row->start_s, row->duration_s, row->voice_s,
                        ws_pool_text(pool, row->artist), .title = ws_pool_text(pool, row->title));
}
