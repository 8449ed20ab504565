/* GMM-A of Mesaros, Virtanen and Klapuri (2007): one mixture of 10 Gaussians over all of a singer's
 * frames, and the singer with the greatest likelihood. The score is the mean log-likelihood of a
 * frame. It chooses among the enrolled singers, and has no model of a stranger. */
#ifndef WS_SINGER_GMM_ARTIST_H
#define WS_SINGER_GMM_ARTIST_H

#include "singer/method.h"

extern const ws_method ws_method_gmm_a;

#endif
