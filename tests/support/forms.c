#include "support/forms.h"

#include "support/shell.h"

#include <stdcountof.h>

/* `save` converts; `poke AT BYTES` overwrites; `picture` is the body of a large tag. */
static const char TOOLS[] =
    "save() { ff -i clip.wav \"$@\" -bitexact -map_metadata -1 \"$out\"; }\n"
    "stream() { ff -i clip.wav \"$@\" - >\"$out\"; }\n"
    "poke() { printf \"$2\" | dd of=\"$out\" bs=1 seek=$1 conv=notrunc status=none; }\n"
    "picture() { gzip <clip.wav | head -c 32768; }\n"
    "id3v1() { printf TAG; head -c 125 /dev/zero; }\n"
    "id3v2() { printf 'ID3\\3\\0\\0\\0\\2\\0\\0'; picture; }\n"
    "cover() { printf 'ID3\\3\\0\\0\\0\\140\\0\\0'; head -c 1572864 /dev/zero; }\n"
    "ape_edge() { printf \"APETAGEX\\xd0\\7\\0\\0\\x20\\x80\\0\\0\\1\\0\\0\\0\\0\\0\\0$1\"\n"
    "  head -c 8 /dev/zero; }\n"
    "ape() { ape_edge '\\xa0'; picture; ape_edge '\\x80'; }\n";

const test_form TEST_FORMS[] = {
    {.recipe = "save -c:a pcm_u8 -f wav"},
    {.recipe = "save -c:a pcm_s24le -ar 96000 -f wav"},
    {.recipe = "save -c:a pcm_s32le -ar 384000 -rf64 always -f wav"},
    {.recipe = "save -c:a pcm_f64le -af aformat=dbl,volume=-90dB -f wav"},
    {.recipe = "save -c:a pcm_mulaw -f wav"},
    {.recipe = "save -ar 8000 -f wav"},
    {.recipe = "save -af volume=-30dB -f caf"},
    {.recipe = "save -af volume=12dB -f wav"},
    {.recipe = "save -af dcshift=0.3 -ar 44100 -f aiff"},

    {.recipe = "save -af 'pan=stereo|c1=c0' -f flac"},
    {.recipe = "save -af 'pan=stereo|c0=c0|c1=-1*c0' -f wav"},
    {.recipe = "save -af 'pan=stereo|c0=c0|c1=-1*c0,dcshift=0.3' -f wav"},
    {.recipe = "save -af 'pan=5.1|FC=c0' -f wav"},
    {.recipe = "save -af 'pan=5.1|BL=c0|BR=-1*c0' -f wav"},
    {.recipe = "save -filter_complex asplit=9,amerge=9 -f wav"},

    {.recipe = "stream -f wav"},
    {.recipe = "stream -rf64 always -f wav"},
    {.recipe = "save -f wav; poke 4 '\\0\\0\\0\\0'; poke 40 '\\0\\0\\0\\0'"},

    {.recipe = "save -ar 44100 -f mp3"},
    {"save -ar 44100 -write_xing 0 -f mp3", .slack = 1000},
    {.recipe = "save -f lavfi -i color=s=64x64:d=0.04 -map 0 -map 1 -c:v png -f mp3"},
    {"save -ar 44100 -f mp3; { ape; id3v1; } >>$out", .slack = 1000},
    {"save -ar 44100 -f mp3; id3v2 >>$out", .slack = 1000},
    {.recipe = "save -f flac; id3v1 >>$out"},
    {.recipe = "save -f flac; { cover; cat $out; } >both; mv both $out"},
    {"save -ar 44100 -f adts; { cover; cat $out; } >both; mv both $out", .slack = 800},
    {"save -ar 44100 -ac 2 -strict -2 -b:a 1411200 -f dts; mv $out dts\n"
     "ff -f s16le -ar 44100 -ac 2 -i dts -c copy -f wav $out",
     .slack = 400},
    {"save -ar 48000 -c:a ac3 -f spdif; mv $out ac3\n"
     "ff -f s16le -ar 48000 -ac 2 -i ac3 -c copy -f wav $out",
     .slack = 600},
    {"save -ar 44100 -c:a mp3 -f wav", .slack = 1000},
    {.recipe = "save -f wav; { printf 'id3 \\0\\x80\\0\\0'; picture; } >>$out"},
    {"save -ar 44100 -f ipod", .slack = 400},
    {"stream -c:a libopus -live 1 -f webm", .slack = 400},
    {"save -c:a libvorbis -f ogg", .slack = 400},
    {"save -f lavfi -i testsrc=s=64x64:d=2 -c:v mpeg4 -f mp4", .slack = 1100},
    {"save -f lavfi -i testsrc=s=64x64:d=2 -ar 48000 -f mpeg", .slack = 600},
};
const size_t TEST_FORM_COUNT = countof(TEST_FORMS);

void test_save_form(const test_form *form, const char *path) {
    ASSERT_RUNS("%sout=%s; %s", TOOLS, path, form->recipe);
}
