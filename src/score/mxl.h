/* Compressed MusicXML: a zip archive, whose META-INF/container.xml names the score. */
#ifndef WS_SCORE_MXL_H
#define WS_SCORE_MXL_H

#include "base/array.h"

/* Fills the empty `xml`, in memory. The caller frees it, also after a failure. */
[[nodiscard]] int ws_mxl_unpack(const void *bytes, size_t size, const char *name, ws_bytes *xml,
                                ws_error *error);

#endif
