#include "eval/accuracy.h"

#include <math.h>

constexpr double Z_95 = 1.959964;

void ws_tally_add_group(ws_tally *tally, size_t right_count, size_t count) {
    tally->right_count += right_count;
    tally->count += count;
    tally->right_right += (double)right_count * (double)right_count;
    tally->right_total += (double)right_count * (double)count;
    tally->total_total += (double)count * (double)count;
}

ws_accuracy ws_tally_accuracy(const ws_tally *tally) {
    if (!tally->count) {
        return (ws_accuracy){NAN, NAN, NAN};
    }
    const double count = (double)tally->count;
    const double share = (double)tally->right_count / count;
    const double independent_spread = count * share * (1 - share);
    const double grouped_spread =
        tally->right_right - 2 * share * tally->right_total + share * share * tally->total_total;
    const double design_effect =
        independent_spread > 0 ? fmax(grouped_spread / independent_spread, 1) : 1;
    const double step = Z_95 * Z_95 * design_effect / count;
    const double centre = (share + step / 2) / (1 + step);
    const double reach = sqrt(step * share * (1 - share) + step * step / 4) / (1 + step);
    return (ws_accuracy){share, centre - reach, centre + reach};
}
