/* The tags that FFmpeg reads only in part. Of a tag with several values it keeps one, except in
 * Vorbis comments, and it passes over an MP3 file's last tags if the file also has ID3v2. */
#ifndef WS_AUDIO_TAG_LISTS_H
#define WS_AUDIO_TAG_LISTS_H

#include "audio/source.h"

#include <libavutil/dict.h>

/* `lists` takes the artists of an ID3v2 tag, also in WAV or AIFF, and of MP4, ASF and APEv2, joined
 * by semicolons. `trailing` takes what APEv2 and ID3v1 say, for where no other tag does. What is
 * damaged is passed over. The source can seek. */
[[nodiscard]] int ws_read_tag_lists(ws_source *source, AVDictionary **lists,
                                    AVDictionary **trailing, ws_error *error);

#endif
