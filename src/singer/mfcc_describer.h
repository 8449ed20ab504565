/* The features of Mesaros, Virtanen and Klapuri (2007): a row of MFCCs, from the first on, for each
 * voiced frame of the separated voice. The zeroth only chooses the frames. */
#ifndef WS_SINGER_MFCC_DESCRIBER_H
#define WS_SINGER_MFCC_DESCRIBER_H

#include "singer/method.h"

constexpr int WS_PAPER_MFCC_COUNT = 12;

extern const ws_describer ws_mfcc_describer;

#endif
