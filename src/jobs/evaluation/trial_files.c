#include "jobs/evaluation/trial_files.h"

#include "output/csv_rows.h"

#include <math.h>

static const ws_view DECISIONS = {.columns = (const ws_column[]){{.key = "method"},
                                                                 {.key = "separation"},
                                                                 {.key = "sar_db"},
                                                                 {.key = "level"},
                                                                 {.key = "fold"},
                                                                 {.key = "song"},
                                                                 {.key = "singer"},
                                                                 {.key = "decision"},
                                                                 {.key = "score"},
                                                                 {.key = "probability"},
                                                                 {}}};

void ws_put_condition(ws_object result, const ws_job *job, const ws_condition *condition,
                      const ws_method *method) {
    ws_put_text(result, "method", method->name);
    ws_put_text(result, "separation", condition->separation->name);
    ws_put_number(result, "sar_db", condition->sar_db, 2);
    ws_put_number(result, "enroll_sar_db", condition->enroll_sar_db, 2);
    ws_put_boolean(result, "channel_change", job->options.channel_change);
    ws_put_boolean(result, "same_accompaniment", job->options.same_accompaniment);
}

ws_trial_name ws_name_trial(const char *kind, const ws_method *method,
                            const ws_condition *condition) {
    ws_trial_name name;
    (void)snprintf(name.text, sizeof name.text, "%s_%s_%s_%s%s", kind, method->name,
                   condition->separation->name, ws_format_short_number(condition->sar_db, 2).text,
                   isfinite(condition->sar_db) ? "dB" : "solo");
    return name;
}

int ws_trial_files_open(ws_trial_files *files, const ws_job *job, ws_error *error) {
    if (job->options.output) {
        WS_TRY(ws_job_create_named_output(job, "decisions", ".csv", &files->decisions, error));
        files->renderer = (ws_renderer){WS_FORMAT_CSV, &DECISIONS,
                                        .sink = ws_sink_for_stream(files->decisions.stream)};
    }
    return 0;
}

static void put_decision(ws_object result, const ws_folds *folds, const ws_clip *clip,
                         const ws_decision *decision) {
    char *const *names = folds->singers.names.items;
    const bool has_voice = decision->singer != WS_NOBODY;
    ws_put_text(result, "status",
                has_voice ? (decision->singer == clip->singer ? "right" : "wrong") : "no_voice");
    ws_put_integer(result, "fold", (long long)clip->fold + 1);
    ws_put_text(result, "song", clip->input->song);
    ws_put_text(result, "singer", names[clip->singer]);
    ws_put_text(result, "decision", has_voice ? names[decision->singer] : nullptr);
    ws_put_number(result, "score", decision->score.score, 4);
    ws_put_number(result, "probability", decision->score.probability, 4);
}

[[nodiscard]] static int write_decisions(ws_trial_files *files, const ws_job *job,
                                         const ws_condition *condition,
                                         const ws_singer_trial *trial, bool of_songs,
                                         ws_error *error) {
    const ws_folds *folds = trial->folds;
    for (size_t i = 0; i < folds->clips.count; i = of_songs ? ws_folds_song_end(folds, i) : i + 1) {
        const ws_clip *clip = &folds->clips.items[i];
        const ws_decision *decision =
            of_songs ? &trial->song_decisions[clip->song] : &trial->clip_decisions[i];
        if (!decision->was_tested) {
            continue;
        }
        ws_record record;
        const ws_object result = ws_record_start(&record, clip->input->name);
        ws_put_condition(result, job, condition, trial->method);
        ws_put_text(result, "level", of_songs ? "song" : "clip");
        put_decision(result, folds, clip, decision);
        const int status = ws_render(&files->renderer, &record, error);
        ws_record_free(&record);
        WS_TRY(status);
    }
    return 0;
}

/* A row for each true singer, and a column for each answer. */
[[nodiscard]] static int write_confusion(const ws_singer_trial *trial, FILE *stream,
                                         ws_error *error) {
    const ws_strings *names = &trial->folds->singers.names;
    const ws_clip *clips = trial->folds->clips.items;
    ws_sink sink = ws_sink_for_stream(stream);
    ws_sink_text(&sink, "singer,");
    for (size_t answer = 0; answer < names->count; answer++) {
        WS_TRY(ws_write_csv_text(&sink, names->items[answer], error));
        ws_sink_text(&sink, ",");
    }
    ws_sink_text(&sink, "no_voice\n");
    for (size_t singer = 0, first = 0, end = 0; singer < names->count; singer++, first = end) {
        while (end < trial->folds->clips.count && clips[end].singer == singer) {
            end++;
        }
        WS_TRY(ws_write_csv_text(&sink, names->items[singer], error));
        for (size_t answer = 0; answer <= names->count; answer++) {
            double count = 0;
            for (size_t i = first; i < end; i++) {
                const ws_decision *decision = &trial->clip_decisions[i];
                count += decision->was_tested && WS_MIN(decision->singer, names->count) == answer;
            }
            ws_sink_text(&sink, ",");
            ws_sink_text(&sink, ws_format_number(count, 0).text);
        }
        ws_sink_text(&sink, "\n");
    }
    return ws_sink_flush(&sink, error);
}

int ws_trial_files_add(ws_trial_files *files, const ws_job *job, const ws_condition *condition,
                       const ws_singer_trial *trial, ws_error *error) {
    if (!job->options.output) {
        return 0;
    }
    WS_TRY(write_decisions(files, job, condition, trial, false, error));
    WS_TRY(write_decisions(files, job, condition, trial, true, error));
    const ws_trial_name name = ws_name_trial("confusion", trial->method, condition);
    ws_file file;
    WS_TRY(ws_job_create_named_output(job, name.text, ".csv", &file, error));
    return ws_file_close(&file, write_confusion(trial, file.stream, error), error);
}

int ws_trial_files_close(ws_trial_files *files, int status, ws_error *error) {
    if (files->decisions.stream && !status) {
        status = ws_renderer_flush(&files->renderer, error);
    }
    ws_renderer_free(&files->renderer);
    return ws_file_close(&files->decisions, status, error);
}
