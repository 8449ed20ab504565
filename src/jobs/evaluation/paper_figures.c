#include "jobs/evaluation/paper_figures.h"

#include "classifiers/svm_error.h"
#include "eval/svm_experiments.h"
#include "jobs/evaluation/trial_files.h"
#include "output/plot.h"

#include <math.h>
#include <stdcountof.h>
#include <string.h>

static_assert(WS_MAX_LIST_LENGTH <= WS_MAX_TABLE_SIDE, "a table holds any list");

[[nodiscard]] static int save_csv(const ws_job *job, const char *stem,
                                  const ws_accuracy_table *table, ws_error *error) {
    ws_file file;
    WS_TRY(ws_job_create_named_output(job, stem, ".csv", &file, error));
    ws_accuracy_table_write(table, file.stream);
    return ws_file_close(&file, 0, error);
}

int ws_sar_tables_start(ws_sar_tables *tables, const ws_job *job, ws_error *error) {
    const ws_options *options = &job->options;
    const size_t across = options->separation.count;
    WS_TRY(options->output ? ws_array_append(tables, nullptr, 2 * across, error) : 0);
    for (size_t i = 0; i < tables->count; i++) {
        ws_accuracy_table *table = &tables->items[i];
        (void)snprintf(table->title, sizeof table->title, "Separation: %s, by %s",
                       ws_separation_at(options->separation.items[i % across])->name,
                       i < across ? "song" : "clip");
        table->row_heading = "method";
        table->column_heading = "Singer-to-accompaniment ratio (dB)";
        for (; table->row_count < options->method.count; table->row_count++) {
            table->row_names[table->row_count] =
                ws_method_at(options->method.items[table->row_count])->name;
        }
        for (; table->column_count < options->sar.count; table->column_count++) {
            const double sar_db = options->sar.items[table->column_count];
            table->column_names[table->column_count] =
                isfinite(sar_db) ? ws_format_short_number(sar_db, 2) : (ws_number_text){"solo"};
        }
    }
    return 0;
}

void ws_sar_tables_put(ws_sar_tables *tables, size_t separation, size_t method, size_t sar,
                       const ws_singer_trial *trial) {
    if (tables->count) {
        tables->items[separation].percent[method][sar] =
            100 * ws_tally_accuracy(&trial->songs).share;
        tables->items[tables->count / 2 + separation].percent[method][sar] =
            100 * ws_tally_accuracy(&trial->clips).share;
    }
}

int ws_sar_tables_save(const ws_sar_tables *tables, const ws_job *job, ws_error *error) {
    if (!tables->count) {
        return 0;
    }
    const size_t across = tables->count / 2;
    for (size_t i = 0; i < tables->count; i++) {
        ws_trial_name name;
        (void)snprintf(name.text, sizeof name.text, "table_%s_by_%s",
                       ws_separation_at(job->options.separation.items[i % across])->name,
                       i < across ? "song" : "clip");
        WS_TRY(save_csv(job, name.text, &tables->items[i], error));
    }
    ws_bytes svg = {};
    return ws_job_save_named_output(
        job, "accuracy_by_sar", ".svg", &svg,
        ws_accuracy_tables_plot(tables->items, tables->count, across, &svg, error), error);
}

[[nodiscard]] static int save_table(const ws_job *job, ws_trial_name name,
                                    const ws_accuracy_table *table, ws_error *error) {
    WS_TRY(save_csv(job, name.text, table, error));
    ws_bytes svg = {};
    return ws_job_save_named_output(job, name.text, ".svg", &svg,
                                    ws_accuracy_tables_plot(table, 1, 1, &svg, error), error);
}

/* Figure 1: the start of the first enrolled clip of each of the first two singers. */
[[nodiscard]] static int plot_mfccs(const ws_singer_trial *setup, ws_bytes *svg, ws_error *error) {
    constexpr int COEFFICIENTS = 20;
    constexpr int MOST_FRAMES = 250;
    constexpr int DARKEST_DB = 40;
    float values[2][MOST_FRAMES][COEFFICIENTS];
    ws_panel panels[2];
    size_t count = 0;
    for (size_t i = 0; i < setup->folds->clips.count && count < 2; i++) {
        const ws_features *mfccs = &setup->enrolled_features[i];
        const char *singer = setup->folds->singers.names.items[setup->folds->clips.items[i].singer];
        if (setup->is_unreadable[i] || !mfccs->row_count || (count && singer == panels->title)) {
            continue;
        }
        const size_t frame_count = WS_MIN(mfccs->row_count, MOST_FRAMES);
        for (size_t frame = 0; frame < frame_count; frame++) {
            memcpy(values[count][frame], mfccs->values.items + frame * mfccs->width,
                   sizeof values[count][frame]);
        }
        panels[count] = (ws_panel){
            .title = singer,
            .x = {.label = "Voiced time (s)", .range = {0, (double)frame_count * WS_VOICE_HOP_S}},
            .y = {.label = "MFCC", .range = {0.5, COEFFICIENTS + 0.5}},
            .heat_map = {values[count][0], frame_count, COEFFICIENTS, {-DARKEST_DB, DARKEST_DB}}};
        count++;
    }
    return ws_plot_svg(panels, count, count, svg, error);
}

/* Figure 2. */
[[nodiscard]] static int save_by_features(const ws_job *job, ws_trial_name name,
                                          const ws_singer_trial *setup, ws_error *error) {
    static const size_t counts[] = {5, 10, 15, 20, 25, 30, 35, 40, WS_SVM_ROW_WIDTH};
    ws_accuracy_table table = {.title = "Accuracy by feature set",
                               .row_heading = "features",
                               .column_heading = "MFCCs",
                               .row_count = WS_FEATURE_SET_COUNT,
                               .column_count = countof(counts),
                               .row_names = {"means", "with deviations", "with changes too"}};
    for (size_t column = 0; column < table.column_count; column++) {
        table.column_names[column] = ws_format_number((double)counts[column], 0);
        for (ws_feature_set set = WS_MEANS; set < WS_FEATURE_SET_COUNT; set++) {
            double share = 0;
            WS_TRY(ws_accuracy_with_features(setup, set, counts[column], &share, error));
            table.percent[set][column] = 100 * share;
        }
    }
    return save_table(job, name, &table, error);
}

/* Figure 3. */
[[nodiscard]] static int save_by_singers(const ws_job *job, ws_trial_name name,
                                         const ws_singer_trial *setup, ws_error *error) {
    static const size_t sizes[] = {2, 3, 5, 10, 15, 20, 30, 50, 100, SIZE_MAX};
    ws_accuracy_table table = {.title = "Accuracy by number of singers",
                               .row_heading = "method",
                               .column_heading = "Singers",
                               .row_count = 1,
                               .row_names = {setup->method->name}};
    const size_t singer_count = ws_trial_singer_count(setup);
    for (size_t size = 0; size < singer_count; table.column_count++) {
        size = WS_MIN(sizes[table.column_count], singer_count);
        double share = 0;
        WS_TRY(ws_accuracy_among_singers(setup, size, &share, error));
        table.column_names[table.column_count] = ws_format_number((double)size, 0);
        table.percent[0][table.column_count] = 100 * share;
    }
    return save_table(job, name, &table, error);
}

int ws_save_svm_figures(const ws_job *job, const ws_condition *condition,
                        const ws_singer_trial *setup, ws_error *error) {
    const ws_method *method = setup->method;
    if (!job->options.output || (method != &ws_method_svm && method != &ws_method_svm_error)) {
        return 0;
    }
    if (method == &ws_method_svm) {
        ws_bytes svg = {};
        WS_TRY(ws_job_save_named_output(job, ws_name_trial("mfccs", method, condition).text, ".svg",
                                        &svg, plot_mfccs(setup, &svg, error), error));
        WS_TRY(save_by_features(job, ws_name_trial("features", method, condition), setup, error));
    }
    return save_by_singers(job, ws_name_trial("singers", method, condition), setup, error);
}
