/* The embedding in the form of the papers' methods, so that one evaluation measures them all. A
 * singer is the mean of their recordings' embeddings. The other commands use src/singer itself. */
#ifndef WS_CLASSIFIERS_EMBEDDING_METHOD_H
#define WS_CLASSIFIERS_EMBEDDING_METHOD_H

#include "classifiers/method.h"

extern const ws_method ws_method_embedding;

#endif
