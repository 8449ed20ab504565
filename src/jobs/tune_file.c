#include "jobs/tune_file.h"

#include "audio/folder.h"
#include "audio/source.h"
#include "notes/score.h"

#include <string.h>

enum {
    MAX_PIPED_MIB = 512
};

int ws_hold_if_piped(ws_input *input, ws_bytes *bytes, ws_error *error) {
    if (input->kind == WS_INPUT_DESCRIPTOR) {
        WS_TRY(ws_input_read_bytes(input, MAX_PIPED_MIB, bytes, error));
        input->kind = WS_INPUT_BYTES;
        input->bytes = bytes->count ? bytes->items : (const void *)"";
        input->size = bytes->count;
    }
    return 0;
}

char *ws_tune_name(const char *song, const char *path) {
    const char *file = ws_path_name(path);
    return song ? strdup(song) : strndup(file, strlen(file) - strlen(ws_path_extension(path)));
}

static int read_score_part(const ws_input *input, const char *track, ws_notes *notes,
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

int ws_tune_file_read(const ws_job *job, const ws_transcriber *transcriber, const ws_input *input,
                      ws_tune_file *tune, ws_error *error) {
    tune->name = ws_tune_name(job->options.name ? job->options.name : input->song, input->name);
    if (!tune->name) {
        return ws_fail_memory(error);
    }
    ws_input held = *input;
    ws_bytes bytes = {0};
    int status = ws_hold_if_piped(&held, &bytes, error);
    const bool is_midi =
        ws_has_extension(held.name, WS_MIDI_EXTENSIONS) ||
        (held.kind == WS_INPUT_BYTES && ws_midi_has_signature(held.bytes, held.size));
    tune->kind = is_midi ? "midi" : "recording";
    if (!status) {
        status = is_midi ? read_score_part(&held, job->options.track, &tune->content.notes, error)
                         : ws_transcribe(transcriber, &held, &tune->content, error);
    }
    ws_array_free(&bytes);
    return status;
}

void ws_tune_file_free(ws_tune_file *tune) {
    free(tune->name);
    ws_transcription_free(&tune->content);
    *tune = (ws_tune_file){0};
}
