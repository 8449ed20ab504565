/* Reads a weight file's bytes, trusting nothing in them. */
#ifndef WS_NN_PARSE_H
#define WS_NN_PARSE_H

#include "nn/network.h"

[[nodiscard]] int ws_network_parse(const void *bytes, size_t size, const char *label,
                                   ws_network **network, ws_error *error);

#endif
