/* One pass of the voice network feeds the stems, the picture, the melody, the notes and the
 * embedding. The page holds the fields that identify, timeline, intonation and notes print. */
#include "output/report.h"
#include "jobs/analysing.h"
#include "output/note_fields.h"
#include "output/singer_fields.h"
#include "store/singers.h"

/* A page takes about 6 MB a minute, and a browser holds several copies of it. */
constexpr int MAX_MINUTES = 30;

typedef struct {
    ws_job *job;
    const ws_input *input;
    ws_analyser analyser;
    ws_analysis analysis;
    ws_report_sound sound;
    ws_report_picture picture;
    ws_record facts;
} reporting;

[[nodiscard]] static int fail_too_long(const reporting *own, ws_error *error) {
    return ws_fail(error, WHOSINGS_ERROR_INPUT,
                   "%s is longer than the %d minutes that a report holds; choose a part with "
                   "--start and --end",
                   own->input->name, MAX_MINUTES);
}

[[nodiscard]] static int open_sound(void *context, ws_reader *reader, ws_error *error) {
    reporting *own = context;
    return ws_reader_is_longer(reader, MAX_MINUTES * 60)
               ? fail_too_long(own, error)
               : ws_report_sound_open(&own->sound, ws_reader_about(reader), error);
}

[[nodiscard]] static int take_frame(void *context, const ws_voice_frame *frame, ws_error *error) {
    reporting *own = context;
    return (double)frame->index * WS_VOICE_HOP_S > MAX_MINUTES * 60
               ? fail_too_long(own, error)
               : ws_report_picture_add(&own->picture, frame, error);
}

[[nodiscard]] static int listen(reporting *own, ws_error *error) {
    ws_store *store = nullptr;
    int64_t singer_count = 0;
    WS_TRY(ws_job_store(own->job, &store, error));
    WS_TRY(ws_store_count_singers(store, &singer_count, error));
    ws_query query = ws_job_query(own->job, WHOSINGS_STEMS | WHOSINGS_MELODY | WHOSINGS_NOTES |
                                                WHOSINGS_INTONATION | WHOSINGS_TIMELINE |
                                                (singer_count ? WHOSINGS_IDENTITY : 0));
    query.keeps_chroma = false;
    WS_TRY(ws_job_open_query(own->job, &query, &own->analyser, error));
    const ws_taps taps = {open_sound,
                          own,
                          ws_report_sound_sink(&own->sound),
                          {take_frame, own},
                          .masks = WS_ALL_MASKS};
    WS_TRY(ws_analyse(&own->analyser, own->input, &taps, &own->analysis, error));
    return ws_report_sound_finish(&own->sound, error);
}

/* A page gets passed on, so it names files without their folders. */
static void put_facts(reporting *own) {
    const whosings_analysis *found = &own->analysis.result;
    const char *name = ws_path_name(own->input->name);
    const char *score = own->job->options.score.name;
    const char *warning = found->warning;
    const size_t folder_length = (size_t)(name - own->input->name);
    const ws_object top = ws_record_start(&own->facts, name);
    ws_put_text(top, "score", score ? ws_path_name(score) : nullptr);
    ws_add_warning(top, warning ? warning + strnlen(warning, folder_length) : nullptr);
    ws_put_number(top, "start_s", found->start_s, 3);
    ws_put_number(top, "duration_s", found->duration_s, 3);
    ws_report_picture_describe(ws_put_object(top, "picture"));
    ws_put_text(top, "status", found->voice_s > 0 ? "ok" : "no_voice");
    ws_put_series(top, "hz", found->melody->hz, found->melody->count, 1);
    ws_put_intonation(ws_put_object(top, "intonation"), found->intonation, false);
    if (found->intonation->grading == WHOSINGS_SCORE_MISMATCH) {
        ws_put_notes(ws_put_object(top, "notes"), found->notes);
    }
    if (found->identity) {
        ws_put_identity(ws_put_object(top, "identify"), found->identity);
    }
    ws_put_timeline(ws_put_object(top, "timeline"), found->timeline);
}

[[nodiscard]] static int write_page(reporting *own, ws_sink *sink, ws_object result,
                                    ws_error *error) {
    WS_TRY(listen(own, error));
    put_facts(own);
    ws_put_text(result, "status", ws_get_text(ws_record_top(&own->facts), "status"));
    ws_put_text(result, "output", own->job->options.output);
    ws_add_warning(result, own->analysis.result.warning);
    ws_add_warning(result, own->analysis.score->warning);
    return ws_write_report(sink, &own->facts, &own->picture, &own->sound, error);
}

[[nodiscard]] static int deliver(reporting *own, ws_object result, ws_error *error) {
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

[[nodiscard]] static int work(ws_job *job, void *, size_t index, ws_object result,
                              ws_error *error) {
    reporting own = {.job = job, .input = &job->inputs.items[index]};
    const int status = deliver(&own, result, error);
    ws_record_free(&own.facts);
    ws_analysis_free(&own.analysis);
    ws_analyser_close(&own.analyser);
    ws_report_picture_free(&own.picture);
    ws_report_sound_free(&own.sound);
    return status;
}

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    if (job->inputs.count != 1) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE, "report takes one recording, not %zu",
                       job->inputs.count);
    }
    if (job->options.csv && strcmp(job->options.output, "-") == 0) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE, "choose one of --csv and -o -");
    }
    return ws_job_each_input(job, work, nullptr, nullptr, error);
}

const ws_command ws_command_report = {
    .info = {.name = "report",
             .usage = "FILE -o OUT.html",
             .summary = "make one page to look at and listen to",
             .details = "The page works offline, and holds the recording. -o - prints it.",
             .arguments = WHOSINGS_TAKES_AUDIO,
             .may_be_served = true},
    .order = 160,
    .options =
        WS_WITH(SCORE) | WS_WITH(TRACK) | WS_WITH(OWN_TUNING) | WS_WITH(A4) | WS_WITH(THRESHOLD),
    .required_options = WS_WITH(OUTPUT),
    .table = {.columns = WS_COLUMNS({.key = "file"}, {.key = "status"}, {.key = "output"})},
    .csv = {.columns = WS_COLUMNS({.key = "output"})},
    .run = run,
};
