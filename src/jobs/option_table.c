#include "jobs/option_table.h"

#include "api/choices.h"
#include "audio/writer.h"
#include "grading/performance.h"

#include <stdcountof.h>

static const char *kind_name(size_t index) {
    static const char *const names[] = {[WS_KIND_EMBEDDING] = "embedding", [WS_KIND_MFCC] = "mfcc"};
    return index < countof(names) ? names[index] : nullptr;
}

static const char *format_name(size_t index) {
    const ws_audio_file_kind *kind = ws_audio_file_kind_at(index);
    return kind ? kind->extension + 1 : nullptr;
}

const char *ws_stem_name(size_t index) {
    static const char *const names[] = {"voice", "accompaniment"};
    return index < countof(names) ? names[index] : nullptr;
}

#define INTO(kind, field) .type = WS_VALUE_##kind, .offset = offsetof(ws_options, field)
#define RANGE(low, high) .minimum = (low), .maximum = (high)
#define PATH .is_path = true
#define RESEARCH .is_research = true
#define OPTION(long_name, value, ...)                                                              \
    .info = {.name = long_name, .value_name = value, .help = __VA_ARGS__}

/* clang-format off */
const ws_option_row ws_option_table[WS_OPTION_COUNT] = {
    [WS_OPTION_SINGER] = {OPTION("singer", "NAME", "the singer's name"), INTO(TEXT, singer)},
    [WS_OPTION_SINGER_TAG] = {
        OPTION("singer-tag", "TAG", "take each singer's name from this tag, such as artist"),
        INTO(TEXT, singer_tag)},
    [WS_OPTION_RECORDING] = {
        OPTION("recording", "X", "an audio file, or its id in `singers show`; may repeat", PATH),
        INTO(TEXTS, recordings)},
    [WS_OPTION_NAME] = {OPTION("name", "NAME", "the tune's name"), INTO(TEXT, name)},
    [WS_OPTION_TOP] = {
        OPTION("top", "N", "list the best N"), INTO(INTEGER, top), RANGE(1, 1e9)},
    [WS_OPTION_THRESHOLD] = {
        OPTION("threshold", "P", "the probability that an answer needs, from 0 to 1"),
        INTO(NUMBER, threshold), RANGE(0, 1)},
    [WS_OPTION_LIKE] = {
        OPTION("like", "FILE", "look for the voice in this recording", PATH), INTO(FILE, like)},
    [WS_OPTION_MISTAGGED] = {
        OPTION("mistagged", nullptr, "list tracks whose voice disagrees with their artist tag"),
        INTO(FLAG, mistagged)},
    [WS_OPTION_M3U] = {
        OPTION("m3u", "FILE", "also write the tracks as a playlist", PATH), INTO(TEXT, m3u)},
    [WS_OPTION_PRUNE] = {
        OPTION("prune", nullptr, "forget tracks whose files are gone"), INTO(FLAG, prune)},
    [WS_OPTION_SCORE] = {
        OPTION("score", "FILE", "MIDI, MusicXML, UltraStar, a notes CSV or a recording", PATH), INTO(FILE, score)},
    [WS_OPTION_TRACK] = {
        OPTION("track", "TRACK", "the score's part that is sung, by number or name"),
        INTO(TEXT, track)},
    [WS_OPTION_OWN_TUNING] = {
        OPTION("own-tuning", nullptr, "measure against the singer's own tuning, also over a band"),
        INTO(FLAG, own_tuning)},
    [WS_OPTION_A4] = {
        OPTION("a4", "HZ", "measure against this tuning, such as 440"),
        INTO(NUMBER, a4_hz), RANGE(WS_LOWEST_A4_HZ, WS_HIGHEST_A4_HZ)},
    [WS_OPTION_TUNES] = {
        OPTION("tunes", "PATH", "more tunes to search among", PATH), INTO(TEXT, tunes)},
    [WS_OPTION_KIND] = {
        OPTION("kind", "KIND", "which features"), INTO(CHOICES, kind), .choice_at = kind_name},
    [WS_OPTION_FORMAT] = {
        OPTION("format", "FORMAT", "of the files"), INTO(CHOICES, format), .choice_at = format_name},
    [WS_OPTION_STEM] = {
        OPTION("stem", "STEM", "write only this one"), INTO(CHOICES, stem), .choice_at = ws_stem_name},
    [WS_OPTION_LIVE] = {
        OPTION("live", nullptr, "print each result as its sound arrives"), INTO(FLAG, live)},
    [WS_OPTION_HOST] = {OPTION("host", "ADDRESS", "the address to listen on"), INTO(TEXT, host)},
    [WS_OPTION_PORT] = {
        OPTION("port", "N", "the port to listen on"), INTO(INTEGER, port), RANGE(0, 65535)},
    [WS_OPTION_TOKEN] = {
        OPTION("token", "TOKEN", "the secret that every request must carry"), INTO(TEXT, token)},
    [WS_OPTION_OUTPUT] = {
        OPTION("output", "PATH", "where to write files", .letter = 'o', PATH), INTO(TEXT, output)},
    [WS_OPTION_FORCE] = {
        OPTION("force", nullptr, "replace files that exist, or do what was refused"), INTO(FLAG, force)},
    [WS_OPTION_MANIFEST] = {
        OPTION("manifest", "FILE.csv", "read the recordings that this table lists", PATH),
        INTO(TEXT, manifest)},
    [WS_OPTION_START] = {
        OPTION("start", "S", "skip the first S seconds"),
        INTO(NUMBER, part.start_s), RANGE(0, WS_MAX_HOURS * 3600)},
    [WS_OPTION_END] = {
        OPTION("end", "S", "stop S seconds from the start of the file"),
        INTO(NUMBER, part.end_s), RANGE(0, 1e9)},
    [WS_OPTION_CHANNEL] = {
        OPTION("channel", "left|right|N", "use one channel, counted from 1"),
        INTO(CHANNEL, part.channel)},
    [WS_OPTION_DB] = {
        OPTION("db", "FILE", "the database (else $WHOSINGS_DB, else the user's own)", PATH),
        INTO(TEXT, db)},
    [WS_OPTION_MODELS] = {
        OPTION("models", "DIR", "load the weights from this folder", PATH), INTO(TEXT, models)},
    [WS_OPTION_JSON] = {OPTION("json", nullptr, "print one JSON object a line"), INTO(FLAG, json)},
    [WS_OPTION_CSV] = {OPTION("csv", nullptr, "print one CSV table"), INTO(FLAG, csv)},
    [WS_OPTION_JOBS] = {
        OPTION("jobs", "N", "use N threads (default: all cores)", .letter = 'j'),
        INTO(INTEGER, jobs), RANGE(1, 1024)},
    [WS_OPTION_QUIET] = {
        OPTION("quiet", nullptr, "show no progress or warnings", .letter = 'q'), INTO(FLAG, quiet)},
    [WS_OPTION_METHOD] = {
        OPTION("method", "NAME", "how to identify", RESEARCH),
        INTO(CHOICES, method), .choice_at = ws_method_name},
    [WS_OPTION_SEPARATION] = {
        OPTION("separation", "NAME", "how to take the voice from the band", RESEARCH),
        INTO(CHOICES, separation), .choice_at = ws_separation_name},
    [WS_OPTION_MATCHER] = {
        OPTION("matcher", "NAME", "how to match a hum", RESEARCH),
        INTO(CHOICES, matcher), .choice_at = ws_matcher_name},
    [WS_OPTION_CLUSTERING] = {
        OPTION("clustering", "NAME", "how to find a score's notes", RESEARCH),
        INTO(CHOICES, clustering), .choice_at = ws_clustering_name},
    [WS_OPTION_SAR] = {
        OPTION("sar", "DB,...", "mix the accompaniment in, this far below the voice; or solo",
               RESEARCH),
        INTO(DECIBELS, sar), RANGE(-60, 120)},
    [WS_OPTION_ENROLL_SAR] = {
        OPTION("enroll-sar", "DB", "enrol at this ratio, or solo (default: as tested)", RESEARCH),
        INTO(DECIBELS, enroll_sar), RANGE(-60, 120)},
    [WS_OPTION_CHANNEL_CHANGE] = {
        OPTION("channel-change", nullptr, "pass each test clip through its own equaliser", RESEARCH),
        INTO(FLAG, channel_change)},
    [WS_OPTION_SAME_ACCOMPANIMENT] = {
        OPTION("same-accompaniment", nullptr, "give every singer the same accompaniments", RESEARCH),
        INTO(FLAG, same_accompaniment)},
    [WS_OPTION_BANDS] = {
        OPTION("bands", "DIR", "take the accompaniments from this folder, in turn", PATH, RESEARCH),
        INTO(TEXT, bands)},
};
/* clang-format on */
