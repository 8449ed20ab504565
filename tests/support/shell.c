#include "support/shell.h"

#include "demo/synthesiser.h"

#include <stdarg.h>
#include <stdcountof.h>
#include <stdio.h>
#include <sys/wait.h>

constexpr int SONG_S = 6;

char test_out[1 << 18];
char test_err[1 << 16];

static void read_text(const char *path, char *text, size_t capacity) {
    FILE *file = fopen(path, "rb");
    ck_assert_ptr_nonnull(file);
    text[fread(text, 1, capacity - 1, file)] = '\0';
    fclose(file);
}

int test_shell(const char *format, ...) {
    FILE *script = fopen(".script", "w");
    ck_assert_ptr_nonnull(script);
    fputs("PATH=\"$(dirname '" TEST_PROGRAM "'):$PATH\"\n"
          "ff() { ffmpeg -nostdin -v error -y \"$@\"; }\n",
          script);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(script, format, arguments);
    va_end(arguments);
    ck_assert_int_eq(fclose(script), 0);
    // NOLINTNEXTLINE(bugprone-command-processor): running a shell is the purpose
    const int status = system("bash .script </dev/null >.out 2>.err");
    read_text(".out", test_out, sizeof test_out);
    read_text(".err", test_err, sizeof test_err);
    ck_assert_msg(!strstr(test_err, "Sanitizer") && !strstr(test_err, "runtime error:"), "%.3000s",
                  test_err);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void test_write_singers(size_t count) {
    static const char *const patterns[][2] = {
        {"singers/", "/1.wav"}, {"singers/", "/2.wav"}, {"new/", ".wav"}};
    for (size_t i = 0; i < count; i++) {
        for (size_t song = 0; song < countof(patterns); song++) {
            char path[64];
            snprintf(path, sizeof path, "%s%s%s", patterns[song][0], SYNTH_VOICES[i].name,
                     patterns[song][1]);
            ASSERT_OK(synth_write_song(path, &SYNTH_VOICES[i], 10 * i + song, SONG_S, 16000,
                                       &test_error));
        }
    }
}
