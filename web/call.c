#include "web/call.h"

#include "catalog/recognition.h"
#include "jobs/job.h"

#include <jansson.h>
#include <libavutil/avstring.h>
#include <stdcountof.h>
#include <stdio.h>
#include <string.h>

/* Clients and proxies limit the size of headers, and escapes can make text three times longer. */
constexpr int MAX_MESSAGES_SIZE = 1200;

static unsigned http_status(int status) {
    switch (status) {
    case WHOSINGS_OK:
        return MHD_HTTP_OK;
    case WHOSINGS_ERROR_USAGE:
        return MHD_HTTP_BAD_REQUEST;
    case WHOSINGS_ERROR_INPUT:
    case WHOSINGS_ERROR_SOME_FILES:
        return MHD_HTTP_UNPROCESSABLE_CONTENT;
    case WHOSINGS_ERROR_DATABASE:
        return MHD_HTTP_CONFLICT;
    case WHOSINGS_ERROR_CANCELLED:
        return MHD_HTTP_SERVICE_UNAVAILABLE;
    default:
        return MHD_HTTP_INTERNAL_SERVER_ERROR;
    }
}

/* For a function that was given the refusal's cause to fill. */
static bool succeeds(ws_call *call, int status) {
    call->refusal.status = status ? http_status(status) : 0;
    return !status;
}

static bool set_own(ws_call *call, const char *option, const char *value) {
    return succeeds(call, whosings_job_set(call->job, option, value, &call->refusal.cause));
}

/* Such a command's file is the answer, since a request cannot name a path. */
static bool needs_output(const ws_call *call) {
    return ((const ws_command *)call->command)->required_options & WS_WITH(OUTPUT);
}

/* The values of a path's option that name no path. */
static bool is_no_path(const char *name, const char *value) {
    return (strcmp(name, "output") == 0 && strcmp(value, "-") == 0) ||
           (strcmp(name, "recording") == 0 && ws_is_recording_id(value));
}

static const whosings_option *option_named(const whosings_command *command, const char *name) {
    const whosings_option *option;
    for (size_t i = 0; (option = whosings_option_at(command, i)); i++) {
        if (strcmp(option->name, name) == 0) {
            break;
        }
    }
    return option;
}

static bool take_text(ws_call *call, const char *name, const char *value, size_t size) {
    const whosings_option *option = option_named(call->command, name);
    if (strlen(value) != size) {
        return ws_refuse(&call->refusal, MHD_HTTP_BAD_REQUEST, "%s holds a zero byte", name);
    }
    if (strcmp(name, "argument") == 0 && call->command->arguments == WHOSINGS_TAKES_WORDS) {
        return succeeds(call, whosings_job_add_argument(call->job, value, &call->refusal.cause));
    }
    if (av_match_name(name, "argument,audio") ||
        (option && option->is_path && !is_no_path(name, value))) {
        return ws_refuse(&call->refusal, MHD_HTTP_BAD_REQUEST,
                         "%s: a request cannot name a path; upload the file itself", name);
    }
    if (strcmp(name, "jobs") == 0) {
        return ws_refuse(&call->refusal, MHD_HTTP_BAD_REQUEST, "only the server sets jobs");
    }
    const bool is_flag = option && !option->value_name;
    const bool is_on = !*value || av_match_name(value, "true,1");
    call->wants_csv |= strcmp(name, "csv") == 0;
    return set_own(call, name, is_flag && is_on ? nullptr : value);
}

static enum MHD_Result take_query(void *call, enum MHD_ValueKind, const char *name,
                                  size_t name_size, const char *value, size_t size) {
    const bool is_option = name_size && strcmp(name, "file") != 0;
    return !is_option || take_text(call, name, value ? value : "", size) ? MHD_YES : MHD_NO;
}

/* Some clients give a file no name unless they are told one. Text has no zero byte. */
static bool is_file(const ws_upload_part *part) {
    return part->file_name || (av_match_name(part->field, "audio,file,score,like") &&
                               memchr(part->bytes.items, 0, part->size));
}

static bool take_part(ws_call *call, const ws_upload_part *part) {
    if (!is_file(part)) {
        return take_text(call, part->field, (const char *)part->bytes.items, part->size);
    }
    /* The path is only what to call the file. */
    const bool has_name = part->file_name && *part->file_name;
    const whosings_audio file = {.path = has_name ? part->file_name : "upload",
                                 .bytes = part->bytes.items,
                                 .size = part->size,
                                 .has_descriptor = true,
                                 .descriptor = call->upload.spool.descriptor,
                                 .offset = part->offset};
    whosings_error *cause = &call->refusal.cause;
    return succeeds(call, av_match_name(part->field, "audio,file")
                              ? whosings_job_add_audio(call->job, &file, cause)
                              : whosings_job_set_file(call->job, part->field, &file, cause));
}

static bool make_job(ws_call *call, const char *route, const char *method) {
    char name[64];
    av_strlcpy(name, route, sizeof name);
    for (char *slash = name; (slash = strchr(slash, '/'));) {
        *slash = ' ';
    }
    const whosings_command *command = call->command = whosings_command_named(name);
    if (!command || !command->may_be_served) {
        return ws_refuse(&call->refusal, MHD_HTTP_NOT_FOUND,
                         command ? "%s works on the server's own files, so it is not served"
                                 : "there is no command \"%s\"",
                         name);
    }
    if (strcmp(method, "POST") != 0 && (strcmp(method, "GET") != 0 || command->writes_database)) {
        return ws_refuse(&call->refusal, MHD_HTTP_METHOD_NOT_ALLOWED, "%s takes POST", name);
    }
    return succeeds(call, whosings_job_new(name, &call->job, &call->refusal.cause));
}

static bool apply_settings(ws_call *call, const ws_server_settings *settings) {
    return set_own(call, "db", settings->database) &&
           (!settings->models || set_own(call, "models", settings->models)) &&
           (!settings->thread_count ||
            set_own(call, "jobs", ws_format_number(settings->thread_count, 0).text)) &&
           (!needs_output(call) || set_own(call, "output", "-"));
}

void ws_call_begin(ws_call *call, const ws_server_settings *settings,
                   struct MHD_Connection *connection, const char *route, const char *method) {
    if (make_job(call, route, method) && apply_settings(call, settings) &&
        ws_upload_begin(&call->upload, connection, &call->refusal)) {
        MHD_get_connection_values_n(connection, MHD_GET_ARGUMENT_KIND, take_query, call);
    }
}

void ws_call_take(ws_call *call, const char *bytes, size_t size) {
    /* No reply can be sent during an upload, so the rest of a refused one is dropped. */
    if (!call->refusal.status) {
        (void)ws_upload_take(&call->upload, bytes, size);
    }
}

static int keep_output(void *context, const char *bytes, size_t size) {
    ws_call *call = context;
    return ws_array_append(&call->output, bytes, size, nullptr);
}

static void keep_message(void *context, whosings_severity severity, const char *sentence) {
    ws_call *call = context;
    if (severity != WHOSINGS_FILE_ERROR &&
        call->messages_size + strlen(sentence) <= MAX_MESSAGES_SIZE) {
        call->messages_size += strlen(sentence);
        call->messages = call->messages ? call->messages : json_array();
        json_array_append_new(call->messages, json_string(sentence));
    }
}

static bool complete_job(ws_call *call) {
    bool is_sound = !call->refusal.status && ws_upload_finish(&call->upload);
    for (size_t i = 0; is_sound && i < call->upload.parts.count; i++) {
        is_sound = take_part(call, &call->upload.parts.items[i]);
    }
    return is_sound && (call->wants_csv || set_own(call, "json", nullptr));
}

static const char *output_type(const ws_call *call, int status) {
    static const char *const kinds[][2] = {{"<", "text/html; charset=utf-8"},
                                           {"MThd", "audio/midi"},
                                           {"RIFF", "audio/wav"},
                                           {"fLaC", "audio/flac"},
                                           {"", "audio/mpeg"}};
    for (size_t i = 0; i < countof(kinds) && call->job->options.output && !status; i++) {
        const size_t size = strlen(kinds[i][0]);
        if (call->output.count > size && memcmp(call->output.items, kinds[i][0], size) == 0) {
            return kinds[i][1];
        }
    }
    return call->wants_csv ? "text/csv; charset=utf-8" : "application/x-ndjson";
}

[[nodiscard]] static int run_in_turn(ws_call *call, ws_client *client) {
    const whosings_callbacks callbacks = {call, keep_output, keep_message, nullptr};
    ws_error *cause = &call->refusal.cause;
    const int status = ws_client_await_turn(client, call->job)
                           ? whosings_job_run(call->job, &callbacks, cause)
                           : ws_fail(cause, WHOSINGS_ERROR_CANCELLED, "the request was cancelled");
    ws_client_end_turn(client);
    return status;
}

enum MHD_Result ws_call_answer(ws_call *call, struct MHD_Connection *connection) {
    if (!complete_job(call)) {
        return ws_reply_refusal(connection, &call->refusal);
    }
    const int status = run_in_turn(call, ws_request_client(connection));
    if (!succeeds(call, status) && status != WHOSINGS_ERROR_SOME_FILES) {
        return ws_reply_refusal(connection, &call->refusal);
    }
    char *messages = json_dumps(call->messages, JSON_COMPACT | JSON_ENSURE_ASCII);
    const ws_reply reply = {http_status(status), output_type(call, status), call->output.items,
                            call->output.count, .messages = messages};
    const enum MHD_Result result = ws_reply_send(connection, &reply);
    free(messages);
    return result;
}

void ws_call_free(ws_call *call) {
    whosings_job_free(call->job);
    ws_upload_free(&call->upload);
    free(call->output.items);
    json_decref(call->messages);
}
