/* Prints how often, with the tracks' names removed, the part that is chosen as the melody is the
 * one that was named MELODY, among the MIDI files on the command line. */
#include "notes/score.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    int right_count = 0;
    for (int i = 1; i < argc; i++) {
        ws_midi midi;
        ws_error error;
        if (ws_midi_read(&(ws_input){.name = argv[i]}, &midi, &error)) {
            fprintf(stderr, "%s\n", error.message);
            return EXIT_FAILURE;
        }
        size_t melody = SIZE_MAX;
        for (size_t part = 0; part < midi.part_count; part++) {
            melody = strcmp(midi.parts[part].name, "MELODY") == 0 ? part : melody;
            midi.parts[part].name[0] = '\0';
        }
        right_count += ws_melody_part(&midi) == melody;
        ws_midi_free(&midi);
    }
    printf("%d of %d\n", right_count, argc - 1);
    return EXIT_SUCCESS;
}
