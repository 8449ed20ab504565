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
    WHOSINGS_TIMELINE = 1 << 2,     /* threshold; nobody need be enrolled */
    WHOSINGS_EMBEDDING = 1 << 3,
    WHOSINGS_MFCC = 1 << 4,
    WHOSINGS_MELODY = 1 << 5,
    WHOSINGS_STEMS = 1 << 6,      /* stems */
    WHOSINGS_NOTES = 1 << 7,      /* score, track, clustering */
    WHOSINGS_INTONATION = 1 << 8, /* those, own_tuning and a4_hz */
    WHOSINGS_HUM = 1 << 9,        /* top, threshold, tunes, matcher, singer, message */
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
    int bar;          /* these two are 0 and NaN for a note that is in no bar */
    double beat;
    const char *lyric; /* its syllable, or NULL */
    bool joins_next;   /* its word goes on in the next syllable */
} whosings_note;

/* The line of a score that the singer follows. */
typedef struct {
    const char *kind;    /* of the score: "midi", "musicxml", "ultrastar", "notes" or "recording" */
    const char *track;   /* the part's name, which may be empty */
    int track_number;    /* from 1 */
    const char *line;    /* such as "lower"; empty if the part has one */
    size_t choice_count; /* how many lines there were to choose from */
    const char *warning; /* a sentence if the score was faulty, or NULL */
} whosings_score_line;

typedef struct {
    size_t count;
    const whosings_note *const *notes;
    bool has_score;
    bool is_score_mismatch; /* the singer sang something else, so the score was not used */
    const void *midi_file;  /* the notes as a standard MIDI file; NULL if there are none */
    size_t midi_file_size;
    const whosings_score_line *line; /* NULL with no score */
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

/* Whose tuning the errors are counted from. */
typedef enum {
    WHOSINGS_SINGERS_TUNING,
    WHOSINGS_BANDS_TUNING,
    WHOSINGS_GIVEN_TUNING,
} whosings_reference;

typedef struct {
    int lowest_midi, highest_midi;
    const char *lowest, *highest; /* their names */
} whosings_range;

typedef struct {
    double rate_hz;
    double width_cents; /* from trough to crest */
    size_t note_count;  /* that have it, of the long ones */
    size_t long_note_count;
} whosings_vibrato;

typedef struct {
    bool is_bar; /* or else a phrase of a score that has no bars */
    int bar;
    double start_s, end_s; /* in the take */
    double mean_error_cents;
    double bias_cents; /* positive is sharp */
    size_t missed_count;
    const char *lyrics; /* may be empty */
} whosings_bar_grade;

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
    const whosings_score_line *line; /* NULL with no score */
    whosings_reference reference;
    double reference_cents;      /* from A = 440 Hz */
    const whosings_range *range; /* these two are NULL unless it was graded */
    const whosings_vibrato *vibrato;
    size_t worst_bar_count;
    const whosings_bar_grade *const *worst_bars; /* the worst first */
} whosings_intonation;

typedef struct {
    const char *tune;
    double score;
    double start_s;    /* where in the tune the hum starts */
    int transposition; /* in semitones */
    double probability;
} whosings_tune_match;

typedef struct {
    size_t count;
    const whosings_tune_match *const *candidates; /* best first */
    const char *tune; /* the first one's name, or NULL if its probability is under the threshold */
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
