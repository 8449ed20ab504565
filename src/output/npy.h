#ifndef WS_OUTPUT_NPY_H
#define WS_OUTPUT_NPY_H

#include <stdio.h>

/* Writes a matrix of floats in NumPy's format 1.0. The caller checks the stream for errors. */
void ws_write_npy(FILE *stream, const float *values, size_t row_count, size_t width);

#endif
