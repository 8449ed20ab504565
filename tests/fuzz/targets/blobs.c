/* Whatever a database's blob holds, it is refused or gives finite answers. An input's first byte
 * says which column it is put in. */
#include "audio/writer.h"
#include "catalog/singers.h"
#include "fuzz/target.h"
#include "hum/index.h"
#include "singer/models.h"
#include "singer/track.h"
#include "store/recordings.h"
#include "store/sql.h"
#include "store/tunes.h"

#include <libavutil/intreadwrite.h>
#include <math.h>
#include <stdcountof.h>
#include <string.h>
#include <unistd.h>

constexpr int PIECE_SIZE = 64;
constexpr int HUM_FRAMES = 50;

/* Made once. The database has one tune, and one recording with one row in each of its tables. */
static ws_store *store;
static ws_models models;
static ws_extractor extractor;

static void run(const char *sql, const ws_sql_value *values) {
    REQUIRE(!ws_sql_run(store, sql, values, nullptr));
}

static const ws_scorer *prepare(void) {
    if (!store) {
        char path[] = "fuzz-XXXXXX";
        REQUIRE(!close(mkstemp(path)) && !ws_store_open(path, nullptr, &store, nullptr));
        REQUIRE(!ws_store_end(store, ws_store_begin_write(store, nullptr), nullptr));
        REQUIRE(!ws_models_extractor(&models, ws_separation_at(0), &extractor, nullptr));
        run("PRAGMA journal_mode = MEMORY", nullptr);
        run("PRAGMA synchronous = OFF", nullptr);
        run("INSERT INTO tunes VALUES (1, 't', 't', 'h', 'midi', x'')", nullptr);
        run("INSERT INTO singers VALUES (1, 's', 's')", nullptr);
        run("INSERT INTO recordings VALUES (1, 1, 'h', NULL, 'x.wav', 1, 1, 1)", nullptr);
        run("INSERT INTO audio VALUES (1, 1, 0, 0, 0, 1, x'')", nullptr);
        run("INSERT INTO embeddings VALUES (1, '', x'')", nullptr);
        run("INSERT INTO singer_embeddings VALUES (1, '', x'')", nullptr);
        REQUIRE(!unlink(path));
    }
    return extractor.scorer;
}

static ws_voice_cell random_cell(ws_random *random, uint32_t first_frame) {
    ws_voice_cell cell = {{.voice_s = 0.5F}, first_frame, first_frame + 25};
    for (size_t i = 0; i < WS_EMBEDDING_SIZE; i++) {
        cell.embedding.values[i] = (float)ws_random_normal(random);
    }
    return cell;
}

static void put_tune(ws_random *random, ws_bytes *bytes) {
    const size_t count = 1 + ws_random_below(random, 12);
    for (size_t i = 0; i < count; i++) {
        uint8_t note[12];
        AV_WL32(note, 400 * i);
        AV_WL32(note + 4, 400 * i + 350);
        AV_WL32(note + 8, 5500 + ws_random_below(random, 1500));
        fuzz_put(bytes, note, sizeof note);
    }
}

[[nodiscard]] static int search_tune(void *matcher, const ws_tune_row *tune, ws_error *error) {
    float midi[HUM_FRAMES];
    for (size_t i = 0; i < HUM_FRAMES; i++) {
        midi[i] = i < HUM_FRAMES / 2 ? 60 : 64;
    }
    ws_note sung[] = {{0, 0.5, .midi = 60}, {0.5, 1, .midi = 64}};
    const ws_hum hum = {&(ws_pitch_frames){midi, .frame_count = HUM_FRAMES},
                        .notes = &(ws_notes){sung, .count = countof(sung)}};
    ws_tune_index index = {};
    ws_tune_matches matches = {};
    REQUIRE(!ws_tune_index_add(&index, tune->name, &tune->notes, error));
    REQUIRE(!ws_tune_index_prepare(&index, *(ws_matcher *)matcher, error));
    REQUIRE(!ws_tune_index_search(&index, &hum, 1, &matches, &(ws_contenders){}, error) &&
            matches.count == 1);
    REQUIRE(isfinite(matches.items->score + matches.items->start_s + matches.items->transposition));
    ws_array_free(&matches);
    ws_tune_index_free(&index);
    return 0;
}

static bool check_tune(const uint8_t *blob, size_t size) {
    run("UPDATE tunes SET notes = ?", WS_SQL_VALUES(WS_SQL_BLOB(blob, size)));
    ws_matcher matcher = (ws_matcher)(size ? blob[0] % 3 : 0);
    return !ws_store_each_tune(store, search_tune, &matcher, nullptr);
}

static void put_track(ws_random *random, ws_bytes *voices, ws_bytes *segments) {
    const ws_voice_cell cells[] = {random_cell(random, 0), random_cell(random, 25),
                                   random_cell(random, 500)};
    REQUIRE(!ws_track_encode(prepare(), cells, countof(cells), voices, segments, nullptr));
}

static void put_voices(ws_random *random, ws_bytes *bytes) {
    ws_bytes segments = {};
    put_track(random, bytes, &segments);
    put_track(random, bytes, &segments);
    ws_array_free(&segments);
}

static bool check_voices(const uint8_t *blob, size_t size) {
    ws_track_voices voices;
    if (!ws_track_decode_voices(prepare(), blob, size, &voices)) {
        return false;
    }
    const ws_profile lead = ws_track_lead(prepare(), &voices);
    uint64_t matching = 0;
    REQUIRE(isfinite(ws_track_evidence(prepare(), &voices, &lead, &matching)) && matching);
    return true;
}

static void put_segments(ws_random *random, ws_bytes *bytes) {
    ws_bytes voices = {};
    put_track(random, &voices, bytes);
    ws_array_free(&voices);
}

static bool check_segments(const uint8_t *blob, size_t size) {
    ws_segments segments = {};
    REQUIRE(!ws_track_decode_segments(blob, size, UINT64_MAX, &segments, nullptr));
    for (size_t i = 0; i < segments.count; i++) {
        REQUIRE(segments.items[i].label < WS_TRACK_MAX_VOICES);
    }
    ws_array_free(&segments);
    return true;
}

static void put_embedding(ws_random *random, ws_bytes *bytes) {
    const ws_voice_cell cell = random_cell(random, 0);
    fuzz_put(bytes, &cell.embedding, sizeof cell.embedding);
}

static void put_pooled(ws_random *random, ws_bytes *bytes) {
    const ws_voice_cell cell = random_cell(random, 0);
    const ws_profile singer = ws_profile_of(prepare(), &cell.embedding);
    fuzz_put(bytes, &singer, sizeof singer);
}

/* With no audio to compute it from again, a cache that is turned away gives a failure. */
static bool check_caches(const ws_sql_value embedding, const ws_sql_value pooled) {
    const ws_sql_value id = WS_SQL_TEXT(extractor.id.text);
    run("UPDATE audio SET flac = x''", nullptr);
    run("UPDATE embeddings SET weights_id = ?, embedding = ?", WS_SQL_VALUES(id, embedding));
    run("UPDATE singer_embeddings SET weights_id = ?, embedding = ?", WS_SQL_VALUES(id, pooled));
    ws_singers named = {};
    const bool is_used =
        !ws_singers_load(&named, &(ws_catalog){store, extractor, .thread_count = 1}, nullptr);
    if (is_used && named.gallery->count) {
        const ws_voice_cell cell = random_cell(&(ws_random){1}, 0);
        const ws_profile stranger = ws_profile_of(prepare(), &cell.embedding);
        REQUIRE(
            isfinite(ws_cosine(prepare(), &named.gallery->singers->centred, &stranger.centred)));
        REQUIRE(isfinite(ws_evidence(prepare(), named.gallery->singers, &stranger)));
    }
    ws_singers_free(&named);
    return is_used;
}

static bool check_embedding(const uint8_t *blob, size_t size) {
    return check_caches(WS_SQL_BLOB(blob, size), WS_SQL_BLOB(nullptr, 0));
}

static bool check_pooled(const uint8_t *blob, size_t size) {
    return check_caches(WS_SQL_BLOB(nullptr, 0), WS_SQL_BLOB(blob, size));
}

/* The numbers of a piece's row, which come before its FLAC. */
typedef struct {
    int64_t sample_count;
    double peak;
} piece_numbers;

static void put_piece(ws_random *random, ws_bytes *bytes) {
    float samples[PIECE_SIZE];
    for (size_t i = 0; i < PIECE_SIZE; i++) {
        samples[i] = (float)(0.1 * ws_random_normal(random));
    }
    char *flac;
    size_t size;
    FILE *stream = open_memstream(&flac, &size);
    const ws_writer_settings settings = {"piece", WS_AUDIO_FLAC_16, WS_SAMPLE_RATE,
                                         .channel_count = 1};
    REQUIRE(stream && !ws_write_audio(stream, &settings, samples, PIECE_SIZE, nullptr));
    REQUIRE(!fclose(stream));
    fuzz_put(bytes, &(piece_numbers){PIECE_SIZE, 0.5}, sizeof(piece_numbers));
    fuzz_put(bytes, flac, size);
    free(flac);
}

static bool check_piece(const uint8_t *blob, size_t size) {
    piece_numbers numbers;
    if (size < sizeof numbers) {
        return false;
    }
    memcpy(&numbers, blob, sizeof numbers);
    run("UPDATE audio SET sample_count = ?, peak = coalesce(?, 0), flac = ?",
        WS_SQL_VALUES(WS_SQL_INTEGER(numbers.sample_count), WS_SQL_REAL(numbers.peak),
                      WS_SQL_BLOB(blob + sizeof numbers, size - sizeof numbers)));
    ws_pieces pieces = {};
    ws_floats samples = {};
    const bool is_refused =
        ws_store_read_pieces(store, 1, &(ws_hash){"h"}, false, &pieces, nullptr) ||
        ws_pieces_decode(&pieces, &samples, nullptr);
    for (size_t i = 0; !is_refused && i < samples.count; i++) {
        REQUIRE(isfinite(samples.items[i]));
    }
    ws_array_free(&samples);
    ws_pieces_free(&pieces);
    return !is_refused;
}

static const struct {
    void (*put)(ws_random *random, ws_bytes *bytes);
    bool (*check)(const uint8_t *blob, size_t size);
} COLUMNS[] = {{put_tune, check_tune},         {put_voices, check_voices},
               {put_segments, check_segments}, {put_embedding, check_embedding},
               {put_pooled, check_pooled},     {put_piece, check_piece}};

void fuzz_example(ws_random *random, ws_bytes *bytes) {
    const uint8_t column = (uint8_t)ws_random_below(random, countof(COLUMNS));
    fuzz_put(bytes, &column, 1);
    COLUMNS[column].put(random, bytes);
}

bool fuzz_check(const uint8_t *bytes, size_t size) {
    prepare();
    return size && COLUMNS[bytes[0] % countof(COLUMNS)].check(bytes + 1, size - 1);
}
