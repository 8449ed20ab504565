/* Prints what two decisions rest on, for bench/fit_decisions.py.
 *
 *     bench_evidence follow TAKE SCORE SCORE...   a line for each score: the verdict's evidence
 *     bench_evidence hum TUNE... -- QUERY...      for each query: its contenders, with theirs */
#include "grading/choice.h"
#include "grading/verdict.h"
#include "hum/index.h"
#include "score/sheet.h"
#include "singer/models.h"

#include <stdio.h>
#include <string.h>

static void print_numbers(const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        printf("%.5f ", numbers[i]);
    }
}

[[nodiscard]] static int follow_score(const ws_transcriber *transcriber,
                                      const ws_transcription *heard, const char *score,
                                      ws_error *error) {
    WS_SCOPED(ws_sheet_free) ws_sheet sheet = {};
    WS_TRY(ws_sheet_read_written(transcriber, &(ws_input){.name = score}, nullptr, &sheet, error));
    double evidence[WS_EVIDENCE_COUNT] = {};
    if (heard->notes.count) {
        size_t line;
        WS_FREED ws_alignment alignment = {};
        WS_TRY(ws_choose_line(&heard->notes, &sheet.lines, WS_ALIGN_STRICTLY, &line, &alignment,
                              error));
        WS_TRY(
            ws_gather_evidence(heard, &sheet.lines.items[line].notes, &alignment, evidence, error));
    }
    print_numbers(evidence, WS_EVIDENCE_COUNT);
    puts("");
    return 0;
}

[[nodiscard]] static int follow(const ws_transcriber *transcriber, char **paths, ws_error *error) {
    for (; paths[0] && paths[1] && paths[2]; paths += 3) {
        WS_SCOPED(ws_transcription_free) ws_transcription heard = {};
        WS_TRY(ws_transcribe(transcriber, &(ws_input){.name = paths[0]}, &heard, error));
        WS_TRY(follow_score(transcriber, &heard, paths[1], error));
        WS_TRY(follow_score(transcriber, &heard, paths[2], error));
    }
    return 0;
}

[[nodiscard]] static int hum(const ws_transcriber *transcriber, char **paths, ws_error *error) {
    WS_SCOPED(ws_tune_index_free) ws_tune_index index = {};
    for (; *paths && strcmp(*paths, "--") != 0; paths++) {
        WS_SCOPED(ws_sheet_free) ws_sheet sheet = {};
        WS_TRY(ws_sheet_read(transcriber, &(ws_input){.name = *paths}, nullptr, &sheet, error));
        WS_TRY(ws_tune_index_add(
            &index, *paths, sheet.lines.count ? &sheet.lines.items->notes : &(ws_notes){}, error));
    }
    WS_TRY(ws_tune_index_prepare(&index, WS_MATCHER_CONTOUR, error));
    while (*paths && *++paths) {
        WS_SCOPED(ws_transcription_free) ws_transcription heard = {};
        WS_FREED ws_tune_matches matches = {};
        ws_contenders contenders = {};
        WS_TRY(ws_transcribe(transcriber, &(ws_input){.name = *paths}, &heard, error));
        WS_TRY(ws_tune_index_search(&index, &(ws_hum){&heard.pitch, &heard.notes, nullptr}, 1,
                                    &matches, &contenders, error));
        for (size_t i = 0; i < contenders.count; i++) {
            printf("%zu ", contenders.matches[i].tune);
            print_numbers(contenders.evidence[i], WS_HUM_EVIDENCE_COUNT);
        }
        puts("");
    }
    return 0;
}

int main(int argc, char **argv) {
    whosings_silence_libraries();
    WS_SCOPED(ws_models_close) ws_models models = {};
    ws_transcriber transcriber = {};
    ws_error error = {.message = "usage: bench_evidence follow|hum FILE..."};
    int status = argc < 3 || ws_models_transcriber(&models, &transcriber, &error);
    if (!status) {
        status = (strcmp(argv[1], "hum") == 0 ? hum : follow)(&transcriber, argv + 2, &error);
    }
    if (status) {
        fprintf(stderr, "%s\n", error.message);
    }
    return status ? EXIT_FAILURE : EXIT_SUCCESS;
}
