#include "jobs/tag_names.h"

#include "base/labels.h"
#include "singer/credits.h"
#include "singer/extractor.h"
#include "singer/grouping.h"
#include "singer/track.h"
#include "store/singers.h"

#include <string.h>

/* Less voice than this may be a sample, or an instrument that was taken for one. */
constexpr double LEAST_VOICE_SHARE = 0.08;

typedef struct {
    char *text; /* the tag, or an error */
    size_t act;
    ws_profile lead;
} heard_track;

typedef struct {
    ws_job *job;
    ws_tag_names *names;
    ws_extractor extractor;
    ws_labels acts;
    WS_ARRAY(heard_track) tracks;
    /* Of one act. */
    WS_ARRAY(size_t) members;
    WS_ARRAY(ws_profile) leads;
    WS_ARRAY(size_t) groups;
    WS_ARRAY(size_t) sizes;
} naming;

[[nodiscard]] static int hear(const naming *run, ws_reader *reader, heard_track *track,
                              ws_tag_name *name, ws_error *error) {
    const char *tag = ws_reader_tag(reader, run->job->options.singer_tag);
    ws_credit credit = WS_CREDIT_NOBODY;
    WS_TRY(ws_credit_read(tag, ws_reader_tag(reader, "title"), &credit, error));
    if (credit != WS_CREDIT_ONE_ACT) {
        *name = (ws_tag_name){nullptr, "skipped",
                              credit == WS_CREDIT_GUESTS ? "it credits more than one act"
                                                         : "its tag names nobody"};
        return 0;
    }
    WS_TRY(ws_check_singer_name(tag, error) ? WHOSINGS_ERROR_INPUT : 0);
    if (!(track->text = strdup(tag))) {
        return ws_fail_memory(error);
    }
    ws_extraction features = {};
    int status = ws_extract_from(&run->extractor, reader, &features, error);
    if (!features.cells.count) {
        *name = (ws_tag_name){nullptr, "no_voice", "it has no voice"};
    } else if (features.voice_s < LEAST_VOICE_SHARE * ws_reader_about(reader)->duration_s) {
        *name = (ws_tag_name){nullptr, "skipped", "it is almost all instrumental"};
    } else if (!status) {
        status = ws_cells_lead(run->extractor.scorer, features.cells.items, features.cells.count,
                               &track->lead, error);
    }
    ws_extraction_free(&features);
    return status;
}

[[nodiscard]] static int hear_input(void *context, size_t index, ws_error *error) {
    const naming *run = context;
    const ws_input *input = &run->job->inputs.items[index];
    heard_track *track = &run->tracks.items[index];
    ws_reader *reader = nullptr;
    int status = input->kind == WS_INPUT_DESCRIPTOR
                     ? ws_fail(error, WHOSINGS_ERROR_INPUT,
                               "%s is a pipe, and --singer-tag reads each file twice", input->name)
                     : ws_reader_open(input, WS_READ_MONO_16K, &reader, error);
    status = status ? status : hear(run, reader, track, &run->names->list.items[index], error);
    ws_reader_close(reader);
    if (!ws_is_file_failure(status)) {
        return status;
    }
    free(track->text);
    track->text = strdup(error->message);
    run->names->list.items[index] = (ws_tag_name){nullptr, "error", track->text};
    return track->text ? 0 : ws_fail_memory(error);
}

[[nodiscard]] static int number_act(void *context, size_t index, ws_error *error) {
    naming *run = context;
    heard_track *track = &run->tracks.items[index];
    char *text = track->text;
    track->text = nullptr;
    track->act = SIZE_MAX;
    if (text && !ws_strings_keep(&run->names->texts, text)) {
        return ws_fail_memory(error);
    }
    return run->names->list.items[index].status
               ? 0
               : ws_labels_add(&run->acts, text, &track->act, error);
}

/* From 1 for the group with the most tracks. */
static size_t rank_of(const naming *run, size_t group) {
    const size_t *sizes = run->sizes.items;
    size_t rank = 1;
    for (size_t other = 0; other < run->sizes.count; other++) {
        rank += sizes[other] > sizes[group] || (sizes[other] == sizes[group] && other < group);
    }
    return rank;
}

[[nodiscard]] static int name_member(naming *run, const char *act, size_t member, ws_error *error) {
    const size_t group = run->groups.items[member];
    const size_t rank = rank_of(run, group);
    ws_tag_name *name = &run->names->list.items[run->members.items[member]];
    if (rank > 1 && run->sizes.items[group] == 1) {
        *name = (ws_tag_name){nullptr, "skipped", "it sounds unlike the other tracks with its tag"};
        return 0;
    }
    name->singer = ws_strings_keep(
        &run->names->texts, rank == 1 ? strdup(act) : ws_text_format("%s (voice %zu)", act, rank));
    return name->singer ? 0 : ws_fail_memory(error);
}

[[nodiscard]] static int name_act(naming *run, size_t act, ws_error *error) {
    run->members.count = run->leads.count = run->groups.count = run->sizes.count = 0;
    for (size_t i = 0; i < run->tracks.count; i++) {
        if (run->tracks.items[i].act == act) {
            WS_TRY(ws_array_push(&run->members, i, error));
            WS_TRY(ws_array_push(&run->leads, run->tracks.items[i].lead, error));
        }
    }
    const size_t count = run->members.count;
    WS_TRY(ws_array_append(&run->groups, nullptr, count, error));
    WS_TRY(ws_array_append(&run->sizes, nullptr, count, error));
    WS_TRY(ws_group_voices(run->extractor.scorer, run->leads.items, count,
                           ws_log_odds(WS_SAME_ACT_THRESHOLD), run->groups.items, error));
    for (size_t i = 0; i < count; i++) {
        run->sizes.items[run->groups.items[i]]++;
    }
    for (size_t i = 0; i < count; i++) {
        WS_TRY(name_member(run, run->acts.names.items[act], i, error));
    }
    return 0;
}

[[nodiscard]] static int name_all(naming *run, ws_error *error) {
    ws_job *job = run->job;
    WS_TRY(
        ws_models_extractor(&job->context.models, job->context.separation, &run->extractor, error));
    WS_TRY(ws_array_append(&run->names->list, nullptr, job->inputs.count, error));
    WS_TRY(ws_array_append(&run->tracks, nullptr, job->inputs.count, error));
    WS_TRY(ws_job_run_tasks(job, job->inputs.count, hear_input, number_act, run, error));
    for (size_t act = 0; act < run->acts.names.count; act++) {
        WS_TRY(name_act(run, act, error));
    }
    return 0;
}

int ws_name_by_tag(ws_job *job, ws_tag_names *names, ws_error *error) {
    naming run = {.job = job, .names = names};
    const int status = name_all(&run, error);
    for (size_t i = 0; i < run.tracks.count; i++) {
        free(run.tracks.items[i].text);
    }
    free(run.tracks.items);
    free(run.members.items);
    free(run.leads.items);
    free(run.groups.items);
    free(run.sizes.items);
    ws_labels_free(&run.acts);
    return status;
}

void ws_tag_names_free(ws_tag_names *names) {
    ws_array_free(&names->list);
    ws_strings_free(&names->texts);
}
