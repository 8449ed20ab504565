/* bench_hum_speed QUERY MIDI...
 * Prints the CPU time that each matcher takes to match the query among 2,000 and 20,000 tunes. The
 * files are taken in turn, as often as it takes to reach those numbers. */
#include "hum/index.h"
#include "score/sheet.h"
#include "singer/models.h"

#include <stdcountof.h>
#include <stdio.h>
#include <time.h>

constexpr int REPEATS = 10;

[[nodiscard]] static int time_matchers(ws_tune_index *index, const ws_hum *hum, ws_error *error) {
    static const char *const names[] = {"contour", "edit", "eigen"};
    for (ws_matcher matcher = 0; matcher < countof(names); matcher++) {
        WS_TRY(ws_tune_index_prepare(index, matcher, error));
        const clock_t start = clock();
        for (int i = 0; i < REPEATS; i++) {
            ws_tune_matches matches = {};
            const int status =
                ws_tune_index_search(index, hum, 10, &matches, &(ws_contenders){}, error);
            ws_array_free(&matches);
            WS_TRY(status);
        }
        printf("%-7s %5zu tunes: %6.1f ms\n", names[matcher], index->lines.count,
               1e3 * (double)(clock() - start) / CLOCKS_PER_SEC / REPEATS);
    }
    return 0;
}

[[nodiscard]] static int time_collection(const ws_transcriber *transcriber, size_t size,
                                         char **paths, size_t path_count, const ws_hum *hum,
                                         ws_error *error) {
    ws_tune_index index = {};
    int status = 0;
    for (size_t i = 0; !status && i < size; i++) {
        WS_SCOPED(ws_sheet_free) ws_sheet sheet = {};
        char name[32];
        snprintf(name, sizeof name, "%zu", i);
        status = ws_sheet_read(transcriber, &(ws_input){.name = paths[i % path_count]}, nullptr,
                               &sheet, error);
        if (!status && sheet.lines.count) {
            status = ws_tune_index_add(&index, name, &sheet.lines.items->notes, error);
        }
    }
    status = status ? status : time_matchers(&index, hum, error);
    ws_tune_index_free(&index);
    return status;
}

int main(int argc, char **argv) {
    WS_SCOPED(ws_models_close) ws_models models = {};
    ws_transcriber transcriber = {};
    ws_transcription heard = {};
    const ws_hum hum = {.pitch = &heard.pitch, .notes = &heard.notes};
    ws_error error = {.message = "usage: bench_hum_speed QUERY MIDI..."};
    const bool has_failed =
        argc < 3 || ws_models_transcriber(&models, &transcriber, &error) ||
        ws_transcribe(&transcriber, &(ws_input){.name = argv[1]}, &heard, &error) ||
        time_collection(&transcriber, 2000, argv + 2, argc - 2, &hum, &error) ||
        time_collection(&transcriber, 20000, argv + 2, argc - 2, &hum, &error);
    if (has_failed) {
        fprintf(stderr, "%s\n", error.message);
    }
    ws_transcription_free(&heard);
    return has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
