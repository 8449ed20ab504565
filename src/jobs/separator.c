#include "jobs/separator.h"

int ws_job_open_separator(const ws_job *job, size_t index, ws_separator *separator,
                          ws_error *error) {
    const ws_separation *separation = ws_separation_at(job->options.separation.items[index]);
    *separator = (ws_separator){};
    if (!separation->track) {
        return ws_fail(error, WHOSINGS_ERROR_USAGE, "%s needs a separation other than %s",
                       job->command->info.name, separation->name);
    }
    return ws_separator_open(separator, separation, job->options.models, error);
}

int ws_job_separate_each(ws_job *job, ws_input_step *work, ws_error *error) {
    ws_separator separator;
    int status = ws_job_open_separator(job, 0, &separator, error);
    status = status ? status : ws_job_each_input(job, work, nullptr, &separator, error);
    ws_separator_close(&separator);
    return status;
}
