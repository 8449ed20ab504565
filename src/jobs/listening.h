/* What the commands that listen for singers share. */
#ifndef WS_JOBS_LISTENING_H
#define WS_JOBS_LISTENING_H

#include "jobs/gallery.h"
#include "jobs/job.h"
#include "singer/embedding.h"

/* Opens the job's --method and --separation, and fits the method to the enrolled singers. Close
 * both also after a failure. */
[[nodiscard]] int ws_job_open_gallery(ws_job *job, ws_listener *listener, ws_gallery *gallery,
                                      ws_error *error);
/* ws_job_each_input, with such a ws_gallery as the context. */
[[nodiscard]] int ws_job_with_gallery(ws_job *job, ws_input_step *work, ws_input_step *finish,
                                      ws_error *error);

/* ws_listen, which also puts `voice_s`, `duration_s` and any warning into the result, and the
 * status "no_voice" if the features have no rows. */
[[nodiscard]] int ws_listen_for_result(const ws_listener *listener, const ws_input *input,
                                       ws_features *features, ws_object result, ws_error *error);

/* The index in the gallery of the singer with this name, in any spelling. */
[[nodiscard]] int ws_gallery_find(const ws_gallery *gallery, const char *name, size_t *singer,
                                  ws_error *error);

#endif
