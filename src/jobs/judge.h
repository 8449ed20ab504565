/* Turns a job's inputs into performances, as --score, --track, --clustering and --own-tuning ask.
 */
#ifndef WS_JOBS_JUDGE_H
#define WS_JOBS_JUDGE_H

#include "jobs/job.h"
#include "notes/performance.h"

/* Threads may share one. */
typedef struct {
    const ws_options *options;
    ws_clustering clustering;
    ws_transcriber transcriber;
    ws_notes score; /* that of --score */
} ws_judge;

/* Close the judge also after a failure. */
[[nodiscard]] int ws_judge_open(ws_judge *judge, const ws_job *job, ws_error *error);
void ws_judge_close(ws_judge *judge);

/* Starts a performance with its score: --score, or else the one in the input's manifest row, or
 * none. Free the performance also after a failure. */
[[nodiscard]] int ws_judge_take_score(const ws_judge *judge, const ws_input *input,
                                      ws_performance *performance, ws_error *error);
/* The same, and then hears and judges the input. */
[[nodiscard]] int ws_judge_input(const ws_judge *judge, const ws_input *input,
                                 ws_performance *performance, ws_error *error);

/* For enrolment: takes the input's intonation if it has a score, and says in `result` how many
 * notes that gave. What stands in the way becomes a warning, so that the voice is still enrolled.
 */
[[nodiscard]] int ws_judge_for_model(const ws_judge *judge, const ws_input *input,
                                     ws_intonation *intonation, ws_object result, ws_error *error);

/* Does nothing unless the input failed to follow its score. */
void ws_warn_of_mismatch(ws_object result, const ws_input *input,
                         const ws_performance *performance);

/* <name>.clusters.svg and <name>.chroma.svg under --output, as far as there is something to draw.
 */
[[nodiscard]] int ws_job_save_figures(const ws_job *job, size_t index,
                                      const ws_performance *performance, ws_error *error);

#endif
