/* Recordings are heard singer by singer, so that each singer is one transaction however the inputs
 * are ordered. Their records still come in input order. */
#include "audio/folder.h"
#include "base/labels.h"
#include "catalog/advice.h"
#include "catalog/enrolment.h"
#include "catalog/tag_names.h"
#include "jobs/analysing.h"
#include "store/singers.h"

#include <string.h>
#include <unistd.h>

#define NO_SINGER SIZE_MAX

typedef struct {
    size_t input;
    size_t singer; /* among the labels */
} turn;

typedef struct {
    ws_job *job;
    ws_store *store;
    ws_analyser scored; /* for the recordings that have a score */
    ws_labels singers;
    ws_labels enrolled;  /* those of them who have a voice, by their present names */
    ws_tag_names by_tag; /* empty without --singer-tag */
    /* In the order of work. */
    WS_ARRAY(turn) turns;
    WS_ARRAY(ws_enrolment) enrolments;
    size_t first_uncommitted;
    /* In input order. */
    WS_ARRAY(ws_record) records;
    WS_ARRAY(bool) is_complete;
    size_t emitted_count;
} enroll_run;

/* Sets `*name` to null if nothing names the singer. */
[[nodiscard]] static int name_singer(const ws_job *job, const ws_input *input, char **name,
                                     ws_error *error) {
    const char *given = job->options.singer ? job->options.singer : input->singer;
    const char *below = input->is_from_manifest ? nullptr : input->relative_path;
    const char *slash = below ? strchr(below, '/') : nullptr;
    *name = nullptr;
    if (given || slash) {
        *name = given ? strdup(given) : strndup(below, (size_t)(slash - below));
        return *name ? ws_check_singer_name(*name, error) : ws_fail_memory(error);
    }
    if (!input->is_from_manifest && !below) {
        return access(input->name, F_OK) && input->kind == WS_INPUT_PATH
                   ? ws_fail(error, WHOSINGS_ERROR_INPUT, "%s does not exist", input->name)
                   : ws_fail(error, WHOSINGS_ERROR_USAGE, "say who sings %s with --singer NAME",
                             input->name);
    }
    return 0;
}

static int compare_turns(const void *a, const void *b) {
    const turn *first = a;
    const turn *second = b;
    return first->singer != second->singer
               ? (first->singer > second->singer ? 1 : -1)
               : (first->input > second->input) - (first->input < second->input);
}

[[nodiscard]] static int plan(enroll_run *run, ws_error *error) {
    const ws_inputs *inputs = &run->job->inputs;
    WS_TRY(ws_array_append(&run->turns, nullptr, inputs->count, error));
    WS_TRY(ws_array_append(&run->enrolments, nullptr, inputs->count, error));
    WS_TRY(ws_array_append(&run->records, nullptr, inputs->count, error));
    WS_TRY(ws_array_append(&run->is_complete, nullptr, inputs->count, error));
    for (size_t i = 0; i < inputs->count; i++) {
        run->turns.items[i] = (turn){i, NO_SINGER};
        char *name = nullptr;
        int status =
            run->by_tag.list.count ? 0 : name_singer(run->job, &inputs->items[i], &name, error);
        const char *chosen = run->by_tag.list.count ? run->by_tag.list.items[i].singer : name;
        if (!status && chosen) {
            status = ws_labels_add(&run->singers, chosen, &run->turns.items[i].singer, error);
        }
        free(name);
        WS_TRY(status);
    }
    qsort(run->turns.items, inputs->count, sizeof(turn), compare_turns);
    return 0;
}

static void pass_over(ws_record *record, const ws_tag_name *name) {
    if (strcmp(name->status, "error") == 0) {
        ws_record_fail(record, name->reason);
    } else {
        ws_put_text(ws_record_top(record), "status", name->status);
        ws_put_text(ws_record_top(record), "reason", name->reason);
    }
}

/* Takes the input's intonation if it has a score, and says how many notes that gave. What stands in
 * the way becomes a warning, so that the voice is still enrolled. */
[[nodiscard]] static int measure_errors(const ws_analyser *scored, const ws_input *input,
                                        ws_intonation *intonation, ws_object result,
                                        ws_error *error) {
    if (!scored->score.lines.count && !input->score) {
        return 0;
    }
    WS_SCOPED(ws_analysis_free) ws_analysis analysis = {};
    const int status =
        input->kind == WS_INPUT_DESCRIPTOR
            ? ws_fail(error, WHOSINGS_ERROR_INPUT,
                      "the score was not used, because %s is a stream and not a file", input->name)
            : ws_analyse(scored, input, nullptr, &analysis, error);
    if (ws_is_file_failure(status)) {
        ws_add_warning(result, error->message);
        return 0;
    }
    WS_TRY(status);
    ws_warn_of_mismatch(result, input, analysis.result.notes);
    *intonation = analysis.performance.intonation;
    analysis.performance.intonation = (ws_intonation){};
    ws_put_integer(result, "scored_note_count", (long long)intonation->sung_count);
    return 0;
}

[[nodiscard]] static int listen_to(void *context, size_t index, ws_error *error) {
    enroll_run *run = context;
    const turn *next = &run->turns.items[index];
    const ws_input *input = &run->job->inputs.items[next->input];
    ws_record *record = &run->records.items[next->input];
    ws_record_start(record, input->name);
    run->enrolments.items[index].input = input;
    int status = 0;
    if (next->singer != NO_SINGER) {
        ws_enrolment *enrolment = &run->enrolments.items[index];
        status = ws_enrolment_listen(&run->scored.separator, enrolment, error);
        if (!status && enrolment->excerpt.voice_s > 0) {
            status = measure_errors(&run->scored, input, &enrolment->intonation,
                                    ws_record_top(record), error);
        }
    } else if (run->by_tag.list.count) {
        pass_over(record, &run->by_tag.list.items[next->input]);
    } else if (!(status = ws_check_permission(input, error))) {
        status =
            ws_fail(error, WHOSINGS_ERROR_INPUT,
                    input->is_from_manifest
                        ? "%s has no singer in the manifest"
                        : "%s is not in a singer's folder; use DIR/<singer>/, or --singer NAME",
                    input->name);
    }
    return ws_record_file_failure(record, status, error);
}

static void put_outcome(enroll_run *run, const ws_enrolment *enrolment, const char *singer,
                        ws_object result) {
    const bool has_voice = enrolment->excerpt.voice_s > 0;
    ws_put_text(result, "status",
                !has_voice          ? "no_voice"
                : !enrolment->id    ? "skipped"
                : enrolment->is_new ? "enrolled"
                                    : "unchanged");
    ws_put_text(result, "singer", singer);
    ws_put_number(result, "voice_s", enrolment->excerpt.voice_s, 2);
    ws_put_number(result, "duration_s", enrolment->excerpt.duration_s, 3);
    ws_put_number(result, "kept_s", enrolment->kept_s, 2);
    ws_add_warning(result, enrolment->warning);
    if (!has_voice) {
        ws_job_say(run->job, WHOSINGS_WARNING, "%s has no voice, so it was not enrolled",
                   enrolment->input->name);
    } else if (enrolment->dispute && enrolment->id) {
        WS_FREED char *sentence =
            ws_text_format("%s was enrolled, but %s", enrolment->input->name, enrolment->dispute);
        ws_add_warning(result, run->job->options.force ? nullptr : sentence);
    } else if (enrolment->dispute) {
        ws_put_text(result, "reason", enrolment->dispute);
        ws_job_say(run->job, WHOSINGS_WARNING, "%s was not enrolled: %s", enrolment->input->name,
                   enrolment->dispute);
    } else if (enrolment->kept_s == 0) {
        ws_put_text(result, "reason", "none of it is kept, since five minutes are full");
    }
}

/* `singer` is null for the inputs that have none. */
[[nodiscard]] static int complete_records(enroll_run *run, size_t end, const char *singer,
                                          ws_error *error) {
    size_t enrolled_count = 0;
    size_t unkept_count = 0;
    for (; run->first_uncommitted < end; run->first_uncommitted++) {
        const size_t input = run->turns.items[run->first_uncommitted].input;
        ws_enrolment *enrolment = &run->enrolments.items[run->first_uncommitted];
        const ws_object result = ws_record_top(&run->records.items[input]);
        if (strcmp(ws_get_text(result, "status"), "skipped") == 0 && !ws_job_is_brief(run->job)) {
            ws_job_say(run->job, WHOSINGS_NOTE, "%s was not enrolled: %s", enrolment->input->name,
                       ws_get_text(result, "reason"));
        }
        if (!*ws_get_text(result, "error") && singer) {
            put_outcome(run, enrolment, singer, result);
        }
        enrolled_count += enrolment->id != 0;
        unkept_count += enrolment->is_new && enrolment->kept_s == 0;
        ws_enrolment_free(enrolment);
        run->is_complete.items[input] = true;
    }
    if (unkept_count) {
        ws_job_say(run->job, WHOSINGS_WARNING,
                   "a singer keeps five minutes of sound, so nothing is kept of the %zu new "
                   "recording%s of \"%s\" with the least voice",
                   unkept_count, ws_plural(unkept_count), singer);
    }
    return enrolled_count ? ws_labels_add(&run->enrolled, singer, &(size_t){}, error) : 0;
}

[[nodiscard]] static int commit(enroll_run *run, size_t end, ws_error *error) {
    ws_enrolment *group = run->enrolments.items + run->first_uncommitted;
    const size_t singer = run->turns.items[end - 1].singer;
    if (singer == NO_SINGER) {
        return complete_records(run, end, nullptr, error);
    }
    const ws_options *options = &run->job->options;
    ws_enrolment_batch batch = {run->singers.names.items[singer],
                                options->singer_tag || (!options->singer && !group->input->singer),
                                .disputes = options->force || options->singer ? WS_SHARE_DISPUTED
                                                                              : WS_LEAVE_DISPUTED};
    const int status =
        ws_enrolments_commit(run->store, &batch, group, end - run->first_uncommitted, error);
    WS_FREED char *renamed_to = batch.renamed_to;
    WS_TRY(status);
    if (renamed_to) {
        ws_job_say(run->job, WHOSINGS_NOTE, "\"%s\" is now called \"%s\"", batch.singer,
                   renamed_to);
    }
    return complete_records(run, end, renamed_to ? renamed_to : batch.singer, error);
}

[[nodiscard]] static int commit_if_last(void *context, size_t index, ws_error *error) {
    enroll_run *run = context;
    WS_TRY(ws_enrolments_settle(run->store, run->enrolments.items + run->first_uncommitted,
                                index + 1 - run->first_uncommitted, error));
    if (index + 1 < run->turns.count &&
        run->turns.items[index + 1].singer == run->turns.items[index].singer) {
        return 0;
    }
    WS_TRY(commit(run, index + 1, error));
    while (run->emitted_count < run->records.count && run->is_complete.items[run->emitted_count]) {
        WS_TRY(ws_job_emit(run->job, &run->records.items[run->emitted_count++], error));
    }
    return ws_job_flush(run->job, error);
}

/* This also fills the cache, so that the first `identify` does not wait for it. */
[[nodiscard]] static int advise(enroll_run *run, ws_error *error) {
    whosings *context = &run->job->context;
    if (context->classifier_method || !run->enrolled.names.count) {
        return 0;
    }
    ws_catalog catalog;
    ws_context_forget(context);
    WS_TRY(ws_context_catalog(context, &catalog, error));
    WS_TRY(ws_context_load_singers(context, error));
    return run->job->options.quiet ? 0
                                   : ws_advise(&catalog, &context->singers, &run->enrolled, error);
}

[[nodiscard]] static int enroll(enroll_run *run, ws_error *error) {
    ws_job *job = run->job;
    if (job->options.singer && job->options.singer_tag) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE,
                       "enroll takes --singer or --singer-tag, not both");
    }
    WS_TRY(ws_job_store(job, &run->store, error));
    if (job->options.singer_tag) {
        ws_catalog catalog;
        WS_TRY(ws_context_catalog(&job->context, &catalog, error));
        WS_TRY(ws_context_load_singers(&job->context, error));
        WS_TRY(ws_name_by_tag(&catalog, &job->context.singers, &job->inputs,
                              job->options.singer_tag, &run->by_tag, error));
    }
    WS_TRY(plan(run, error));
    WS_TRY(ws_job_open_analyser(job, WHOSINGS_NOTES, &run->scored, error));
    WS_TRY(ws_job_run_tasks(job, run->turns.count, listen_to, commit_if_last, run, error));
    return advise(run, error);
}

[[nodiscard]] static int run_command(ws_job *job, ws_error *error) {
    enroll_run run = {.job = job};
    const int status = enroll(&run, error);
    for (size_t i = 0; i < run.enrolments.count; i++) {
        ws_enrolment_free(&run.enrolments.items[i]);
    }
    for (size_t i = 0; i < run.records.count; i++) {
        ws_record_free(&run.records.items[i]);
    }
    free(run.turns.items);
    free(run.enrolments.items);
    free(run.records.items);
    free(run.is_complete.items);
    ws_labels_free(&run.singers);
    ws_labels_free(&run.enrolled);
    ws_tag_names_free(&run.by_tag);
    ws_analyser_close(&run.scored);
    return status;
}

const ws_command ws_command_enroll = {
    .info = {.name = "enroll",
             .usage =
                 "DIR\n--singer NAME AUDIO...\n--singer-tag artist AUDIO...\n--manifest FILE.csv",
             .summary = "learn singers from their recordings",
             .details = "DIR/<singer>/ holds that singer's recordings. More recordings add to a "
                        "singer, and one\nthat is enrolled again changes nothing. One that another "
                        "singer has is "
                        "skipped, unless --singer\nor --force says that both sing. With a score, "
                        "it also learns how "
                        "the singer misses notes.",
             .arguments = WHOSINGS_TAKES_AUDIO,
             .writes_database = true,
             .may_be_served = true},
    .order = 10,
    .options = WS_WITH(SINGER) | WS_WITH(SINGER_TAG) | WS_WITH(SCORE) | WS_WITH(TRACK) |
               WS_WITH(METHOD) | WS_WITH(SEPARATION),
    .summed_up_as = "recording",
    .table = {.columns = WS_COLUMNS({.key = "file"}, {.key = "status", .width = 9},
                                    {.key = "voice_s", .decimals = 1}, {.key = "singer"})},
    .csv = {.columns = WS_COLUMNS({.key = "singer"}, {.key = "voice_s"}, {.key = "duration_s"},
                                  {.key = "reason"}, {.key = "kept_s"})},
    .run = run_command,
};
