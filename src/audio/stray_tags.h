/* FFmpeg hands on the tags that follow a bare MP3 or FLAC stream as if they were sound. They would
 * count as damage, and the bytes of a picture can pass for a frame. */
#ifndef WS_AUDIO_STRAY_TAGS_H
#define WS_AUDIO_STRAY_TAGS_H

#include <libavcodec/packet.h>

/* Cuts ID3 and APE tags from the front of an MP3 packet, which may leave nothing. `owed` starts at
 * 0, and carries the rest of a long tag to the next packets. */
void ws_cut_leading_tags(AVPacket *packet, int64_t *owed);

/* Cuts an ID3v1 tag from the end of a stream's last packet. */
void ws_cut_final_tag(AVPacket *packet);

/* The size of the ID3 or APE tag that starts here, or 0. */
int64_t ws_tag_size(const uint8_t *bytes, int size);

#endif
