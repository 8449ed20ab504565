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
    free(enrolment->warning);
    enrolment->warning = nullptr;
}

void ws_enrolments_thin(ws_enrolment *enrolments, size_t count) {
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

[[nodiscard]] static int store_all(ws_store *store, const char *singer, ws_enrolment *enrolments,
                                   size_t count, ws_error *error) {
    int64_t singer_id;
    WS_TRY(ws_store_add_singer(store, singer, &singer_id, error));
    for (ws_enrolment *next = enrolments; next < enrolments + count; next++) {
        int64_t id;
        if (next->excerpt.voice_s > 0) {
            WS_TRY(ws_store_add_recording(store, singer_id, next->input->name, next->input->song,
                                          &next->excerpt, &id, &next->is_new, error));
            WS_TRY(ws_store_put_note_errors(store, id, &next->intonation, error));
        }
    }
    return ws_store_trim_audio(store, singer_id, error);
}

int ws_enrolments_commit(ws_store *store, const char *singer, ws_enrolment *enrolments,
                         size_t count, ws_error *error) {
    bool has_voice = false;
    for (size_t i = 0; i < count; i++) {
        has_voice |= enrolments[i].excerpt.voice_s > 0;
    }
    if (!has_voice) {
        return 0;
    }
    WS_TRY(ws_store_begin_write(store, error));
    return ws_store_end(store, store_all(store, singer, enrolments, count, error), error);
}
