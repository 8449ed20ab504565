/* Prints how often, with the tracks' names removed, the part that is chosen as the melody is the
 * one that was named MELODY, among the MIDI files on the command line. */
#include "audio/source.h"
#include "base/scope.h"
#include "score/midi_read.h"
#include "score/tracks.h"

#include <stdio.h>
#include <string.h>

[[nodiscard]] static int try_file(const char *path, int *right_count, ws_error *error) {
    WS_FREED ws_bytes bytes = {};
    WS_SCOPED(ws_arrangement_free) ws_arrangement midi = {};
    WS_SCOPED(ws_score_lines_free) ws_score_lines lines = {};
    WS_TRY(ws_input_read_bytes(&(ws_input){.name = path}, 16, &bytes, error));
    WS_TRY(ws_midi_parse(bytes.items, bytes.count, path, &midi, error));
    size_t melody = 0;
    for (size_t i = 0; i < midi.parts.count; i++) {
        melody = strcmp(midi.parts.items[i].name, "MELODY") == 0 ? i + 1 : melody;
        midi.parts.items[i].name[0] = '\0';
    }
    WS_TRY(ws_arrangement_lines(&midi, path, nullptr, &lines, error));
    *right_count += lines.items->part_number == melody;
    return 0;
}

int main(int argc, char **argv) {
    int right_count = 0;
    for (int i = 1; i < argc; i++) {
        ws_error error;
        if (try_file(argv[i], &right_count, &error)) {
            fprintf(stderr, "%s\n", error.message);
            return EXIT_FAILURE;
        }
    }
    printf("%d of %d\n", right_count, argc - 1);
    return EXIT_SUCCESS;
}
