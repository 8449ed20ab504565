/* whosings tells who is singing.
 *
 *     #include <stdio.h>
 *     #include <whosings/whosings.h>
 *
 *     int main(void) {
 *         whosings_settings settings = whosings_default_settings();
 *         settings.database = "singers.db";
 *         whosings_audio known = {.path = "ada.mp3"};
 *         whosings_audio song = {.path = "new-song.m4a"};
 *         whosings *context = NULL;
 *         whosings_identity *identity = NULL;
 *         whosings_error error;
 *         int failed = whosings_open(&settings, &context, &error) ||
 *                      whosings_enroll(context, "Ada", &known, 1, &error) ||
 *                      whosings_identify(context, &song, &identity, &error);
 *         puts(failed ? error.message : identity->singer ? identity->singer : "nobody known");
 *         whosings_identity_free(identity);
 *         whosings_close(context);
 *         return failed;
 *     }
 *
 * A function that can fail returns 0 or a whosings_code, and fills `error` unless that is NULL.
 * Destructors take NULL. One thread at a time may use an object; separate objects are independent.
 * The library never prints or exits. whosings/analysis.h has every analysis of a recording,
 * whosings/catalog.h what the database holds, and whosings/jobs.h the program's commands.
 *
 * Zero is the default of every field that a caller fills. Later versions add to a request in its
 * reserved space, and to a result at its end, which is why results hold lists of pointers. The
 * structs whosings_audio, whosings_settings and whosings_candidate never change. */
#ifndef WHOSINGS_H
#define WHOSINGS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WHOSINGS_API __attribute__((visibility("default")))
#if (defined(__cplusplus) && __cplusplus >= 201703L) ||                                            \
    (defined(__STDC_VERSION__) && __STDC_VERSION__ >= 202311L)
#define WHOSINGS_FALLIBLE [[nodiscard]] WHOSINGS_API
#else
#define WHOSINGS_FALLIBLE WHOSINGS_API
#endif

typedef enum {
    WHOSINGS_OK = 0,
    WHOSINGS_ERROR_USAGE,    /* a wrong call: an unknown option, a missing argument */
    WHOSINGS_ERROR_INPUT,    /* an input is missing, damaged, past a limit or of no use */
    WHOSINGS_ERROR_OUTPUT,   /* a result could not be written */
    WHOSINGS_ERROR_DATABASE, /* the database could not be opened, read or changed */
    WHOSINGS_ERROR_MODEL,    /* weights are damaged, or a model cannot be fitted */
    WHOSINGS_ERROR_MEMORY,
    WHOSINGS_ERROR_CANCELLED,
    WHOSINGS_ERROR_SOME_FILES, /* a job ran to its end, and has reported the files that failed */
} whosings_code;

/* A failure: its code, and a sentence that names the file and the cause. */
typedef struct {
    whosings_code code;
    char message[1024];
} whosings_error;

WHOSINGS_API const char *whosings_version(void);

/* FFmpeg and LIBLINEAR each have one log for the whole process. This turns both off; call it once,
 * before any thread starts, unless your program wants them. */
WHOSINGS_API void whosings_silence_libraries(void);

/* A recording: the first of `samples`, `bytes`, `descriptor` and `path` that is set. */
typedef struct {
    const char *path;     /* with one of the others, only what to call the recording */
    const void *bytes;    /* a whole file */
    size_t size;          /* of that, or of what lies at `offset` */
    const float *samples; /* interleaved */
    size_t frame_count;
    int sample_rate;
    int channel_count;
    bool has_descriptor;
    int descriptor; /* a file or a pipe; it is left open */
    /* With a descriptor and a size, the recording is that part of the file. Otherwise it runs from
     * where the descriptor stands to the end. */
    int64_t offset;
} whosings_audio;

typedef struct {
    const char *database;   /* NULL for $WHOSINGS_DB, or else the user's own */
    const char *models;     /* a folder of weights; NULL for the installed ones */
    const char *method;     /* NULL for the default */
    const char *separation; /* NULL for the default */
    double threshold;       /* the probability that a name needs; 0 or less for the default */
    int thread_count;       /* 0 for all cores */
} whosings_settings;

/* As a threshold: the best candidate is the answer, however unlikely. */
#define WHOSINGS_NO_THRESHOLD 1e-300

typedef enum {
    WHOSINGS_NOTE, /* notes and warnings are left out under "quiet" */
    WHOSINGS_WARNING,
    WHOSINGS_FILE_ERROR,
} whosings_severity;

/* What one call should do otherwise than usual. Each function says which fields it reads, and takes
 * NULL for none. */
typedef struct {
    /* The part of the recording. Times in results still count from the start of the file. */
    double start_s;
    double end_s; /* 0 for the end */
    int channel;  /* from 1; 0 for all */

    double threshold; /* the probability that an answer needs; 0 for the settings', or the usual */
    size_t top;       /* the most candidates or matches to list */
    const char *singer;
    const whosings_audio *score; /* the written notes, or a recording of them */
    const char *track;           /* of the score, by number or name */
    bool own_tuning;             /* measure against the singer's own tuning, also over a band */
    double a4_hz;                /* measure against this tuning; 0 for the band's or the singer's */
    const char *tunes;           /* a file, folder or manifest with more tunes to search among */
    const char *clustering;      /* these two are for research; see docs/papers.md */
    const char *matcher;

    /* The callbacks are called on the calling thread. */
    void *context;
    /* In seconds for one recording, whose total is 0 because only its end tells; otherwise in
     * recordings. Anything but 0 ends the call with CANCELLED. */
    int (*progress)(void *context, double done, double total);
    void (*message)(void *context, whosings_severity severity, const char *sentence);
    /* Takes the stems piece by piece, interleaved, so that the result does not hold them. Anything
     * but 0 ends the call with OUTPUT. */
    int (*stems)(void *context, const float *voice, const float *accompaniment, size_t frame_count,
                 int sample_rate, int channel_count);

    uint64_t reserved[24]; /* leave it zero */
} whosings_request;

typedef struct whosings whosings;

WHOSINGS_API whosings_settings whosings_default_settings(void);

/* `settings` may be NULL. A context loads each network once, when it is first needed. The database
 * is made by the first write. Fails with USAGE for an unknown method or separation and, where the
 * settings name them, with DATABASE for a file that is not ours, damaged or too new, and MODEL for
 * bad weights. */
WHOSINGS_FALLIBLE int whosings_open(const whosings_settings *settings, whosings **context,
                                    whosings_error *error);
WHOSINGS_API void whosings_close(whosings *context);
/* Makes the call in progress, or else the next one, end soon with CANCELLED. Safe from any
 * thread and from a signal handler. */
WHOSINGS_API void whosings_cancel(whosings *context);

/* Adds recordings to a singer, new or known: all of them or, on any failure, none. One that the
 * singer already has changes nothing. Fails with INPUT if one is not audio, has no voice or is
 * another singer's, USAGE for an empty name or no recordings, and DATABASE. */
WHOSINGS_FALLIBLE int whosings_enroll(whosings *context, const char *singer,
                                      const whosings_audio *recordings, size_t count,
                                      whosings_error *error);

typedef enum {
    WHOSINGS_IDENTIFIED,
    WHOSINGS_UNKNOWN,
    WHOSINGS_NO_VOICE,
} whosings_verdict;

typedef struct {
    const char *singer;
    double score; /* higher is better */
    double probability;
    double voice_s; /* of the voice that is likeliest theirs, or 0; only the default method tells */
} whosings_candidate;

typedef struct {
    whosings_verdict verdict;
    const char *singer; /* who sings most; NULL unless identified */
    size_t singer_count;
    const whosings_candidate *singers; /* everyone identified, as in a duet, by time sung */
    double voice_s;
    double duration_s;
    const char *warning; /* a sentence if the recording was damaged or cut short, or NULL */
    size_t candidate_count;
    const whosings_candidate *candidates; /* best first */
    const char *probably; /* if UNKNOWN, the best candidate if likelier than not; or NULL */
} whosings_identity;

typedef struct {
    double start_s;
    double end_s;
    const char *singer; /* NULL for a stranger */
    double probability; /* of the name; NaN for a stranger */
    int voice;          /* from 1, and the same for one person throughout the recording */
} whosings_segment;

/* The result owns its text. The singers' models are made on the first call, and again after the
 * database changes. Fails with INPUT, with DATABASE if nobody is enrolled, and with MODEL. */
WHOSINGS_FALLIBLE int whosings_identify(whosings *context, const whosings_audio *recording,
                                        whosings_identity **identity, whosings_error *error);
WHOSINGS_API void whosings_identity_free(whosings_identity *identity);

#ifdef __cplusplus
}
#endif

#endif
