/* Figures 4 to 6 of the singer-error report. Each is appended to `svg`. */
#ifndef WS_OUTPUT_NOTE_FIGURES_H
#define WS_OUTPUT_NOTE_FIGURES_H

#include "grading/performance.h"
#include "notes/error_model.h"

/* Figure 4: each singer's variance at each note, on common axes. */
[[nodiscard]] int ws_plot_variances(const ws_error_model *models, char *const *singers,
                                    size_t count, ws_bytes *svg, ws_error *error);

/* Figure 5: the pitch track, coloured by note, with the marks that the singer aimed at. */
[[nodiscard]] int ws_plot_clusters(const ws_performance *performance, ws_bytes *svg,
                                   ws_error *error);

/* Figure 6: the chroma of the sung passage of the score, in the singer's key, above the singer's
 * own. The performance must follow its score, and have kept its chroma. */
[[nodiscard]] int ws_plot_chroma(const ws_performance *performance, ws_bytes *svg, ws_error *error);

#endif
