#include "catalog/tag_names.h"

#include "audio/tags.h"
#include "catalog/collection.h"
#include "singer/act.h"
#include "singer/credits.h"
#include "store/singers.h"

/* Less voice than this may be a sample, or an instrument that was taken for one. */
constexpr double LEAST_VOICE_SHARE = 0.08;

typedef struct {
    char *tag, *title;
    char *failure;
    bool names_compilation;
    size_t act;
    ws_profile lead;
} tagged_file;

/* An enrolled singer who has or had an act's name, alone or with a voice's number. */
typedef struct {
    size_t act;
    size_t number; /* from 1 */
    size_t singer; /* among the singers, or SIZE_MAX if no voice of theirs is heard */
} member;

typedef struct {
    const ws_catalog *catalog;
    const ws_singers *singers;
    const ws_inputs *inputs;
    const char *tag;
    ws_tag_names *names;
    ws_labels acts; /* those of these files come first */
    WS_ARRAY(tagged_file) files;
    WS_ARRAY(member) members;
} naming;

static void free_naming(naming *run) {
    for (tagged_file *file = run->files.items; file < run->files.items + run->files.count; file++) {
        free(file->tag);
        free(file->title);
        free(file->failure);
    }
    free(run->files.items);
    free(run->members.items);
    ws_labels_free(&run->acts);
}

static void skip(const naming *run, size_t index, const char *reason) {
    run->names->list.items[index] = (ws_tag_name){nullptr, "skipped", reason};
}

[[nodiscard]] static int keep_failure(tagged_file *file, int status, ws_error *error) {
    if (!ws_is_file_failure(status)) {
        return status;
    }
    return (file->failure = strdup(error->message)) ? 0 : ws_fail_memory(error);
}

[[nodiscard]] static int read_tags(const naming *run, size_t index, ws_error *error) {
    const ws_input *input = &run->inputs->items[index];
    tagged_file *file = &run->files.items[index];
    if (input->kind == WS_INPUT_DESCRIPTOR) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT,
                       "%s is a pipe, and --singer-tag reads each file twice", input->name);
    }
    WS_SCOPED(ws_tags_free) ws_tags tags = {};
    WS_TRY(input->kind == WS_INPUT_SAMPLES ? 0 : ws_tags_read_file(input, &tags, error));
    const char *tag = ws_tag(&tags, run->tag);
    const char *title = ws_tag(&tags, "title");
    file->names_compilation = ws_tags_name_compilation(&tags, tag);
    file->tag = strdup(tag ? tag : "");
    file->title = strdup(title ? title : "");
    return file->tag && file->title ? 0 : ws_fail_memory(error);
}

[[nodiscard]] static int read_file(void *context, size_t index, ws_error *error) {
    const naming *run = context;
    return keep_failure(&run->files.items[index], read_tags(run, index, error), error);
}

[[nodiscard]] static int number_act(void *context, size_t index, ws_error *error) {
    naming *run = context;
    tagged_file *file = &run->files.items[index];
    return file->failure ? 0 : ws_labels_add(&run->acts, file->tag, &file->act, error);
}

[[nodiscard]] static int take_alias(void *context, const char *folded, const char *name,
                                    ws_error *error) {
    naming *run = context;
    const char *mark = strstr(folded, WS_VOICE_MARK);
    const size_t number = mark ? strtoul(mark + strlen(WS_VOICE_MARK), nullptr, 10) : 0;
    member found = {
        ws_labels_find(&run->acts, folded, number ? (size_t)(mark - folded) : strlen(folded)),
        .number = WS_MAX(number, 1)};
    if (found.act == SIZE_MAX) {
        return number ? 0 : ws_labels_add(&run->acts, folded, &found.act, error);
    }
    const int status = ws_singers_find(run->singers, name, &found.singer, error);
    found.singer = status ? SIZE_MAX : found.singer;
    return status == WHOSINGS_ERROR_MEMORY ? status : ws_array_push(&run->members, found, error);
}

[[nodiscard]] static int hear(const naming *run, size_t index, ws_error *error) {
    tagged_file *file = &run->files.items[index];
    ws_credit credit = WS_CREDIT_NOBODY;
    WS_TRY(ws_credit_read(&run->acts, file->tag, file->title, &credit, error));
    if (credit != WS_CREDIT_ONE_ACT || file->names_compilation) {
        skip(run, index,
             credit == WS_CREDIT_GUESTS   ? "it credits more than one act"
             : credit == WS_CREDIT_NOBODY ? "its tag names nobody"
                                          : "its tag names a compilation");
        return 0;
    }
    const int status = ws_check_singer_name(file->tag, error);
    WS_TRY(status == WHOSINGS_ERROR_USAGE ? WHOSINGS_ERROR_INPUT : status);
    const ws_extractor *extractor = &run->catalog->extractor;
    WS_SCOPED(ws_extraction_free) ws_extraction heard = {};
    WS_TRY(ws_extract(extractor, &run->inputs->items[index], &heard, nullptr, error));
    if (!heard.cells.count) {
        run->names->list.items[index] = (ws_tag_name){nullptr, "no_voice", "it has no voice"};
        return 0;
    }
    if (heard.voice_s < LEAST_VOICE_SHARE * heard.duration_s) {
        skip(run, index, "it is almost all instrumental");
        return 0;
    }
    return ws_cells_lead(extractor->scorer, heard.cells.items, heard.cells.count, &file->lead,
                         error);
}

[[nodiscard]] static int hear_file(void *context, size_t index, ws_error *error) {
    const naming *run = context;
    tagged_file *file = &run->files.items[index];
    return file->failure ? 0 : keep_failure(file, hear(run, index, error), error);
}

[[nodiscard]] static int report_failure(void *context, size_t index, ws_error *error) {
    const naming *run = context;
    char *failure = WS_TAKE(run->files.items[index].failure);
    if (failure) {
        run->names->list.items[index] = (ws_tag_name){nullptr, "error", failure};
    }
    return !failure || ws_strings_keep(&run->names->texts, failure) ? 0 : ws_fail_memory(error);
}

/* The act's enrolled singer whom the track sounds most like, or null. */
static const char *match_member(const naming *run, const tagged_file *file) {
    const ws_gallery *gallery = run->singers->gallery;
    double most = ws_log_odds(WS_SAME_ACT_THRESHOLD);
    const char *name = nullptr;
    for (size_t i = 0; i < run->members.count; i++) {
        const member *next = &run->members.items[i];
        if (next->act == file->act && next->singer != SIZE_MAX) {
            const double evidence =
                ws_evidence(gallery->scorer, &file->lead, &gallery->singers[next->singer]);
            name = evidence > most ? run->singers->names.items[next->singer] : name;
            most = WS_MAX(most, evidence);
        }
    }
    return name;
}

static size_t last_number(const naming *run, size_t act) {
    size_t last = 0;
    for (size_t i = 0; i < run->members.count; i++) {
        last = run->members.items[i].act == act ? WS_MAX(last, run->members.items[i].number) : last;
    }
    return last;
}

[[nodiscard]] static int give_name(const naming *run, size_t index, const char *name, size_t number,
                                   ws_error *error) {
    const char *kept = run->names->list.items[index].singer = ws_strings_keep(
        &run->names->texts,
        number > 1 ? ws_text_format("%s%s%zu)", name, WS_VOICE_MARK, number) : strdup(name));
    return kept ? 0 : ws_fail_memory(error);
}

[[nodiscard]] static int name_act(const naming *run, size_t act, ws_error *error) {
    WS_FREED WS_ARRAY(size_t) unmatched = {};
    WS_FREED WS_ARRAY(size_t) ranks = {};
    WS_FREED ws_profiles leads = {};
    for (size_t i = 0; i < run->files.count; i++) {
        const tagged_file *file = &run->files.items[i];
        if (file->act == act && !run->names->list.items[i].status) {
            const char *singer = match_member(run, file);
            WS_TRY(singer ? give_name(run, i, singer, 1, error)
                          : ws_array_push(&unmatched, i, error));
            WS_TRY(singer ? 0 : ws_array_push(&leads, file->lead, error));
        }
    }
    size_t voice_count = 0;
    WS_TRY(ws_array_append(&ranks, nullptr, leads.count, error));
    WS_TRY(ws_act_sort(run->catalog->extractor.scorer, leads.items, leads.count, ranks.items,
                       &voice_count, error));
    const size_t last = last_number(run, act);
    for (size_t i = 0; i < unmatched.count; i++) {
        if (ranks.items[i] != WS_NO_VOICE_OF_ACT && (!last || unmatched.count > 1)) {
            WS_TRY(give_name(run, unmatched.items[i], run->acts.names.items[act],
                             last + 1 + ranks.items[i], error));
        } else {
            skip(run, unmatched.items[i],
                 voice_count || last ? "it sounds unlike the other tracks with its tag"
                                     : "the tracks with its tag have no voice in common");
        }
    }
    return 0;
}

int ws_name_by_tag(const ws_catalog *catalog, const ws_singers *singers, const ws_inputs *inputs,
                   const char *tag, ws_tag_names *names, ws_error *error) {
    WS_SCOPED(free_naming) naming run = {catalog, singers, inputs, tag, .names = names};
    WS_TRY(ws_array_append(&names->list, nullptr, inputs->count, error));
    WS_TRY(ws_array_append(&run.files, nullptr, inputs->count, error));
    WS_TRY(ws_catalog_run(catalog, inputs->count, read_file, number_act, &run, error));
    const size_t act_count = run.acts.names.count;
    WS_TRY(ws_store_each_alias(catalog->store, take_alias, &run, error));
    WS_TRY(ws_collection_artists(catalog, &run.acts, error));
    WS_TRY(ws_catalog_run(catalog, inputs->count, hear_file, report_failure, &run, error));
    for (size_t act = 0; act < act_count; act++) {
        WS_TRY(name_act(&run, act, error));
    }
    return 0;
}

void ws_tag_names_free(ws_tag_names *names) {
    ws_array_free(&names->list);
    ws_strings_free(&names->texts);
}
