#include "notes/note.h"

#include <math.h>
#include <stdlib.h>

whosings_note ws_public_note(const ws_note *note, const char *name, const char *lyric) {
    return (whosings_note){note->onset_s,
                           note->offset_s,
                           note->midi,
                           name,
                           note->bar,
                           note->beat > 0 ? note->beat : NAN,
                           *note->lyric ? lyric : nullptr,
                           note->joins_next};
}

size_t ws_frame_at(const ws_pitch_frames *pitch, double time_s) {
    const double frame = ceil((time_s - pitch->start_s) / WS_PITCH_HOP_S - 1e-6);
    return (size_t)fmin(fmax(frame, 0), (double)pitch->frame_count);
}

double ws_frame_time_s(const ws_pitch_frames *pitch, size_t frame) {
    return pitch->start_s + (double)frame * WS_PITCH_HOP_S;
}

static int compare_floats(const void *left, const void *right) {
    const float a = *(const float *)left;
    const float b = *(const float *)right;
    return (a > b) - (a < b);
}

float ws_median(float *values, size_t count) {
    if (count == 0) {
        return 0;
    }
    qsort(values, count, sizeof *values, compare_floats);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

const char *const WS_NOTE_NAMES[12] = {"C",  "C#", "D",  "Eb", "E",  "F",
                                       "F#", "G",  "Ab", "A",  "Bb", "B"};
