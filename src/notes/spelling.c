#include "notes/spelling.h"

#include <math.h>
#include <stdio.h>

/* The twelve names of a key start this many fifths below its major tonic. That gives the leading
 * note of its minor, and the flat third and seventh. */
constexpr int FLATTEST = 3;

static int modulo(int number, int divisor) {
    return (number % divisor + divisor) % divisor;
}

static ws_note_name name_of(int midi, int fifths) {
    static const char *const signs[] = {"bb", "b", "", "#", "##"};
    const int sharps = (fifths + 1 - modulo(fifths + 1, 7)) / 7;
    ws_note_name name;
    snprintf(name.text, sizeof name.text, "%c%s%d", "FCGDAEB"[modulo(fifths + 1, 7)],
             signs[sharps + 2], (midi - sharps + 12) / 12 - 2);
    return name;
}

ws_note_name ws_name_in_key(int midi, int key) {
    const int flattest = key - FLATTEST;
    return name_of(midi, flattest + modulo(7 * midi - flattest, 12));
}

ws_note_name ws_written_name(const ws_note *note) {
    const int midi = (int)lroundf(note->midi);
    const bool is_usable = note->is_spelled && modulo(7 * note->spelling - midi, 12) == 0 &&
                           note->spelling >= -15 && note->spelling <= 19;
    return is_usable ? name_of(midi, note->spelling) : ws_name_in_key(midi, note->key);
}

int ws_transposed_key(int key, int semitones) {
    return semitones % 12 ? modulo(key + 7 * semitones + 5, 12) - 5 : key;
}

void ws_guess_key(ws_notes *notes) {
    size_t counts[12] = {}; /* by fifths from C */
    for (size_t i = 0; i < notes->count; i++) {
        if (notes->items[i].key || notes->items[i].is_spelled) {
            return;
        }
        counts[modulo(7 * (int)lroundf(notes->items[i].midi), 12)]++;
    }
    int best = 0;
    size_t most = 0;
    for (int i = 0; i < 12; i++) {
        const int key = i % 2 ? (i + 1) / 2 : -i / 2;
        size_t held = 0;
        for (int fifths = key - 1; fifths <= key + 5; fifths++) {
            held += counts[modulo(fifths, 12)];
        }
        best = held > most ? key : best;
        most = WS_MAX(most, held);
    }
    for (size_t i = 0; i < notes->count; i++) {
        notes->items[i].key = (int8_t)best;
    }
}
