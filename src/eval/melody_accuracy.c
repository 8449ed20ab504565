#include "eval/melody_accuracy.h"

#include <math.h>

constexpr double TOLERANCE_OCTAVES = 50.0 / 1200;

typedef struct {
    double frames, voiced, pitches, chromas, recalled, false_alarms;
} tally;

/* The frame at or before `position` gives the voicing. The pitch is interpolated in cents. */
static double estimate_at(const float *hz, size_t count, double position) {
    const double rounding = 1e-7;
    const size_t before = (size_t)fmax(0, position + rounding);
    if (before >= count) {
        return count && position < (double)count ? hz[count - 1] : 0;
    }
    if (hz[before] <= 0 || before + 1 == count || hz[before + 1] <= 0) {
        return hz[before];
    }
    return hz[before] * pow(hz[before + 1] / hz[before], fmax(0, position - (double)before));
}

static void add(tally *sums, double reference_hz, double estimate_hz) {
    sums->frames++;
    sums->voiced += reference_hz > 0;
    sums->false_alarms += reference_hz <= 0 && estimate_hz > 0;
    if (reference_hz > 0 && estimate_hz > 0) {
        const double octaves = log2(estimate_hz / reference_hz);
        sums->recalled++;
        sums->pitches += fabs(octaves) < TOLERANCE_OCTAVES;
        sums->chromas += fabs(octaves - round(octaves)) < TOLERANCE_OCTAVES;
    }
}

ws_melody_accuracy ws_melody_compare(const ws_pitch_row *reference, size_t reference_count,
                                     const float *hz, size_t count, double first_s, double step_s) {
    tally sums = {};
    if (reference[0].time_s > first_s) {
        add(&sums, reference[0].hz, estimate_at(hz, count, 0));
    }
    for (size_t i = 0; i < reference_count; i++) {
        add(&sums, reference[i].hz,
            estimate_at(hz, count, (reference[i].time_s - first_s) / step_s));
    }
    const double unvoiced = sums.frames - sums.voiced;
    return (ws_melody_accuracy){
        .raw_pitch = sums.pitches / fmax(1, sums.voiced),
        .raw_chroma = sums.chromas / fmax(1, sums.voiced),
        .voicing_recall = sums.voiced > 0 ? sums.recalled / sums.voiced : 1,
        .voicing_false_alarm = sums.false_alarms / fmax(1, unvoiced),
        .overall = (sums.pitches + unvoiced - sums.false_alarms) / sums.frames,
    };
}
