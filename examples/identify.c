/* Enrols one recording, and names the singer of another.
 *
 *     cc identify.c $(pkg-config --cflags --libs whosings) -o identify
 *     ./identify singers.db Ada ada.mp3 new-song.m4a */
#include <stdio.h>
#include <whosings/whosings.h>

int main(int argc, char **argv) {
    if (argc != 5) {
        fputs("Usage: identify DATABASE SINGER RECORDING SONG\n", stderr);
        return 2;
    }
    whosings_silence_libraries();
    whosings_settings settings = whosings_default_settings();
    settings.database = argv[1];
    const whosings_audio known = {.path = argv[3]};
    const whosings_audio song = {.path = argv[4]};
    whosings *context = nullptr;
    whosings_identity *identity = nullptr;
    whosings_error error;
    const int failed = whosings_open(&settings, &context, &error) ||
                       whosings_enroll(context, argv[2], &known, 1, &error) ||
                       whosings_identify(context, &song, &identity, &error);
    if (failed) {
        fprintf(stderr, "%s\n", error.message);
    } else {
        puts(identity->singer ? identity->singer : "nobody known");
        for (size_t i = 0; i < identity->candidate_count; i++) {
            const whosings_candidate *candidate = &identity->candidates[i];
            printf("%.4f %s\n", candidate->probability, candidate->singer);
        }
    }
    whosings_identity_free(identity);
    whosings_close(context);
    return failed;
}
