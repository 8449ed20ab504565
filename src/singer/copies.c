#include "singer/copies.h"

#include "kernels/dsp_kernels.h"

#include <math.h>

/* Decoders differ in whether they drop a codec's priming, which is under a tenth of a second. */
constexpr size_t MAX_LAG = WS_SAMPLE_RATE / 10;
constexpr size_t WINDOW_SIZE = WS_SAMPLE_RATE / 4;
/* Two singers over one backing track stay under this unless they are 20 dB below it. */
constexpr double LEAST_CORRELATION = 0.99;
/* A delay can move the loudest sample into the next piece. */
constexpr double PEAK_TOLERANCE = 0.3;

const ws_piece *ws_piece_like(const ws_excerpt *excerpt, int64_t first_sample, double peak) {
    for (size_t i = 0; i < excerpt->pieces.count; i++) {
        const ws_piece *piece = &excerpt->pieces.items[i];
        if (piece->first_sample == first_sample && fabs(log(piece->peak / peak)) < PEAK_TOLERANCE) {
            return piece;
        }
    }
    return nullptr;
}

static double correlation(const ws_dsp_kernels *dsp, const float *a, const float *b, size_t count) {
    const double energies = (double)dsp->dot(a, a, count) * dsp->dot(b, b, count);
    return energies > 0 ? dsp->dot(a, b, count) / sqrt(energies) : 0;
}

/* `b` is read from `reach` before its start to as far past its end. A loud window picks the lags at
 * which the whole is compared, and a parabola stands in for a lag between two samples. */
static bool is_delayed_copy(const float *a, const float *b, size_t count, ptrdiff_t reach) {
    const ws_dsp_kernels *dsp = ws_dsp_kernels_for(ws_isa_best());
    if (correlation(dsp, a, b, count) >= LEAST_CORRELATION) {
        return true;
    }
    const size_t size = WS_MIN(count, WINDOW_SIZE);
    size_t loudest = 0;
    for (size_t at = size; at + size <= count; at += size) {
        const bool is_louder =
            dsp->dot(a + at, a + at, size) > dsp->dot(a + loudest, a + loudest, size);
        loudest = is_louder ? at : loudest;
    }
    ptrdiff_t best = 0;
    double most = 0;
    for (ptrdiff_t lag = 1 - reach; lag < reach; lag++) {
        const double found = correlation(dsp, a + loudest, b + loudest + lag, size);
        best = found > most ? lag : best;
        most = fmax(most, found);
    }
    const double before = correlation(dsp, a, b + best - 1, count);
    const double at = correlation(dsp, a, b + best, count);
    const double after = correlation(dsp, a, b + best + 1, count);
    const bool is_peak = at > before && at > after;
    return at + (is_peak ? pow(after - before, 2) / 8 / (2 * at - before - after) : 0) >=
           LEAST_CORRELATION;
}

int ws_pieces_agree(const ws_piece *first, const ws_piece *second, bool *agree, ws_error *error) {
    WS_FREED ws_floats a = {};
    WS_FREED ws_floats b = {};
    WS_TRY(ws_pieces_decode(&(ws_pieces){(ws_piece *)first, 1, 1}, &a, error));
    WS_TRY(ws_pieces_decode(&(ws_pieces){(ws_piece *)second, 1, 1}, &b, error));
    const size_t count = WS_MIN(a.count, b.count);
    const size_t reach = WS_MIN(MAX_LAG, count / 4);
    *agree = reach &&
             is_delayed_copy(a.items + reach, b.items + reach, count - 2 * reach, (ptrdiff_t)reach);
    return 0;
}
