/* The lowest strong peak of the spectrum is taken for the fundamental, and accepted if nearly all
 * the power of the peaks lies at its multiples. A chord, a band and noise all fail that test. */
#include "notes/solo.h"

#include "notes/note.h"
#include "voice/pitch.h"

#include <math.h>

enum {
    FIRST_BIN = 4 /* 62 Hz, above mains hum */,
    GATE_FRAMES = 3
};
static const float STRONG_PEAK =
    0.06F; /* of the strongest one's magnitude; side lobes reach 0.03 */
static const float HARMONIC_SHARE = 0.95F;
static const float TOLERANCE = 0.04F;         /* of the fundamental, and for each harmonic... */
static const float VIBRATO_TOLERANCE = 0.01F; /* ...this much more */
static const float EDGE_POWER = 0.3F;   /* of the loudest neighbour: a window half in a note */
static const float QUIET_POWER = 1e-3F; /* of the loudest frame */
static const double SOLO_SHARE = 0.7;   /* of the frames that are not quiet */

float ws_peak_hz(size_t bin, const float *at) {
    const float shift = 2 * (at[1] - at[-1]) / (at[-1] + 2 * at[0] + at[1]); /* for a Hann window */
    return ((float)bin + shift) * WS_SAMPLE_RATE / WS_VOICE_WINDOW;
}

static float fundamental_hz(const float *magnitudes, float strongest) {
    float pitch_hz = 0;
    float total = 0;
    float harmonic = 0;
    for (size_t bin = FIRST_BIN; bin + 1 < WS_VOICE_BINS; bin++) {
        const float *at = magnitudes + bin;
        if (at[0] > STRONG_PEAK * strongest && at[0] > at[-1] && at[0] >= at[1]) {
            const float hz = ws_peak_hz(bin, at);
            pitch_hz = pitch_hz > 0 ? pitch_hz : hz;
            const float number = hz / pitch_hz;
            const float tolerance = fminf(TOLERANCE + VIBRATO_TOLERANCE * number, 0.2F);
            harmonic += fabsf(number - rintf(number)) < tolerance ? at[0] * at[0] : 0;
            total += at[0] * at[0];
        }
    }
    return harmonic > HARMONIC_SHARE * total ? pitch_hz : 0;
}

int ws_solo_add(ws_solo *solo, const ws_complex *spectrum, ws_error *error) {
    float magnitudes[WS_VOICE_BINS];
    float power = 0;
    float strongest = 0;
    for (size_t bin = FIRST_BIN - 1; bin < WS_VOICE_BINS; bin++) {
        magnitudes[bin] =
            sqrtf(spectrum[bin].re * spectrum[bin].re + spectrum[bin].im * spectrum[bin].im);
        power += magnitudes[bin] * magnitudes[bin];
        strongest = WS_MAX(strongest, magnitudes[bin]);
    }
    const float hz = fundamental_hz(magnitudes, strongest);
    WS_TRY(ws_array_push(&solo->power, power, error));
    return ws_array_push(&solo->midi, hz > 0 ? ws_hz_to_midi(ws_pitch_refined(hz, spectrum)) : 0,
                         error);
}

static float loudest(const ws_floats *power, size_t first, size_t end) {
    float most = 0;
    for (size_t i = first; i < end && i < power->count; i++) {
        most = WS_MAX(most, power->items[i]);
    }
    return most;
}

size_t ws_solo_settle(ws_solo *solo) {
    const float quiet = QUIET_POWER * loudest(&solo->power, 0, SIZE_MAX);
    size_t loud_count = 0;
    size_t pitched_count = 0;
    for (size_t i = 0; i < solo->midi.count; i++) {
        const float nearby = loudest(&solo->power, i - WS_MIN(i, GATE_FRAMES), i + GATE_FRAMES + 1);
        if (solo->power.items[i] > fmaxf(quiet, EDGE_POWER * nearby)) {
            loud_count++;
            pitched_count += solo->midi.items[i] > 0;
        } else {
            solo->midi.items[i] = 0;
        }
    }
    return (double)pitched_count > SOLO_SHARE * (double)loud_count ? pitched_count : 0;
}
