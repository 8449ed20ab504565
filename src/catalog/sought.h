/* The voices that a search looks for. */
#ifndef WS_CATALOG_SOUGHT_H
#define WS_CATALOG_SOUGHT_H

#include "catalog/singers.h"
#include "singer/act.h"
#include "store/marks.h"

typedef WS_ARRAY(int64_t) ws_track_ids;

/* Inside a read. An enrolled singer's voice, or else those of the tracks with that artist tag, with
 * what the name's marks add and take away. `singers` may be null if the name is not enrolled.
 * `tagged` takes the tracks with that artist tag. */
[[nodiscard]] int ws_voices_of_name(const ws_catalog *catalog, const ws_singers *singers,
                                    const char *name, const ws_marks *marks, ws_profiles *voices,
                                    ws_track_ids *tagged, ws_error *error);
/* Whoever sings most in a recording. */
[[nodiscard]] int ws_voice_of_recording(const ws_catalog *catalog, const ws_input *input,
                                        ws_profiles *voices, ws_error *error);

#endif
