#include "catalog/tune_file.h"

#include "audio/folder.h"
#include "audio/source.h"
#include "notes/score.h"

#include <string.h>

char *ws_tune_name(const char *song, const char *path) {
    const char *file = ws_path_name(path);
    return song ? strdup(song) : strndup(file, strlen(file) - strlen(ws_path_extension(path)));
}

[[nodiscard]] static int read_score_part(const ws_input *input, const char *track, ws_notes *notes,
                                         ws_error *error) {
    WS_TRY(ws_score_read(input, track, notes, error));
    while (input->part.end_s > 0 && notes->count &&
           notes->items[notes->count - 1].onset_s >= input->part.end_s) {
        notes->count--;
    }
    size_t early = 0;
    while (early < notes->count && notes->items[early].onset_s < input->part.start_s) {
        early++;
    }
    ws_array_drop(notes, early);
    return notes->count ? 0
                        : ws_fail(error, WHOSINGS_ERROR_INPUT, "%s has no notes in the chosen part",
                                  input->name);
}

int ws_tune_file_read(const ws_transcriber *transcriber, const ws_input *input, const char *name,
                      const char *track, ws_tune_file *tune, ws_error *error) {
    tune->name = ws_tune_name(name ? name : input->song, input->name);
    if (!tune->name) {
        return ws_fail_memory(error);
    }
    ws_input held;
    ws_source *source;
    int status = ws_input_hold(input, &source, &held, error);
    const ws_input_head head = ws_input_peek(&held);
    const bool is_midi = ws_has_extension(held.name, WS_MIDI_EXTENSIONS) ||
                         ws_midi_has_signature(head.bytes, head.size);
    tune->kind = is_midi ? "midi" : "recording";
    if (!status) {
        status = is_midi ? read_score_part(&held, track, &tune->content.notes, error)
                         : ws_transcribe(transcriber, &held, &tune->content, error);
    }
    ws_source_close(source);
    return status;
}

void ws_tune_file_free(ws_tune_file *tune) {
    free(tune->name);
    ws_transcription_free(&tune->content);
    *tune = (ws_tune_file){};
}
