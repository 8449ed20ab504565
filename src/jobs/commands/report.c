/* One pass of the voice network feeds the stems, the picture, the melody, the notes and the
 * embedding. The page holds the fields that identify, timeline, intonation and notes print. */
#include "output/report.h"
#include "jobs/judge.h"
#include "jobs/singer_fields.h"
#include "notes/note_stream.h"
#include "output/note_fields.h"
#include "store/singers.h"
#include "voice/melody.h"

#include <string.h>

/* A page takes about 6 MB a minute, and a browser holds several copies of it. */
constexpr int MAX_MINUTES = 30;

typedef struct {
    ws_job *job;
    const ws_input *input;
    ws_reader *reader;
    ws_report_sound sound;
    ws_report_picture picture;
    ws_melody melody;
    ws_judge judge;
    ws_note_stream *scribe;
    ws_performance performance;
    bool has_singers; /* or the next four stay empty */
    ws_listener listener;
    ws_gallery gallery;
    ws_voice_analysis voice;
    ws_features features;
    ws_record facts;
} reporting;

[[nodiscard]] static int fail_too_long(const reporting *own, ws_error *error) {
    return ws_fail(error, WHOSINGS_ERROR_INPUT,
                   "%s is longer than the %d minutes that a report holds; choose a part with "
                   "--start and --end",
                   own->input->name, MAX_MINUTES);
}

[[nodiscard]] static int prepare(reporting *own, ws_error *error) {
    ws_store *store = nullptr;
    WS_TRY(ws_job_store(own->job, &store, error));
    int64_t singer_count = 0;
    WS_TRY(ws_store_count_singers(store, &singer_count, error));
    own->has_singers = singer_count > 0;
    WS_TRY(ws_reader_open(own->input, WS_READ_NATIVE, &own->reader, error));
    if (ws_reader_is_longer(own->reader, MAX_MINUTES * 60)) {
        return fail_too_long(own, error);
    }
    WS_TRY(ws_report_sound_open(&own->sound, ws_reader_about(own->reader), error));
    WS_TRY(ws_judge_open(&own->judge, own->job, error));
    WS_TRY(ws_judge_take_score(&own->judge, own->input, &own->performance, error));
    own->judge.transcriber.keeps_chroma = false;
    WS_TRY(ws_note_stream_new(&own->judge.transcriber, &own->scribe, error));
    if (!own->has_singers) {
        return 0;
    }
    WS_TRY(ws_job_open_gallery(own->job, &own->listener, &own->gallery, error));
    return ws_voice_analysis_open(&own->voice, ws_listener_scorer(&own->listener), error);
}

[[nodiscard]] static int take_frame(void *context, const ws_voice_frame *frame, ws_error *error) {
    reporting *own = context;
    if ((double)frame->index * WS_VOICE_HOP_S > MAX_MINUTES * 60) {
        return fail_too_long(own, error);
    }
    WS_TRY(ws_report_picture_add(&own->picture, frame, error));
    WS_TRY(ws_melody_sink(&own->melody).take(&own->melody, frame, error));
    WS_TRY(ws_note_stream_take(own->scribe, frame, error));
    return own->has_singers ? ws_voice_analysis_take(&own->voice, frame, error) : 0;
}

[[nodiscard]] static int listen(reporting *own, ws_error *error) {
    const ws_judge *judge = &own->judge;
    const ws_reader_info *info = ws_reader_about(own->reader);
    const ws_split wanted = {
        ws_report_sound_sink(&own->sound), {take_frame, own}, .needs_spectra = true};
    WS_TRY(ws_network_separation.split(judge->transcriber.voice, own->reader, &wanted, error));
    WS_TRY(ws_report_sound_finish(&own->sound, error));
    WS_TRY(ws_note_stream_finish(own->scribe, info->start_s, &own->performance.heard, error));
    WS_TRY(ws_performance_judge(&own->performance, judge->clustering, judge->options->own_tuning,
                                error));
    own->features.duration_s = info->duration_s;
    return own->has_singers ? ws_voice_analysis_finish(&own->voice, &own->features, error) : 0;
}

[[nodiscard]] static int put_singers(const reporting *own, ws_object top, ws_error *error) {
    whosings_identity *identity = nullptr;
    WS_TRY(ws_gallery_decide(&own->gallery, &own->features, nullptr, own->job->options.threshold,
                             WS_USUAL_CANDIDATE_COUNT, &identity, error));
    ws_put_identity(ws_put_object(top, "identify"), identity);
    whosings_identity_free(identity);
    const ws_timeline timeline = {own->job, &own->gallery, own->input};
    return ws_put_segments(&timeline, &own->features, ws_put_object(top, "timeline"), error);
}

/* A page gets passed on, so it names files without their folders. */
[[nodiscard]] static int put_facts(reporting *own, ws_error *error) {
    const char *name = ws_path_name(own->input->name);
    const char *score = own->job->options.score.name;
    const char *warning = ws_reader_warning(own->reader);
    const size_t folder_length = (size_t)(name - own->input->name);
    const ws_object top = ws_record_start(&own->facts, name);
    ws_put_text(top, "score", score ? ws_path_name(score) : nullptr);
    ws_add_warning(top, warning ? warning + strnlen(warning, folder_length) : nullptr);
    ws_put_number(top, "start_s", ws_reader_about(own->reader)->start_s, 3);
    ws_put_number(top, "duration_s", ws_reader_about(own->reader)->duration_s, 3);
    ws_report_picture_describe(ws_put_object(top, "picture"));
    ws_put_text(top, "status", ws_melody_settle(&own->melody) ? "ok" : "no_voice");
    ws_put_series(top, "hz", &own->melody.pitch_hz, 1);
    const ws_object intonation = ws_put_object(top, "intonation");
    ws_put_intonation(intonation, &own->performance, false);
    if (strcmp(ws_get_text(intonation, "status"), "score_mismatch") == 0) {
        ws_put_notes(ws_put_object(top, "notes"), &own->performance);
    }
    return own->has_singers ? put_singers(own, top, error) : 0;
}

[[nodiscard]] static int write_page(reporting *own, ws_sink *sink, ws_object result,
                                    ws_error *error) {
    WS_TRY(prepare(own, error));
    WS_TRY(listen(own, error));
    WS_TRY(put_facts(own, error));
    ws_put_text(result, "status", ws_get_text(ws_record_top(&own->facts), "status"));
    ws_put_text(result, "output", own->job->options.output);
    ws_add_warning(result, ws_reader_warning(own->reader));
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
    ws_features_free(&own.features);
    ws_voice_analysis_close(&own.voice);
    ws_gallery_close(&own.gallery);
    ws_listener_close(&own.listener);
    ws_performance_free(&own.performance);
    ws_note_stream_free(own.scribe);
    ws_judge_close(&own.judge);
    ws_melody_free(&own.melody);
    ws_report_picture_free(&own.picture);
    ws_report_sound_free(&own.sound);
    ws_reader_close(own.reader);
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
             .arguments = WHOSINGS_TAKES_AUDIO},
    .order = 160,
    .options = WS_WITH(SCORE) | WS_WITH(TRACK) | WS_WITH(OWN_TUNING) | WS_WITH(THRESHOLD),
    .required_options = WS_WITH(OUTPUT),
    .table = {.columns = WS_COLUMNS({.key = "file"}, {.key = "status"}, {.key = "output"})},
    .csv = {.columns = WS_COLUMNS({.key = "output"})},
    .run = run,
};
