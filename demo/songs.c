/* Writes the demo's songs into the current folder: singers/<name>/ to enrol, and new/ to identify.
 */
#include "demo/synthesiser.h"

#include <stdio.h>

constexpr int ENROLLED_SONG_COUNT = 3;
constexpr int SONG_S = 15;
constexpr int SAMPLE_RATE = 22050;
constexpr int SAR_DB = 10;

[[nodiscard]] static int write_song(const char *path, const synth_voice *voice, uint64_t seed,
                                    ws_error *error) {
    ws_floats samples = {};
    int status = synth_sing(voice, seed, SONG_S, SAMPLE_RATE, &samples, error);
    status = status ? status : synth_add_band(seed, SAR_DB, SAMPLE_RATE, &samples, error);
    status = status ? status : synth_write_wav(path, &samples, SAMPLE_RATE, error);
    free(samples.items);
    return status;
}

[[nodiscard]] static int write_songs(const synth_voice *voice, uint64_t first_seed,
                                     ws_error *error) {
    for (int song = 0; song <= ENROLLED_SONG_COUNT; song++) {
        char path[128];
        if (song < ENROLLED_SONG_COUNT) {
            snprintf(path, sizeof path, "singers/%s/song-%d.wav", voice->name, song + 1);
        } else {
            snprintf(path, sizeof path, "new/by-%s.wav", voice->name);
        }
        WS_TRY(write_song(path, voice, first_seed + (uint64_t)song, error));
    }
    return 0;
}

int main(void) {
    for (size_t i = 0; i < SYNTH_VOICE_COUNT; i++) {
        ws_error error;
        if (write_songs(&SYNTH_VOICES[i], 100 * i, &error)) {
            fprintf(stderr, "%s\n", error.message);
            return EXIT_FAILURE;
        }
    }
    return EXIT_SUCCESS;
}
