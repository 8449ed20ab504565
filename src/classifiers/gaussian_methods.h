/* G-KL-A and G-Mah of Mesaros, Virtanen and Klapuri (2007), section 4: a singer and a recording are
 * each one Gaussian with a full covariance, and the score is minus the distance between them. */
#ifndef WS_CLASSIFIERS_GAUSSIAN_METHODS_H
#define WS_CLASSIFIERS_GAUSSIAN_METHODS_H

#include "classifiers/method.h"

extern const ws_method ws_method_g_kl_a, ws_method_g_mah;

#endif
