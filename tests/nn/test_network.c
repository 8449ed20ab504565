#include "support/test.h"

#include "audio/source.h"
#include "base/random.h"
#include "nn/parse.h"
#include "nn/pass.h"
#include "voice/voice_stream.h"

#include <libavutil/crc.h>
#include <libavutil/intreadwrite.h>
#include <stdcountof.h>
#include <sys/stat.h>

constexpr int CHECKSUM_AT = 16;
constexpr int BODY_AT = 20;

static unsigned char *copy_of_voice(size_t *size) {
    ws_bytes bytes = {};
    ASSERT_OK(ws_input_read_bytes(&(ws_input){.name = TEST_SOURCE_DIR "/models/voice.weights"}, 256,
                                  &bytes, &test_error));
    *size = bytes.count;
    return bytes.items;
}

static void seal(unsigned char *bytes, size_t size) {
    const AVCRC *table = av_crc_get_table(AV_CRC_32_IEEE_LE);
    AV_WL32(bytes + CHECKSUM_AT, ~av_crc(table, UINT32_MAX, bytes + BODY_AT, size - BODY_AT));
}

START_TEST(a_folder_replaces_the_installed_weights) {
    size_t size = 0;
    unsigned char *bytes = copy_of_voice(&size);
    ws_network *network = nullptr;
    ck_assert_int_eq(mkdir("own", 0700), 0);
    ASSERT_FAILS(ws_voice_network_load("own", &network, &test_error), "own/voice.weights cannot");
    test_write_file("own/voice.weights", bytes, size);
    ASSERT_OK(ws_voice_network_load("own", &network, &test_error));
    ck_assert_str_eq(network->label, "own/voice.weights");
    ws_network_free(network);

    *(char *)memmem(bytes, size, "voicing", 7) = 'x';
    seal(bytes, size);
    test_write_file("own/voice.weights", bytes, size);
    ASSERT_FAILS(ws_voice_network_load("own", &network, &test_error), "another kind of network");
    free(bytes);
}
END_TEST

START_TEST(damage_is_named) {
    size_t size = 0;
    unsigned char *bytes = copy_of_voice(&size);
    ws_network *network = nullptr;
    ASSERT_FAILS(ws_network_parse("text", 4, "x", &network, &test_error), "x is not a whosings");
    ASSERT_FAILS(ws_network_parse(bytes, size - 1, "x", &network, &test_error), "cut short");
    bytes[size / 2] ^= 1;
    ASSERT_FAILS(ws_network_parse(bytes, size, "x", &network, &test_error), "x is damaged");
    bytes[BODY_AT] = 9;
    seal(bytes, size);
    ASSERT_FAILS(ws_network_parse(bytes, size, "x", &network, &test_error), "weight format 9");
    free(bytes);
}
END_TEST

/* Under the sanitizers, this shows that whatever loads also runs within its buffers. */
START_TEST(a_changed_shape_is_refused_or_runs) {
    size_t size = 0;
    unsigned char *bytes = copy_of_voice(&size);
    static const char *const names[] = {"harmonics", "local1", "scene3", "posterior", "strongest"};
    ws_random random = {1};
    size_t refused = 0;
    for (size_t trial = 0; trial < 100; trial++) {
        const char *name = names[trial % countof(names)];
        unsigned char *field = memmem(bytes, size, name, strlen(name));
        field += WS_NETWORK_NAME_SIZE + 4 * ws_random_below(&random, 9);
        const unsigned char before = *field;
        *field = (unsigned char)ws_random_below(&random, 9);
        seal(bytes, size);
        ws_network *network = nullptr;
        ws_pass *pass = nullptr;
        if (ws_network_parse(bytes, size, "x", &network, &test_error)) {
            ASSERT_CONTAINS(test_error.message, "do not fit together");
            refused++;
        } else {
            ASSERT_OK(ws_pass_new(network, &(size_t){network->layer_count - 1}, 1, &pass, nullptr));
            ws_pass_run(pass, 2);
        }
        ws_pass_free(pass);
        ws_network_free(network);
        *field = before;
    }
    ck_assert(refused > 50 && refused < 100);
    free(bytes);
}
END_TEST

TEST_SUITE(a_folder_replaces_the_installed_weights, damage_is_named,
           a_changed_shape_is_refused_or_runs)
