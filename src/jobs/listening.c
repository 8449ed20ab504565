#include "jobs/listening.h"

#include <string.h>

int ws_job_open_gallery(ws_job *job, ws_listener *listener, ws_gallery *gallery, ws_error *error) {
    const ws_method *method = ws_method_at(job->options.method.items[0]);
    ws_store *store = nullptr;
    *gallery = (ws_gallery){};
    WS_TRY(ws_listener_open(listener, method, ws_separation_at(job->options.separation.items[0]),
                            job->options.models, error));
    WS_TRY(ws_job_store(job, &store, error));
    return ws_gallery_open(gallery, store, method, listener, job->options.jobs, &job->cancel,
                           error);
}

int ws_job_with_gallery(ws_job *job, ws_input_step *work, ws_input_step *finish, ws_error *error) {
    ws_listener listener;
    ws_gallery gallery;
    int status = ws_job_open_gallery(job, &listener, &gallery, error);
    status = status ? status : ws_job_each_input(job, work, finish, &gallery, error);
    ws_gallery_close(&gallery);
    ws_listener_close(&listener);
    return status;
}

int ws_listen_for_result(const ws_listener *listener, const ws_input *input, ws_features *features,
                         ws_object result, ws_error *error) {
    ws_error warning;
    WS_TRY(ws_listen(listener, input, features, &warning, error));
    if (!features->row_count) {
        ws_put_text(result, "status", "no_voice");
    }
    ws_put_number(result, "voice_s", features->voice_s, 2);
    ws_put_number(result, "duration_s", features->duration_s, 3);
    ws_add_warning(result, *warning.message ? warning.message : nullptr);
    return 0;
}

int ws_gallery_find(const ws_gallery *gallery, const char *name, size_t *singer, ws_error *error) {
    char *wanted = ws_text_fold(name);
    int status = wanted ? 0 : ws_fail_memory(error);
    /* The singers are in order of their folded names. */
    size_t low = 0;
    for (size_t high = gallery->singer_count; !status;) {
        *singer = low + (high - low) / 2;
        if (low == high) {
            status = ws_fail(error, WHOSINGS_ERROR_INPUT, "no voice of \"%s\" is enrolled", name);
            break;
        }
        char *folded = ws_text_fold(gallery->singer_names[*singer]);
        const int order = folded ? strcmp(wanted, folded) : 0;
        status = folded ? 0 : ws_fail_memory(error);
        free(folded);
        if (order == 0) {
            break;
        }
        low = order > 0 ? *singer + 1 : low;
        high = order < 0 ? *singer : high;
    }
    free(wanted);
    return status;
}
