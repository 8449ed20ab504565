/* Ctrl-C, SIGTERM and SIGHUP cancel the job, so that it removes its unfinished files. */
#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

#include <whosings/jobs.h>

/* Call it again with null before the job is freed. */
void signals_watch(whosings_job *job);
/* The signal that cancelled the job, or 0. */
int signals_caught(void);
/* Ending by the signal itself tells a shell to stop its loop too. */
void signals_end_by(int number);

#endif
