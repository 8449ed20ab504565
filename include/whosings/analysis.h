/* Every analysis of a recording. Several results of one recording cost one pass over it.
 *
 *     whosings_audio song = {.path = "song.mp3"};
 *     whosings_analysis *found = NULL;
 *     if (!whosings_analyse(context, &song, WHOSINGS_IDENTITY | WHOSINGS_NOTES, NULL, &found,
 * &error)) { printf("%zu notes\n", found->notes->count);
 *     }
 *     whosings_analysis_free(found);
 *
 * docs/reference.md says what each number means. One that is not known is NaN. */
#ifndef WHOSINGS_ANALYSIS_H
#define WHOSINGS_ANALYSIS_H

#include <whosings/whosings.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What to find, with the fields of the request that each reads. All read the part and `progress`.
 */
enum {
    WHOSINGS_IDENTITY = 1 << 0,     /* threshold, top */
    WHOSINGS_VERIFICATION = 1 << 1, /* singer, which it needs; threshold */
    WHOSINGS_TIMELINE = 1 << 2,     /* threshold */
    WHOSINGS_EMBEDDING = 1 << 3,
    WHOSINGS_MFCC = 1 << 4,
    WHOSINGS_MELODY = 1 << 5,
    WHOSINGS_STEMS = 1 << 6,      /* stems */
    WHOSINGS_NOTES = 1 << 7,      /* score, track, clustering */
    WHOSINGS_INTONATION = 1 << 8, /* those, and own_tuning */
    WHOSINGS_HUM = 1 << 9,        /* top, tunes, matcher, singer, message */
};

typedef struct {
    const char *singer; /* as enrolled */
    bool is_match;
    double score;
    double probability;
} whosings_verification;

typedef struct {
    size_t count;
    const whosings_segment *const *segments;
} whosings_timeline;

/* Row after row. There are no rows where nobody sings. */
typedef struct {
    size_t row_count;
    size_t column_count;
    const float *values;
} whosings_matrix;

/* Frame i is at the analysis's start_s + i * step_s. */
typedef struct {
    size_t count;
    double step_s;
    const float *hz; /* 0 where nobody sings */
    const float *confidence;
} whosings_melody;

/* They have the recording's rate, channels and length, and add up to it. */
typedef struct {
    int sample_rate;
    int channel_count;
    size_t frame_count;
    const float *voice; /* interleaved; both are NULL if the request's callback took them */
    const float *accompaniment;
} whosings_stems;

typedef struct {
    double onset_s;
    double offset_s;
    double midi;      /* fractional when sung */
    const char *name; /* such as "C#4" */
    int bar;          /* these two are 0 and NaN for a note that no score places */
    double beat;
} whosings_note;

typedef struct {
    size_t count;
    const whosings_note *const *notes;
    bool has_score;
    bool is_score_mismatch; /* the singer sang something else, so the score was not used */
    const void *midi_file;  /* the notes as a standard MIDI file; NULL if there are none */
    size_t midi_file_size;
} whosings_notes;

typedef struct {
    const whosings_note *written; /* with no score, the nearest semitone */
    const whosings_note *sung;    /* NULL if it was not */
    int key_shift_semitones;      /* in force at this note */
    double error_cents;           /* positive is sharp */
    double timing_error_s;        /* positive is late */
} whosings_note_error;

typedef enum {
    WHOSINGS_GRADED,
    WHOSINGS_SCORE_MISMATCH,
    WHOSINGS_NOTHING_SUNG,
} whosings_grading;

typedef struct {
    whosings_grading grading;
    bool has_score;
    size_t count;
    const whosings_note_error *const *notes;
    size_t first, end;   /* the passage that was sung is notes first to end - 1 */
    size_t missed_count; /* in that passage */
    int key_shift_semitones;
    double tuning_cents;
    double drift_cents;
    double mean_error_cents;
} whosings_intonation;

typedef struct {
    const char *tune;
    double score;
    double start_s;    /* where in the tune the hum starts */
    int transposition; /* in semitones */
} whosings_tune_match;

typedef struct {
    size_t count;
    const whosings_tune_match *const *candidates; /* best first */
} whosings_hum;

/* It owns all that it points to. What was not wanted is NULL. */
typedef struct {
    double start_s;
    double duration_s;
    double voice_s;      /* 0 if nobody sings */
    const char *warning; /* a sentence if the recording was damaged or cut short, or NULL */
    const whosings_identity *identity;
    const whosings_verification *verification;
    const whosings_timeline *timeline;
    const whosings_matrix *embedding; /* one row, at unit length */
    const whosings_matrix *mfcc;      /* a row for each voiced frame */
    const whosings_melody *melody;
    const whosings_stems *stems;
    const whosings_notes *notes;
    const whosings_intonation *intonation;
    const whosings_hum *hum;
} whosings_analysis;

/* `wanted` is a sum of the flags above. For notes, intonation and a hum, the recording may be a
 * pitch file. MFCCs, and a method or separation that is not the default, take passes of their own.
 *
 * Fails with USAGE; INPUT for the recording, the score or an unknown singer; DATABASE if there is
 * nobody to identify or no tune to find; MODEL; OUTPUT; and CANCELLED. */
WHOSINGS_FALLIBLE int whosings_analyse(whosings *context, const whosings_audio *recording,
                                       unsigned wanted, const whosings_request *request,
                                       whosings_analysis **analysis, whosings_error *error);
WHOSINGS_API void whosings_analysis_free(whosings_analysis *analysis);

/* Writes samples, such as a stem, as .wav (floats), .flac or .mp3, by the path's extension. The
 * file appears whole or not at all. Fails with USAGE, and with OUTPUT, as for a file that exists
 * and may not be replaced. */
WHOSINGS_FALLIBLE int whosings_save_audio(const whosings_audio *samples, const char *path,
                                          bool may_replace, whosings_error *error);

#ifdef __cplusplus
}
#endif

#endif
