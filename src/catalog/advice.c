#include "catalog/advice.h"

#include "catalog/enrolled.h"
#include "singer/enrolment_check.h"
#include "store/singers.h"

typedef struct {
    const ws_catalog *catalog;
    const char *name;
    ws_enrolled enrolled; /* the singer's recordings */
    ws_embedding sum;
    size_t voiced_count;
} review;

[[nodiscard]] static int check_recording(void *context, const ws_recording_row *row, ws_error *) {
    const review *own = context;
    ws_embedding recording = {};
    for (size_t i = 0; i < own->enrolled.recordings.count; i++) {
        if (own->enrolled.recordings.items[i].id == row->id) {
            ws_singer_add(&recording, &own->enrolled.recordings.items[i].sum);
        }
    }
    if (recording.voice_s > 0 && own->voiced_count > 1 &&
        ws_is_odd_recording(own->catalog->extractor.scorer, &recording, &own->sum)) {
        ws_say(&own->catalog->observer, WHOSINGS_WARNING,
               "%s does not sound like the other recordings of \"%s\"", row->source, own->name);
    }
    return 0;
}

[[nodiscard]] static int check_recordings(const ws_catalog *catalog, const char *name,
                                          ws_error *error) {
    int64_t id = 0;
    WS_TRY(ws_store_require_singer(catalog->store, name, &id, error));
    WS_SCOPED(ws_enrolled_free) ws_enrolled enrolled = {.only = &(ws_singer_ids){&id, 1, 1}};
    WS_TRY(ws_enrolled_load(&enrolled, catalog, error));
    review own = {catalog, name, .enrolled = enrolled};
    for (size_t i = 0; i < enrolled.recordings.count; i++) {
        ws_singer_add(&own.sum, &enrolled.recordings.items[i].sum);
        own.voiced_count += enrolled.recordings.items[i].sum.voice_s > 0;
    }
    return ws_store_each_recording(catalog->store, id, check_recording, &own, error);
}

[[nodiscard]] static int advise_one(const ws_catalog *catalog, const ws_singers *singers,
                                    size_t singer, bool *is_done, ws_error *error) {
    const ws_gallery *gallery = singers->gallery;
    char *const *names = singers->names.items;
    if (ws_has_too_little_voice(&gallery->singers[singer])) {
        ws_say(&catalog->observer, WHOSINGS_WARNING,
               "\"%s\" has only %s s of voice; enrol a minute or more, from several songs",
               names[singer], ws_format_number(gallery->singers[singer].centred.voice_s, 0).text);
    }
    const ws_guess twin = ws_nearest_singer(gallery, singer);
    if (ws_is_twin(gallery, &twin) && !is_done[twin.singer]) {
        is_done[singer] = true;
        ws_say(&catalog->observer, WHOSINGS_WARNING, "\"%s\" and \"%s\" sound like one person",
               names[singer], names[twin.singer]);
    }
    return check_recordings(catalog, names[singer], error);
}

int ws_advise(const ws_catalog *catalog, const ws_singers *singers, const ws_labels *names,
              ws_error *error) {
    WS_FREED WS_ARRAY(bool) is_done = {};
    WS_TRY(ws_array_append(&is_done, nullptr, singers->names.count, error));
    for (size_t i = 0; i < names->names.count; i++) {
        size_t singer = 0;
        const int status = ws_singers_find(singers, names->names.items[i], &singer, error);
        if (status != WHOSINGS_ERROR_INPUT) {
            WS_TRY(status);
            WS_TRY(advise_one(catalog, singers, singer, is_done.items, error));
        }
    }
    return 0;
}
