/* From a weight file's matrices to the lists that the product takes. */
#ifndef WS_NN_PACK_H
#define WS_NN_PACK_H

#include "nn/network.h"

/* Fills the blocks, offsets and stretches of a convolution, and corrects its biases, once its
 * sources' gaps are final. `matrices` is [source][tap][channel][width][depth]. */
[[nodiscard]] int ws_pack_weights(const ws_network *network, const int8_t *matrices,
                                  ws_layer *layer, ws_error *error);

#endif
