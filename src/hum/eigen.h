/* EigenSongs (section 3.2 of the singer-error report): nearest neighbours after PCA. */
#ifndef WS_HUM_EIGEN_H
#define WS_HUM_EIGEN_H

#include "hum/matcher.h"

typedef struct ws_eigen_index ws_eigen_index;

/* The lines must outlive the index. */
[[nodiscard]] int ws_eigen_index_new(ws_tune_lines tunes, ws_eigen_index **index, ws_error *error);
void ws_eigen_index_free(ws_eigen_index *index);

void ws_eigen_match(const ws_eigen_index *index, const ws_line *query, ws_tune_match *matches);

#endif
