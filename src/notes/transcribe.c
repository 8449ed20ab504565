#include "notes/transcribe.h"

#include "audio/folder.h"
#include "audio/source.h"
#include "notes/note_stream.h"
#include "notes/segment.h"
#include "tables/annotations.h"
#include "voice/network_separation.h"

#include <math.h>
#include <string.h>

/* A pitch file may list only its voiced frames: rows further apart have silence between them. */
constexpr double MAX_ROW_GAP_S = 0.11;

[[nodiscard]] static int take_frame(void *stream, const ws_voice_frame *frame, ws_error *error) {
    return ws_note_stream_take(stream, frame, error);
}

[[nodiscard]] static int transcribe_audio(const ws_transcriber *transcriber, ws_reader *reader,
                                          ws_note_stream *stream, ws_transcription *result,
                                          ws_error *error) {
    const ws_frame_sink sink = {take_frame, stream};
    WS_TRY(ws_run_voice_network(transcriber->voice, reader, WS_ALL_MASKS, sink, error));
    WS_TRY(ws_note_stream_finish(stream, ws_reader_about(reader)->start_s, result, error));
    const char *warning = ws_reader_warning(reader);
    return warning && !(result->warning = strdup(warning)) ? ws_fail_memory(error) : 0;
}

[[nodiscard]] static int transcribe_pitch(const ws_pitch_rows *rows, ws_part part,
                                          ws_transcription *result, ws_error *error) {
    result->pitch.start_s = part.start_s;
    const double last_s = rows->count ? rows->items[rows->count - 1].time_s : 0;
    const double end_s = part.end_s > 0 ? fmin(part.end_s, last_s) : last_s;
    const size_t count = (size_t)fmax(0, (end_s - part.start_s) / WS_PITCH_HOP_S + 1);
    result->pitch.midi = calloc(count + 1, sizeof(float));
    if (!result->pitch.midi) {
        return ws_fail_memory(error);
    }
    result->pitch.frame_count = count;
    size_t row = 0;
    for (size_t i = 0; i < count && rows->count > 1; i++) {
        const double time_s = ws_frame_time_s(&result->pitch, i);
        while (row + 2 < rows->count && rows->items[row + 1].time_s < time_s) {
            row++;
        }
        const ws_pitch_row *before = &rows->items[row];
        const bool is_later = time_s - before->time_s > before[1].time_s - time_s;
        if (fabs(before[is_later].time_s - time_s) < MAX_ROW_GAP_S / 2) {
            result->pitch.midi[i] = ws_hz_to_midi(before[is_later].hz);
        }
    }
    return ws_segment_pitch(&result->pitch, &result->notes, error);
}

bool ws_is_pitch_file(const ws_input *input) {
    const ws_input_head head = ws_input_peek(input);
    return ws_has_extension(input->name, WS_PITCH_EXTENSIONS " .txt") ||
           memmem(head.bytes, head.size, "time_s", 6);
}

int ws_transcribe(const ws_transcriber *transcriber, const ws_input *input,
                  ws_transcription *result, ws_error *error) {
    *result = (ws_transcription){};
    int status = 0;
    if (ws_is_pitch_file(input)) {
        ws_pitch_rows rows = {};
        status = ws_pitch_file_read(input, &rows, error);
        status = status ? status : transcribe_pitch(&rows, input->part, result, error);
        ws_array_free(&rows);
    } else {
        ws_reader *reader = nullptr;
        WS_TRY(ws_reader_open(input, WS_READ_MONO_16K, &reader, error));
        ws_note_stream *stream = nullptr;
        status = ws_note_stream_new(transcriber, &stream, error);
        status = status ? status : transcribe_audio(transcriber, reader, stream, result, error);
        ws_note_stream_free(stream);
        ws_reader_close(reader);
    }
    return status;
}

void ws_transcription_free(ws_transcription *transcription) {
    free(transcription->pitch.midi);
    free(transcription->chroma.items);
    free(transcription->notes.items);
    free(transcription->warning);
    *transcription = (ws_transcription){};
}
