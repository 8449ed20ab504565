/* The fields of the result of `score`. */
#ifndef WS_OUTPUT_SCORE_FIELDS_H
#define WS_OUTPUT_SCORE_FIELDS_H

#include "output/record.h"
#include "score/sheet.h"

/* `kind`, the list `lines`, and the first line's `notes`. */
void ws_put_sheet(ws_object result, const ws_sheet *sheet);

#endif
