/* The key that a singer is in, note by note. */
#ifndef WS_NOTES_KEYS_H
#define WS_NOTES_KEYS_H

#include "base/array.h"

/* `misses` are the semitones from each written note to the sung one. Fills `keys` with the whole
 * semitones that are no error. `scratch` has room for as many. */
void ws_find_keys(const float *misses, size_t count, float *scratch, int *keys);

#endif
