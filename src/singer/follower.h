/* Who sings now, for live sound: a segment at least every three seconds of singing, and one at each
 * pause. Each is named from its own voice and what the same voice sang just before. */
#ifndef WS_SINGER_FOLLOWER_H
#define WS_SINGER_FOLLOWER_H

#include "singer/naming.h"

typedef struct {
    int (*take)(void *context, double start_s, double end_s, const ws_guess *guess,
                ws_error *error);
    void *context;
} ws_turn_sink;

typedef struct ws_follower ws_follower;

/* The roster must outlast the follower. */
[[nodiscard]] int ws_follower_new(const ws_roster *roster, ws_turn_sink sink,
                                  ws_follower **follower, ws_error *error);
void ws_follower_free(ws_follower *follower);
/* Takes every frame, the voiced ones with their masks. */
ws_frame_sink ws_follower_sink(ws_follower *follower);
[[nodiscard]] int ws_follower_finish(ws_follower *follower, ws_error *error);

#endif
