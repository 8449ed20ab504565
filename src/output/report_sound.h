/* The sound in a report: the mix, the voice and the band, each as an MP3 file in memory. */
#ifndef WS_OUTPUT_REPORT_SOUND_H
#define WS_OUTPUT_REPORT_SOUND_H

#include "audio/reader.h"
#include "audio/writer.h"
#include "voice/masker.h"

enum {
    WS_STEM_MIX,
    WS_STEM_VOICE,
    WS_STEM_BAND,
    WS_STEM_COUNT
};

typedef struct {
    char *mp3; /* whole once the sound is finished */
    size_t size;
    FILE *stream;
    ws_writer *writer;
} ws_report_stem;

/* Starts zeroed, and stays where it is. */
typedef struct {
    ws_report_stem stems[WS_STEM_COUNT];
    size_t channel_count;
    ws_floats blend;
} ws_report_sound;

/* Free it also after a failure. */
[[nodiscard]] int ws_report_sound_open(ws_report_sound *sound, const ws_reader_info *source,
                                       ws_error *error);
ws_stem_sink ws_report_sound_sink(ws_report_sound *sound);
[[nodiscard]] int ws_report_sound_finish(ws_report_sound *sound, ws_error *error);
void ws_report_sound_free(ws_report_sound *sound);

#endif
