/* Prints every note of each part of a MusicXML file, as its number, onset, offset and pitch, for
 * bench/score_trials.py to compare with music21. */
#include "audio/source.h"
#include "base/scope.h"
#include "score/musicxml.h"
#include "score/xml.h"

#include <stdio.h>

int main(int argc, char **argv) {
    WS_FREED ws_bytes bytes = {};
    WS_SCOPED(ws_arrangement_free) ws_arrangement score = {};
    ws_error error = {.message = "usage: bench_score_notes FILE"};
    if (argc != 2 ||
        ws_input_read_bytes(&(ws_input){.name = argv[1]}, WS_MAX_XML_MIB, &bytes, &error) ||
        ws_musicxml_parse(bytes.items, bytes.count, argv[1], &score, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    for (size_t i = 0; i < score.parts.count; i++) {
        const ws_notes *notes = &score.parts.items[i].notes;
        for (const ws_note *note = notes->items; note < notes->items + notes->count; note++) {
            printf("%zu %.4f %.4f %g %d\n", i, note->onset_s, note->offset_s, note->midi,
                   note->bar);
        }
    }
    return EXIT_SUCCESS;
}
