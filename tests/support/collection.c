#include "support/collection.h"

#include "demo/synthesiser.h"

#include <stdio.h>

void test_write_collection(void) {
    for (int i = 0; i < 6; i++) {
        const synth_voice *voice = &SYNTH_VOICES[1 + i / 3];
        char path[64];
        (void)snprintf(path, sizeof path, "m/%s/%c%d.wav", voice->name, *voice->name, i % 3 + 1);
        ASSERT_OK(synth_write_song(path, voice, (uint64_t)i + 1, 12, 16000, &test_error));
    }
    ASSERT_OK(synth_write_song("bass.wav", &SYNTH_VOICES[1], 9, 20, 16000, &test_error));
    ASSERT_RUNS("ff -f lavfi -i sine=440:d=3 m/tone.wav");
}
