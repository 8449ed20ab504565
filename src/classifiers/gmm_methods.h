/* The classifiers of Mesaros, Virtanen and Klapuri (2007), sections 2.2 and 2.3, that keep a
 * mixture of 10 Gaussians for each singer (A) or each song (S). A singer scores as their nearest
 * mixture: by the mean log-likelihood of a frame, or (KL) by minus the divergence. Under 3NN the
 * score is the singer's number of the three nearest songs, plus a fraction that gives a tie to the
 * nearest. */
#ifndef WS_CLASSIFIERS_GMM_METHODS_H
#define WS_CLASSIFIERS_GMM_METHODS_H

#include "classifiers/gmm.h"

extern const ws_method ws_method_gmm_a, ws_method_gmm_kl_a, ws_method_gmm_s, ws_method_gmm_kl_s_1nn,
    ws_method_gmm_kl_s_3nn;

/* A mixture with the frames that it was fitted to. */
typedef struct {
    ws_gmm gmm;
    const ws_frames *frames;
    double own_fit; /* the mean log-likelihood of those frames */
} ws_fitted_mixture;

/* As ws_gmm_fit. The frames must outlive the mixture. */
[[nodiscard]] int ws_fit_mixture(const ws_frames *frames, size_t component_count, const char *owner,
                                 ws_fitted_mixture *mixture, ws_error *error);

/* The symmetric empirical Kullback-Leibler divergence: the sum of equation 7 in both directions.
 * Equation 8 as printed divides both by MN, which is not that sum and favours long recordings. */
double ws_empirical_divergence(const ws_fitted_mixture *p, const ws_fitted_mixture *q);

#endif
