#include "jobs/mending.h"

[[nodiscard]] static int run(ws_job *job, ws_error *error) {
    return ws_job_mend(job, job->arguments.items[1], error);
}

const ws_command ws_command_singers_move = {
    .info = {.name = "singers move",
             .usage = "FROM TO [--recording X]...",
             .summary = "give recordings to another singer, or join two singers",
             .details = "TO may be new. With no --recording, all move. A singer who is left with "
                        "none is removed.",
             .arguments = WHOSINGS_TAKES_WORDS,
             .writes_database = true,
             .may_be_served = true},
    .order = 62,
    .options = WS_WITH(RECORDING),
    .min_argument_count = 2,
    .max_argument_count = 2,
    .csv = {.columns = WS_COLUMNS({.key = "singer"}, {.key = "id"}, {.key = "source"})},
    .run = run,
};
