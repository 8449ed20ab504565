/* The features of Mesaros, Virtanen and Klapuri (2007): a row of MFCCs, from the first on, for each
 * voiced frame of the separated voice. The zeroth only chooses the frames. */
#ifndef WS_CLASSIFIERS_MFCC_FRONT_END_H
#define WS_CLASSIFIERS_MFCC_FRONT_END_H

#include "classifiers/method.h"

constexpr int WS_PAPER_MFCC_COUNT = 12;

extern const ws_front_end ws_mfcc_front_end;

#endif
