/* Finds and reads weight files. */
#ifndef WS_NN_LOAD_H
#define WS_NN_LOAD_H

#include "nn/network.h"

/* Of the files in models/, without ".weights". It ends with null. */
extern const char *const WS_NETWORK_NAMES[];

/* Loads <folder>/<name>.weights. It takes the installed file where `folder` is null, or holds other
 * weight files but not this one. */
[[nodiscard]] int ws_network_load(const char *folder, const char *name, ws_network **network,
                                  ws_error *error);

#endif
