#include "jobs/advice.h"

#include "store/singers.h"

typedef struct {
    ws_job *job;
    const ws_scorer *scorer;
    const char *name;
    ws_enrolled enrolled; /* the singer's recordings */
    ws_embedding sum;
} review;

[[nodiscard]] static int check_recording(void *context, const ws_recording_row *row, ws_error *) {
    const review *own = context;
    ws_embedding recording = {};
    for (size_t i = 0; i < own->enrolled.recordings.count; i++) {
        if (own->enrolled.recordings.items[i].id == row->id) {
            ws_singer_add_features(&recording, &own->enrolled.recordings.items[i].features);
        }
    }
    if (recording.voice_s > 0 && own->enrolled.set.example_count > 1 &&
        ws_is_odd_recording(own->scorer, &recording, &own->sum)) {
        ws_job_say(own->job, WHOSINGS_WARNING,
                   "%s does not sound like the other recordings of \"%s\"", row->source, own->name);
    }
    return 0;
}

[[nodiscard]] static int check_recordings(ws_job *job, const ws_listener *listener,
                                          const char *name, ws_error *error) {
    int64_t id = 0;
    WS_TRY(ws_store_require_singer(job->store, name, &id, error));
    const ws_singer_ids only = {&id, 1, 1};
    review own = {job, ws_listener_scorer(listener), name, .enrolled = {.only = &only}};
    int status = ws_enrolled_load(&own.enrolled, job->store, listener, job->options.jobs,
                                  &job->cancel, error);
    for (size_t i = 0; i < own.enrolled.set.example_count; i++) {
        ws_singer_add_features(&own.sum, own.enrolled.set.examples[i].features);
    }
    status =
        status ? status : ws_store_each_recording(job->store, id, check_recording, &own, error);
    ws_enrolled_free(&own.enrolled);
    return status;
}

[[nodiscard]] static int advise_one(ws_job *job, const ws_gallery *gallery, size_t singer,
                                    bool *is_done, ws_error *error) {
    const ws_roster *roster = gallery->model;
    const char *const *names = gallery->singer_names;
    if (ws_has_too_little_voice(&roster->singers[singer])) {
        ws_job_say(job, WHOSINGS_WARNING,
                   "\"%s\" has only %s s of voice; enrol a minute or more, from several songs",
                   names[singer], ws_format_number(roster->singers[singer].unit.voice_s, 0).text);
    }
    const ws_guess twin = ws_nearest_singer(roster, singer);
    if (ws_is_twin(roster, &twin) && !is_done[twin.singer]) {
        is_done[singer] = true;
        ws_job_say(job, WHOSINGS_WARNING, "\"%s\" and \"%s\" sound like one person", names[singer],
                   names[twin.singer]);
    }
    return check_recordings(job, gallery->listener, names[singer], error);
}

int ws_advise(ws_job *job, const ws_gallery *gallery, const ws_labels *names, ws_error *error) {
    bool *is_done = calloc(gallery->singer_count, sizeof *is_done);
    int status = is_done ? 0 : ws_fail_memory(error);
    for (size_t i = 0; i < names->names.count && !status; i++) {
        size_t singer = 0;
        status = ws_gallery_find(gallery, names->names.items[i], &singer, error);
        status = status ? status : advise_one(job, gallery, singer, is_done, error);
        status = status == WHOSINGS_ERROR_INPUT ? 0 : status;
    }
    free(is_done);
    return status;
}
