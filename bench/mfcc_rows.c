/* Writes the MFCCs that the papers' methods see in each file, with no separation, for
 * classifier_baseline.py: the number of rows as a uint64, and then rows of 40 floats. */
#include "classifiers/svm.h"

#include <stdio.h>

[[nodiscard]] static int write_rows(const ws_feature_extractor *extractor, const char *path,
                                    ws_error *error) {
    ws_features features = {};
    const int status =
        ws_extract_features(extractor, &(ws_input){.name = path}, &features, nullptr, error);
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
    ws_feature_extractor extractor;
    int status = ws_feature_extractor_open(&extractor, &ws_method_svm, ws_separation_at(none),
                                           &(ws_models){}, &error);
    extractor.coefficient_count = WS_REPORT_MFCC_COUNT;
    for (int i = 1; i < argc && !status; i++) {
        status = write_rows(&extractor, argv[i], &error);
    }
    ws_feature_extractor_close(&extractor);
    if (status) {
        (void)fprintf(stderr, "%s\n", error.message);
    }
    return status != 0;
}
