/* Who sings now, for live sound: a segment at least every three seconds of singing, and one at each
 * pause. Each is named from its own voice and what the same voice sang just before. */
#ifndef WS_SINGER_LIVE_IDENTIFIER_H
#define WS_SINGER_LIVE_IDENTIFIER_H

#include "singer/naming.h"

typedef struct {
    /* `voice` numbers the people heard so far, from 1. */
    int (*take)(void *context, double start_s, double end_s, const ws_guess *guess, int voice,
                ws_error *error);
    void *context;
} ws_turn_sink;

typedef struct ws_live_identifier ws_live_identifier;

/* The gallery must outlast the identifier. */
[[nodiscard]] int ws_live_identifier_new(const ws_gallery *gallery, ws_turn_sink sink,
                                         ws_live_identifier **identifier, ws_error *error);
void ws_live_identifier_free(ws_live_identifier *identifier);
WS_DEFINE_OWNED(ws_live_identifier, ws_live_identifier_free)
/* Takes every frame, the voiced ones with their masks. */
ws_frame_sink ws_live_identifier_sink(ws_live_identifier *identifier);
[[nodiscard]] int ws_live_identifier_finish(ws_live_identifier *identifier, ws_error *error);

#endif
