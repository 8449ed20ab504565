/* What the commands that analyse each of their inputs share. */
#ifndef WS_JOBS_ANALYSING_H
#define WS_JOBS_ANALYSING_H

#include "api/analyser.h"
#include "jobs/job.h"

constexpr int WS_USUAL_CANDIDATE_COUNT = 5;

/* As the job's options ask. Close it also after a failure. */
[[nodiscard]] int ws_job_open_analyser(ws_job *job, unsigned wanted, ws_analyser *analyser,
                                       ws_error *error);
/* The same, for a command that changes the query first. */
ws_query ws_job_query(const ws_job *job, unsigned wanted);
[[nodiscard]] int ws_job_open_query(ws_job *job, const ws_query *query, ws_analyser *analyser,
                                    ws_error *error);

/* Puts the analysis of job->inputs.items[index] into its record, on any thread. */
typedef int ws_analysis_step(ws_job *job, size_t index, ws_analysis *analysis, ws_object result,
                             ws_error *error);

/* Analyses each input and emits its record. `finish` is as for ws_job_each_input, with no context.
 */
[[nodiscard]] int ws_job_analyse_each(ws_job *job, unsigned wanted, ws_analysis_step *render,
                                      ws_input_step *finish, ws_error *error);
/* ws_job_each_input with the open ws_analyser as the context, for a command that taps the pass. */
[[nodiscard]] int ws_job_with_analyser(ws_job *job, unsigned wanted, ws_input_step *work,
                                       ws_error *error);
/* For --live: only the taps take anything. It frees the input's own record. */
[[nodiscard]] int ws_job_follow(ws_job *job, const ws_analyser *analyser, size_t index,
                                const ws_taps *taps, ws_object result, ws_error *error);

/* Does nothing unless the input failed to follow its score. */
void ws_warn_of_mismatch(ws_object result, const ws_input *input, const whosings_notes *notes);
/* <name>.clusters.svg and <name>.chroma.svg under --output, as far as there is something to draw.
 */
[[nodiscard]] int ws_job_save_figures(const ws_job *job, size_t index,
                                      const ws_performance *performance, ws_error *error);

#endif
