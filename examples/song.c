/* Gives a song's singer, notes and stems, from one pass over it.
 *
 *     cc song.c $(pkg-config --cflags --libs whosings) -o song
 *     ./song new-song.m4a voice.wav band.wav */
#include <stdio.h>
#include <whosings/analysis.h>

static int save(const whosings_stems *stems, const float *samples, const char *path,
                whosings_error *error) {
    const whosings_audio audio = {.samples = samples,
                                  .frame_count = stems->frame_count,
                                  .sample_rate = stems->sample_rate,
                                  .channel_count = stems->channel_count};
    return whosings_save_audio(&audio, path, false, error);
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fputs("Usage: song SONG VOICE.wav BAND.wav\n", stderr);
        return 2;
    }
    whosings_silence_libraries();
    const whosings_audio song = {.path = argv[1]};
    const unsigned wanted = WHOSINGS_IDENTITY | WHOSINGS_NOTES | WHOSINGS_STEMS;
    whosings *context = nullptr;
    whosings_analysis *found = nullptr;
    whosings_error error;
    const int failed = whosings_open(nullptr, &context, &error) ||
                       whosings_analyse(context, &song, wanted, nullptr, &found, &error) ||
                       save(found->stems, found->stems->voice, argv[2], &error) ||
                       save(found->stems, found->stems->accompaniment, argv[3], &error);
    if (failed) {
        fprintf(stderr, "%s\n", error.message);
    } else {
        puts(found->identity->singer ? found->identity->singer : "nobody known");
        for (size_t i = 0; i < found->notes->count; i++) {
            const whosings_note *note = found->notes->notes[i];
            printf("%.3f %s\n", note->onset_s, note->name);
        }
    }
    whosings_analysis_free(found);
    whosings_close(context);
    return failed;
}
