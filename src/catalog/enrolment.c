#include "catalog/enrolment.h"

#include "store/note_errors.h"
#include "store/recordings.h"
#include "store/singers.h"

#include <string.h>

int ws_enrolment_listen(const ws_separator *separator, ws_enrolment *enrolment, ws_error *error) {
    ws_reader *reader;
    WS_TRY(ws_reader_open(enrolment->input, WS_READ_MONO_16K, &reader, error));
    int status = ws_excerpt_make(separator, reader, &enrolment->excerpt, error);
    const char *warning = ws_reader_warning(reader);
    if (!status && warning && !(enrolment->warning = strdup(warning))) {
        status = ws_fail_memory(error);
    }
    ws_reader_close(reader);
    if (status) {
        ws_pieces_free(&enrolment->excerpt.pieces);
        enrolment->excerpt.voice_s = 0;
    }
    return status;
}

void ws_enrolment_free(ws_enrolment *enrolment) {
    ws_pieces_free(&enrolment->excerpt.pieces);
    ws_array_free(&enrolment->intonation.notes);
    ws_array_free(&enrolment->copies);
    free(WS_TAKE(enrolment->warning));
    free(WS_TAKE(enrolment->dispute));
}

static void thin(ws_enrolment *enrolments, size_t count) {
    ws_excerpt *newest = &enrolments[count - 1].excerpt;
    for (size_t i = 0; i + 1 < count; i++) {
        if (strcmp(enrolments[i].excerpt.content_hash.text, newest->content_hash.text) == 0) {
            ws_pieces_free(&newest->pieces);
        }
    }
    /* The database takes pieces rank by rank, so it never reaches those after the rank that fills
     * it. */
    size_t size = 0;
    size_t rank_count = 0;
    for (; size < WS_KEPT_SIZE && rank_count < WS_KEPT_SIZE / WS_PIECE_SIZE; rank_count++) {
        for (size_t i = 0; i < count; i++) {
            const ws_pieces *pieces = &enrolments[i].excerpt.pieces;
            size += rank_count < pieces->count ? pieces->items[rank_count].sample_count : 0;
        }
    }
    for (size_t i = 0; i < count; i++) {
        ws_pieces *pieces = &enrolments[i].excerpt.pieces;
        while (pieces->count > rank_count) {
            free(pieces->items[--pieces->count].flac);
        }
    }
}

int ws_enrolments_settle(ws_store *store, ws_enrolment *enrolments, size_t count, ws_error *error) {
    ws_enrolment *last = &enrolments[count - 1];
    if (last->excerpt.voice_s > 0) {
        WS_TRY(ws_find_copies(store, last->input->name, &last->excerpt, &last->copies, error));
    }
    thin(enrolments, count);
    return 0;
}

typedef struct {
    ws_store *store;
    ws_enrolment_batch *batch;
    int64_t singer_id; /* 0 until there is such a singer */
} commit;

[[nodiscard]] static int find_holders(ws_store *store, const ws_enrolment *enrolment,
                                      ws_holders *holders, ws_error *error) {
    return enrolment->excerpt.voice_s > 0
               ? ws_find_holders(store, enrolment->input->name, &enrolment->excerpt,
                                 &enrolment->copies, holders, error)
               : 0;
}

/* A former name leads to its singer only along with one of their recordings, because a singer is
 * often renamed to make room for a namesake. */
[[nodiscard]] static int find_singer(commit *own, const ws_enrolment *enrolments, size_t count,
                                     ws_error *error) {
    const ws_enrolment_batch *batch = own->batch;
    WS_FREED ws_holders holders = {};
    WS_TRY(ws_store_find_singer(own->store, batch->singer, &own->singer_id, error));
    for (size_t i = 0; i < count && (!own->singer_id || batch->is_named_by_files); i++) {
        WS_TRY(find_holders(own->store, &enrolments[i], &holders, error));
    }
    int64_t renamed_id = 0;
    for (const ws_holder *next = holders.items; next < holders.items + holders.count; next++) {
        if (next->singer_id == own->singer_id) {
            return 0;
        }
        bool had_name = false;
        WS_TRY(ws_store_had_name(own->store, next->singer_id, batch->singer, &had_name, error));
        /* Format 1 kept no former names. */
        const bool was_so_named = !own->singer_id && batch->is_named_by_files &&
                                  next->has_same_source && next->is_of_format_1;
        renamed_id = !renamed_id && (had_name || was_so_named) ? next->singer_id : renamed_id;
    }
    own->singer_id = renamed_id ? renamed_id : own->singer_id;
    return ws_store_singer_name(own->store, renamed_id, &own->batch->renamed_to, error);
}

[[nodiscard]] static int dispute(const commit *own, ws_enrolment *enrolment,
                                 const ws_holder *holder, ws_error *error) {
    const char *singer = own->batch->renamed_to ? own->batch->renamed_to : own->batch->singer;
    WS_FREED char *other = nullptr;
    WS_TRY(ws_store_singer_name(own->store, holder->singer_id, &other, error));
    WS_FREED char *from = other ? ws_text_for_shell(other) : nullptr;
    WS_FREED char *to = ws_text_for_shell(singer);
    const char *dashes = from && (*other == '-' || *singer == '-') ? "-- " : "";
    if (from && own->batch->disputes == WS_SHARE_DISPUTED) {
        enrolment->dispute = ws_text_format("\"%s\" has it too; unless both sing, run `whosings "
                                            "singers remove --recording %s %s%s`",
                                            other, holder->shown_id.text, dashes, from);
    } else if (from && to) {
        enrolment->dispute =
            ws_text_format("\"%s\" already has it; to give it to \"%s\", run `whosings singers "
                           "move --recording %s %s%s %s`, or if both sing, add --force",
                           other, singer, holder->shown_id.text, dashes, from, to);
    }
    if (!enrolment->dispute) {
        return ws_fail_memory(error);
    }
    return own->batch->disputes == WS_REFUSE_DISPUTED
               ? ws_fail(error, WHOSINGS_ERROR_INPUT, "%s was not enrolled: %s",
                         enrolment->input->name, enrolment->dispute)
               : 0;
}

[[nodiscard]] static int store_one(commit *own, ws_enrolment *next, ws_error *error) {
    WS_FREED ws_holders holders = {};
    WS_TRY(find_holders(own->store, next, &holders, error));
    for (size_t i = 0; i < holders.count && !next->id; i++) {
        next->id = holders.items[i].singer_id == own->singer_id ? holders.items[i].id : 0;
    }
    WS_TRY(holders.count && !next->id ? dispute(own, next, holders.items, error) : 0);
    if (next->dispute && own->batch->disputes != WS_SHARE_DISPUTED) {
        return 0;
    }
    if (next->id) {
        WS_TRY(ws_store_restore_audio(own->store, next->id, &next->excerpt, error));
    } else {
        next->is_new = true;
        WS_TRY(own->singer_id
                   ? 0
                   : ws_store_add_singer(own->store, own->batch->singer, &own->singer_id, error));
        WS_TRY(ws_store_add_recording(own->store, own->singer_id, next->input->name,
                                      next->input->song, &next->excerpt, &next->id, error));
    }
    return ws_store_put_note_errors(own->store, next->id, &next->intonation, error);
}

[[nodiscard]] static int store_all(commit *own, ws_enrolment *enrolments, size_t count,
                                   ws_error *error) {
    WS_TRY(find_singer(own, enrolments, count, error));
    for (ws_enrolment *next = enrolments; next < enrolments + count; next++) {
        WS_TRY(next->excerpt.voice_s > 0 ? store_one(own, next, error) : 0);
    }
    WS_TRY(ws_store_trim_audio(own->store, own->singer_id, error));
    for (ws_enrolment *next = enrolments; next < enrolments + count; next++) {
        WS_TRY(ws_store_kept_s(own->store, next->id, &next->kept_s, error));
    }
    return 0;
}

int ws_enrolments_commit(ws_store *store, ws_enrolment_batch *batch, ws_enrolment *enrolments,
                         size_t count, ws_error *error) {
    bool has_voice = false;
    for (size_t i = 0; i < count; i++) {
        has_voice |= enrolments[i].excerpt.voice_s > 0;
    }
    if (!has_voice) {
        return 0;
    }
    WS_TRY(ws_store_begin_write(store, error));
    commit own = {store, .batch = batch};
    return ws_store_end(store, store_all(&own, enrolments, count, error), error);
}
