/* Prints the CPU seconds of one typed call on one thread, for bench/overheads.py.
 *
 *     bench_analyse melody|separate FILE */
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <whosings/analysis.h>

int main(int count, char **words) {
    if (count != 3) {
        fputs("usage: bench_analyse melody|separate FILE\n", stderr);
        return 2;
    }
    const unsigned wanted = strcmp(words[1], "melody") == 0 ? WHOSINGS_MELODY : WHOSINGS_STEMS;
    whosings *context = nullptr;
    whosings_analysis *found = nullptr;
    whosings_error error;
    const clock_t start = clock();
    const bool has_failed =
        whosings_open(&(whosings_settings){.thread_count = 1}, &context, &error) ||
        whosings_analyse(context, &(whosings_audio){.path = words[2]}, wanted, nullptr, &found,
                         &error);
    whosings_analysis_free(found);
    whosings_close(context);
    if (has_failed) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("%f\n", (double)(clock() - start) / CLOCKS_PER_SEC);
    return 0;
}
