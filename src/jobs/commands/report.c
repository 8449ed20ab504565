/* The page shows what identify, timeline and intonation print, so it cannot disagree with them. */
#include "output/report.h"
#include "audio/source.h"
#include "jobs/separator.h"
#include "jobs/subjob.h"
#include "store/singers.h"
#include "voice/melody.h"

#include <jansson.h>
#include <string.h>
#include <sys/stat.h>

/* A page takes about 6 MB a minute, and a browser holds several copies of it. */
enum {
    MAX_MINUTES = 30,
    MAX_PIPE_MIB = 2048
};

enum {
    INTONATION,
    IDENTIFY,
    TIMELINE,
    NOTES, /* asked for only if the score was not sung */
    ANSWER_COUNT
};
static const char *const COMMANDS[] = {[INTONATION] = "intonation",
                                       [IDENTIFY] = "identify",
                                       [TIMELINE] = "timeline",
                                       [NOTES] = "notes"};

typedef struct {
    ws_job *job;
    const ws_separator *separator;
    ws_input input;
    ws_bytes piped;
    ws_reader *reader;
    ws_report_sound sound;
    ws_report_picture picture;
    ws_melody melody;
    json_t *answers[ANSWER_COUNT];
} reporting;

/* The input is read several times. */
static int hold_if_piped(reporting *own, ws_error *error) {
    ws_input *input = &own->input;
    struct stat info;
    if (input->kind == WS_INPUT_DESCRIPTOR ||
        (input->kind == WS_INPUT_PATH && stat(input->name, &info) == 0 && !S_ISREG(info.st_mode))) {
        WS_TRY(ws_input_read_bytes(input, MAX_PIPE_MIB, &own->piped, error));
        input->kind = WS_INPUT_BYTES;
        input->bytes = own->piped.items;
        input->size = own->piped.count;
    }
    return 0;
}

static int take_frame(void *context, const ws_voice_frame *frame, ws_error *error) {
    reporting *own = context;
    if ((double)frame->index * WS_VOICE_HOP_S > MAX_MINUTES * 60) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT,
                       "%s is longer than the %d minutes that a report holds; choose a part with "
                       "--start and --end",
                       own->input.name, MAX_MINUTES);
    }
    WS_TRY(ws_report_picture_add(&own->picture, frame, error));
    return ws_melody_sink(&own->melody).take(&own->melody, frame, error);
}

static int listen(reporting *own, ws_error *error) {
    WS_TRY(ws_reader_open(&own->input, WS_READ_NATIVE, &own->reader, error));
    WS_TRY(ws_report_sound_open(&own->sound, ws_reader_about(own->reader), error));
    const ws_split wanted = {ws_report_sound_sink(&own->sound), {take_frame, own}, false};
    WS_TRY(own->separator->separation->split(own->separator->state, own->reader, &wanted, error));
    return ws_report_sound_finish(&own->sound, error);
}

static int ask(reporting *own, size_t answer, ws_error *error) {
    ws_options options = own->job->options;
    options.output = NULL;
    if (answer != INTONATION) {
        options.score = (ws_input){0};
    }
    return ws_run_subjob(COMMANDS[answer], &options, &own->input, &own->answers[answer], error);
}

static int listen_or_ask(void *own, size_t index, ws_error *error) {
    return index ? ask(own, index - 1, error) : listen(own, error);
}

static int note_singer(void *has_singers, const ws_singer_row *singer, ws_error *error) {
    (void)singer;
    (void)error;
    *(bool *)has_singers = true;
    return 0;
}

static int analyse(reporting *own, ws_error *error) {
    ws_store *store = NULL;
    bool has_singers = false;
    WS_TRY(ws_job_store(own->job, &store, error));
    WS_TRY(ws_store_each_singer(store, NULL, note_singer, &has_singers, error));
    WS_TRY(hold_if_piped(own, error));
    const size_t answer_count = (has_singers ? TIMELINE : INTONATION) + 1;
    WS_TRY(ws_job_run_tasks(own->job, 1 + answer_count, listen_or_ask, NULL, own, error));
    const char *status = json_string_value(json_object_get(own->answers[INTONATION], "status"));
    return strcmp(status, "score_mismatch") == 0 ? ask(own, NOTES, error) : 0;
}

/* A page gets passed on, so it names files without their folders. */
static void put_facts(reporting *own, ws_record *facts) {
    const char *name = ws_path_name(own->input.name);
    const char *score = own->job->options.score.name;
    const char *warning = ws_reader_warning(own->reader);
    const size_t folder_length = (size_t)(name - own->input.name);
    const ws_object top = ws_record_start(facts, name);
    ws_put_text(top, "score", score ? ws_path_name(score) : NULL);
    ws_add_warning(top, warning ? warning + strnlen(warning, folder_length) : NULL);
    ws_put_number(top, "start_s", ws_reader_about(own->reader)->start_s, 3);
    ws_put_number(top, "duration_s", ws_reader_about(own->reader)->duration_s, 3);
    ws_report_picture_describe(ws_put_object(top, "picture"));
    ws_put_text(top, "status", ws_melody_settle(&own->melody) ? "ok" : "no_voice");
    ws_put_series(top, "hz", &own->melody.pitch_hz, 1);
    for (size_t i = 0; i < ANSWER_COUNT; i++) {
        if (own->answers[i]) {
            json_object_del(own->answers[i], "file");
            json_object_del(own->answers[i], "warnings");
            facts->is_out_of_memory |=
                json_object_set(top.fields, COMMANDS[i], own->answers[i]) < 0;
        }
    }
}

static int write_page(reporting *own, ws_sink *sink, ws_object result, ws_error *error) {
    WS_TRY(analyse(own, error));
    ws_record facts;
    put_facts(own, &facts);
    ws_put_text(result, "status", ws_get_text(ws_record_top(&facts), "status"));
    ws_put_text(result, "output", own->job->options.output);
    ws_add_warning(result, ws_reader_warning(own->reader));
    const int status = ws_write_report(sink, &facts, &own->picture, &own->sound, error);
    ws_record_free(&facts);
    return status;
}

static int deliver(reporting *own, ws_object result, ws_error *error) {
    ws_job *job = own->job;
    if (strcmp(job->options.output, "-") == 0) {
        WS_TRY(write_page(own, &job->renderer.sink, result, error));
        ws_record_free(result.record);
        return 0;
    }
    ws_file file;
    WS_TRY(ws_job_create_file(job, job->options.output, &file, error));
    ws_sink sink = ws_sink_for_stream(file.stream);
    return ws_file_close(&file, write_page(own, &sink, result, error), error);
}

static int work(ws_job *job, void *separator, size_t index, ws_object result, ws_error *error) {
    reporting own = {.job = job, .separator = separator, .input = job->inputs.items[index]};
    const int status = deliver(&own, result, error);
    for (size_t i = 0; i < ANSWER_COUNT; i++) {
        json_decref(own.answers[i]);
    }
    ws_melody_free(&own.melody);
    ws_report_picture_free(&own.picture);
    ws_report_sound_free(&own.sound);
    ws_reader_close(own.reader);
    free(own.piped.items);
    return status;
}

static int run(ws_job *job, ws_error *error) {
    if (job->inputs.count != 1) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE, "report takes one recording, not %zu",
                       job->inputs.count);
    }
    if (job->options.csv && strcmp(job->options.output, "-") == 0) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE, "choose one of --csv and -o -");
    }
    return ws_job_separate_each(job, work, error);
}

const ws_command ws_command_report = {
    .info = {.name = "report",
             .usage = "FILE -o OUT.html",
             .summary = "make one page to look at and listen to",
             .details = "The page works offline, and holds the recording. -o - prints it.",
             .arguments = WHOSINGS_TAKES_AUDIO},
    .order = 160,
    .options = WS_WITH(SCORE) | WS_WITH(TRACK) | WS_WITH(OWN_TUNING) | WS_WITH(THRESHOLD),
    .required_options = WS_WITH(OUTPUT),
    .table = {.columns = WS_COLUMNS({.key = "file"}, {.key = "status"}, {.key = "output"})},
    .csv = {.columns = WS_COLUMNS({.key = "output"})},
    .run = run,
};
