/* The papers' tables and figures, which `evaluate singers -o DIR` writes. docs/papers.md lists the
 * files. Nothing is done unless the job has an --output. */
#ifndef WS_JOBS_EVALUATION_PAPER_FIGURES_H
#define WS_JOBS_EVALUATION_PAPER_FIGURES_H

#include "jobs/evaluation/trial_features.h"
#include "output/accuracy_table.h"

/* Methods by SAR: a table for each separation by song, and then those by clip. Starts zeroed;
 * free(items). */
typedef WS_ARRAY(ws_accuracy_table) ws_sar_tables;

[[nodiscard]] int ws_sar_tables_start(ws_sar_tables *tables, const ws_job *job, ws_error *error);
/* The indices are places in the options' lists. A trial that failed has empty tallies. */
void ws_sar_tables_put(ws_sar_tables *tables, size_t separation, size_t method, size_t sar,
                       const ws_singer_trial *trial);
[[nodiscard]] int ws_sar_tables_save(const ws_sar_tables *tables, const ws_job *job,
                                     ws_error *error);

/* For the SVM methods: runs the report's experiments on a trial that has not been run, and saves
 * its Figures 1 to 3. */
[[nodiscard]] int ws_save_svm_figures(const ws_job *job, const ws_condition *condition,
                                      const ws_singer_trial *setup, ws_error *error);

#endif
