/* LDF and QDF of Mesaros, Virtanen and Klapuri (2007), section 2.1: each frame goes to the singer
 * whose discriminant function is greatest, and a singer's score is their share of the frames. */
#ifndef WS_CLASSIFIERS_DISCRIMINANTS_H
#define WS_CLASSIFIERS_DISCRIMINANTS_H

#include "classifiers/method.h"

extern const ws_method ws_method_ldf, ws_method_qdf;

#endif
