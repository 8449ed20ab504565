/* The packets of a file's audio stream. The format is told from the content alone, and FFmpeg is
 * given no way to open anything else, so a playlist or script cannot lead it elsewhere. */
#ifndef WS_AUDIO_DEMUXER_H
#define WS_AUDIO_DEMUXER_H

#include "audio/chunks.h"
#include "base/hash.h"

#include <libavformat/avformat.h>

typedef struct {
    const ws_input *input;
    ws_source *source;
    int64_t offset;
    ws_error source_error; /* kept here because FFmpeg takes a failed read for the end */
    AVIOContext *io;
    AVFormatContext *format;
    AVStream *stream;
    double stated_duration_s;   /* by the header; 0 if it does not say */
    bool duration_is_from_zero; /* on the file's clock, and not from the stream's start */
    ws_surplus surplus;
    int64_t stated_size;    /* likewise, in bytes */
    int64_t tag_bytes_owed; /* see audio/stray_tags.h */
    bool ended_early;
} ws_demuxer;

/* Fills a zeroed demuxer, which must then stay where it is. Close it also after a failure. */
[[nodiscard]] int ws_demuxer_open(ws_demuxer *demuxer, const ws_input *input, ws_error *error);
void ws_demuxer_close(ws_demuxer *demuxer);

[[nodiscard]] int ws_demuxer_next(ws_demuxer *demuxer, AVPacket *packet, bool *is_at_end,
                                  ws_error *error);

/* Once the sound has begun: stops reading the other streams, and gives the timestamp at which the
 * picture began, or infinity. */
double ws_demuxer_leave_other_streams(ws_demuxer *demuxer);

bool ws_demuxer_is_format(const ws_demuxer *demuxer, const char *name);

/* After the end: whether the file held less than it promised. The sound ran from the timestamp
 * `start_s` for `decoded_s`. */
bool ws_demuxer_was_cut_short(const ws_demuxer *demuxer, double start_s, double decoded_s);

/* Whether the header alone shows that. For a source that can seek. */
bool ws_demuxer_is_longer(const ws_demuxer *demuxer, double limit_s);

/* Reads the packets to their end. Tags and pictures do not count. */
[[nodiscard]] int ws_demuxer_hash_sound(ws_demuxer *demuxer, ws_hash *hash, ws_error *error);

#endif
