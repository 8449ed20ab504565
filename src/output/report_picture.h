/* The spectrogram in a report, on a scale of pitch. Each frame is a column, lowest row first. */
#ifndef WS_OUTPUT_REPORT_PICTURE_H
#define WS_OUTPUT_REPORT_PICTURE_H

#include "output/record.h"
#include "voice/frame.h"

/* Starts zeroed. */
typedef struct {
    ws_bytes levels; /* of the mix, in steps of `step_db` */
    ws_bytes shares; /* the voice's part of each magnitude, from 0 to 255 */
} ws_report_picture;

/* Takes a frame that has its spectrum and its mask. */
[[nodiscard]] int ws_report_picture_add(ws_report_picture *picture, const ws_voice_frame *frame,
                                        ws_error *error);
/* Puts what a page needs to read the bytes. */
void ws_report_picture_describe(ws_object scale);
void ws_report_picture_free(ws_report_picture *picture);

#endif
