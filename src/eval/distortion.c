#include "eval/distortion.h"

#include <math.h>

double ws_si_sdr_db(const float *reference, const float *estimate, size_t count) {
    const double limit_db = 100;
    double product = 0;
    double reference_energy = 0;
    double estimate_energy = 0;
    for (size_t i = 0; i < count; i++) {
        product += (double)reference[i] * estimate[i];
        reference_energy += (double)reference[i] * reference[i];
        estimate_energy += (double)estimate[i] * estimate[i];
    }
    if (product == 0) {
        return -limit_db;
    }
    const double target = product * product / reference_energy;
    const double db = 10 * log10(target / fmax(estimate_energy - target, 0));
    return fmin(fmax(db, -limit_db), limit_db);
}
