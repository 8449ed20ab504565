#include "output/report_picture.h"

#include "dsp/scale.h"

#include <math.h>

constexpr int LOWEST_MIDI = 36;
constexpr int ROWS_PER_SEMITONE = 3;
constexpr int ROW_COUNT = 72 * ROWS_PER_SEMITONE;
/* A full-scale sine peaks at 48 dB, so a byte reaches from there down past 16-bit noise. */
constexpr float FLOOR_DB = -76;
constexpr float STEP_DB = 0.5F;

static float magnitude(const ws_complex *bin) {
    return sqrtf(bin->re * bin->re + bin->im * bin->im);
}

static unsigned char to_byte(float value) {
    return (unsigned char)lrintf(fminf(fmaxf(value, 0), 255));
}

int ws_report_picture_add(ws_report_picture *picture, const ws_voice_frame *frame,
                          ws_error *error) {
    WS_TRY(ws_array_reserve(&picture->levels, ROW_COUNT, error));
    WS_TRY(ws_array_reserve(&picture->shares, ROW_COUNT, error));
    const float ratio = exp2f(1.0F / (12 * ROWS_PER_SEMITONE));
    float place = (float)ws_midi_to_hz(LOWEST_MIDI) * WS_VOICE_WINDOW / WS_SAMPLE_RATE;
    for (int row = 0; row < ROW_COUNT; row++, place *= ratio) {
        /* A low row lies between two bins, and a high one takes the strongest of several. */
        const size_t bin = (size_t)place;
        const float above = place - (float)bin;
        float level = (1 - above) * magnitude(&frame->spectrum[bin]) +
                      above * magnitude(&frame->spectrum[bin + 1]);
        float share = (1 - above) * frame->mask[bin] + above * frame->mask[bin + 1];
        for (size_t next = bin + 1; (float)next < place * ratio; next++) {
            if (magnitude(&frame->spectrum[next]) > level) {
                level = magnitude(&frame->spectrum[next]);
                share = frame->mask[next];
            }
        }
        picture->levels.items[picture->levels.count++] =
            to_byte((20 * log10f(level) - FLOOR_DB) / STEP_DB);
        picture->shares.items[picture->shares.count++] = to_byte(255 * share);
    }
    return 0;
}

void ws_report_picture_describe(ws_object scale) {
    ws_put_integer(scale, "row_count", ROW_COUNT);
    ws_put_integer(scale, "lowest_midi", LOWEST_MIDI);
    ws_put_integer(scale, "rows_per_semitone", ROWS_PER_SEMITONE);
    ws_put_number(scale, "step_db", STEP_DB, 2);
    ws_put_number(scale, "hop_s", WS_VOICE_HOP_S, 3);
}

void ws_report_picture_free(ws_report_picture *picture) {
    ws_array_free(&picture->levels);
    ws_array_free(&picture->shares);
}
