#include "output/npy.h"

void ws_write_npy(FILE *stream, const float *values, size_t row_count, size_t width) {
    /* The magic, the version, and the header's length, which pads the whole to 128 bytes. */
    static const char start[] = "\x93NUMPY\x01\x00\x76\x00";
    char header[0x76];
    (void)snprintf(header, sizeof header,
                   "{'descr': '%cf4', 'fortran_order': False, 'shape': (%zu, %zu), }",
                   __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>', row_count, width);
    (void)fwrite(start, 1, sizeof start - 1, stream);
    (void)fprintf(stream, "%-*s\n", (int)sizeof header - 1, header);
    if (row_count) {
        (void)fwrite(values, width * sizeof *values, row_count, stream);
    }
}
