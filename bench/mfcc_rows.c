/* Writes the MFCCs that the papers' methods see in each file, with no separation, for
 * classifier_baseline.py: the number of rows as a uint64, and then rows of 40 floats. */
#include "singer/svm.h"

#include <stdio.h>

[[nodiscard]] static int write_rows(const ws_listener *listener, const char *path,
                                    ws_error *error) {
    ws_features features = {};
    const int status = ws_listen(listener, &(ws_input){.name = path}, &features, nullptr, error);
    if (!status) {
        (void)fwrite(&(uint64_t){features.row_count}, sizeof(uint64_t), 1, stdout);
        (void)fwrite(features.values.items, sizeof(float), features.values.count, stdout);
    }
    ws_features_free(&features);
    return status;
}

int main(int argc, char **argv) {
    whosings_silence_libraries();
    size_t none = 0;
    while (ws_separation_at(none)->track) {
        none++;
    }
    ws_error error;
    ws_listener listener;
    int status =
        ws_listener_open(&listener, &ws_method_svm, ws_separation_at(none), nullptr, &error);
    listener.coefficient_count = WS_REPORT_MFCC_COUNT;
    for (int i = 1; i < argc && !status; i++) {
        status = write_rows(&listener, argv[i], &error);
    }
    ws_listener_close(&listener);
    if (status) {
        (void)fprintf(stderr, "%s\n", error.message);
    }
    return status != 0;
}
