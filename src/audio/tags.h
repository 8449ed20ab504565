/* A file's tags, as UTF-8, with every value of each. */
#ifndef WS_AUDIO_TAGS_H
#define WS_AUDIO_TAGS_H

#include "audio/demuxer.h"

/* What stands between the values of one tag. */
constexpr char WS_TAG_SEPARATOR = ';';

/* Starts zeroed. */
typedef struct {
    AVDictionary *values;
} ws_tags;

/* Free them also after a failure. */
[[nodiscard]] int ws_tags_read(const ws_demuxer *demuxer, ws_tags *tags, ws_error *error);
[[nodiscard]] int ws_tags_read_file(const ws_input *input, ws_tags *tags, ws_error *error);
void ws_tags_free(ws_tags *tags);

/* Null if it is missing or blank. Only a key's letters and digits count, so "albumartist" is
 * "album_artist". Where an "artists" tag lists several, they are the "artist". */
const char *ws_tag(const ws_tags *tags, const char *key);
/* Whether the file is flagged as part of a compilation, and `name` is that compilation's artist. */
bool ws_tags_name_compilation(const ws_tags *tags, const char *name);

#endif
