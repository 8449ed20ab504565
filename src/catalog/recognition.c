#include "catalog/recognition.h"

#include "singer/copies.h"

#include <libavutil/avstring.h>
#include <math.h>

/* For a recording of which nothing is kept. Resamplers agree on a level far better than this. */
constexpr double LEVEL_TOLERANCE = 2e-4;

ws_recording_id ws_recording_id_of(const char *content_hash) {
    ws_recording_id id;
    av_strlcpy(id.text, content_hash, sizeof id.text);
    return id;
}

bool ws_is_recording_id(const char *text) {
    const size_t length = strspn(text, "0123456789abcdef");
    return length == sizeof(ws_recording_id) - 1 && !text[length];
}

typedef struct {
    ws_store *store;
    const char *source;
    const ws_excerpt *excerpt;
    ws_copies *copies;
    ws_holders *holders;
    bool has_own_hash;
} inquiry;

static bool is_excerpts_hash(const inquiry *own, const ws_similar_recording *row) {
    return strcmp(row->content_hash.text, own->excerpt->content_hash.text) == 0;
}

static bool is_alike_unheard(const inquiry *own, const ws_similar_recording *row) {
    return strcmp(ws_path_name(row->source), ws_path_name(own->source)) == 0 &&
           (row->level > 0 ? fabs(own->excerpt->level / row->level - 1) < LEVEL_TOLERANCE
                           : strcmp(row->source, own->source) == 0);
}

[[nodiscard]] static int compare(void *context, const ws_similar_recording *row, ws_error *error) {
    inquiry *own = context;
    own->has_own_hash |= is_excerpts_hash(own, row);
    if (own->has_own_hash) {
        return 0;
    }
    bool is_copy = row->peak <= 0 && is_alike_unheard(own, row);
    const ws_piece *piece =
        row->peak > 0 ? ws_piece_like(own->excerpt, row->first_sample, row->peak) : nullptr;
    WS_SCOPED(ws_pieces_free) ws_pieces held = {};
    WS_TRY(piece ? ws_store_read_pieces(own->store, row->id, &row->content_hash, true, &held, error)
                 : 0);
    /* Audio that cannot be decoded is for the commands that need it to report. */
    const int status = held.count ? ws_pieces_agree(piece, held.items, &is_copy, error) : 0;
    WS_TRY(status == WHOSINGS_ERROR_INPUT ? 0 : status);
    return is_copy ? ws_array_push(own->copies, row->content_hash, error) : 0;
}

int ws_find_copies(ws_store *store, const char *source, const ws_excerpt *excerpt,
                   ws_copies *copies, ws_error *error) {
    inquiry own = {store, source, excerpt, .copies = copies};
    return ws_store_each_similar(store, excerpt, compare, &own, error);
}

[[nodiscard]] static int take_holder(void *context, const ws_similar_recording *row,
                                     ws_error *error) {
    const inquiry *own = context;
    bool is_copy = is_excerpts_hash(own, row);
    for (size_t i = 0; i < own->copies->count; i++) {
        is_copy |= strcmp(row->content_hash.text, own->copies->items[i].text) == 0;
    }
    const ws_holder holder = {row->id, row->singer_id, ws_recording_id_of(row->content_hash.text),
                              strcmp(row->source, own->source) == 0, row->level == 0};
    return is_copy ? ws_array_push(own->holders, holder, error) : 0;
}

int ws_find_holders(ws_store *store, const char *source, const ws_excerpt *excerpt,
                    const ws_copies *copies, ws_holders *holders, ws_error *error) {
    inquiry own = {store, source, excerpt, (ws_copies *)copies, .holders = holders};
    return ws_store_each_similar(store, excerpt, take_holder, &own, error);
}
