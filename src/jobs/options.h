/* Every option of every command, and their values once they are read. */
#ifndef WS_JOBS_OPTIONS_H
#define WS_JOBS_OPTIONS_H

#include "audio/input.h"

#include <whosings/jobs.h>

/* In the order of the help. */
typedef enum {
    WS_OPTION_SINGER,
    WS_OPTION_SINGER_TAG,
    WS_OPTION_RECORDING,
    WS_OPTION_NAME,
    WS_OPTION_TOP,
    WS_OPTION_THRESHOLD,
    WS_OPTION_LIKE,
    WS_OPTION_MISTAGGED,
    WS_OPTION_M3U,
    WS_OPTION_PRUNE,
    WS_OPTION_SCORE,
    WS_OPTION_TRACK,
    WS_OPTION_OWN_TUNING,
    WS_OPTION_A4,
    WS_OPTION_TUNES,
    WS_OPTION_KIND,
    WS_OPTION_FORMAT,
    WS_OPTION_STEM,
    WS_OPTION_LIVE,
    WS_OPTION_HOST,
    WS_OPTION_PORT,
    WS_OPTION_TOKEN,
    WS_OPTION_OUTPUT,
    WS_OPTION_FORCE,
    WS_OPTION_MANIFEST,
    WS_OPTION_START,
    WS_OPTION_END,
    WS_OPTION_CHANNEL,
    WS_OPTION_DB,
    WS_OPTION_MODELS,
    WS_OPTION_JSON,
    WS_OPTION_CSV,
    WS_OPTION_JOBS,
    WS_OPTION_QUIET,
    WS_OPTION_METHOD,
    WS_OPTION_SEPARATION,
    WS_OPTION_MATCHER,
    WS_OPTION_CLUSTERING,
    WS_OPTION_SAR,
    WS_OPTION_ENROLL_SAR,
    WS_OPTION_CHANNEL_CHANGE,
    WS_OPTION_SAME_ACCOMPANIMENT,
    WS_OPTION_BANDS,
    WS_OPTION_COUNT,
} ws_option_id;

/* Sets of options: `WS_WITH(TOP) | WS_WITH(THRESHOLD)`. */
typedef uint64_t ws_option_set;
#define WS_WITH(name) ((ws_option_set)1 << WS_OPTION_##name)

constexpr int WS_MAX_LIST_LENGTH = 32;

/* Indices into an option's choices. One that was not given holds the default, which is 0. Only
 * commands with `takes_lists` get more than one. */
typedef struct {
    size_t count;
    size_t items[WS_MAX_LIST_LENGTH];
} ws_choices;

/* INFINITY stands for the solo voice, and is the one item if the option was not given. */
typedef struct {
    size_t count;
    double items[WS_MAX_LIST_LENGTH];
} ws_decibels;

typedef WS_ARRAY(const char *) ws_texts;

/* What was not given is zero or null, unless a comment says otherwise. */
typedef struct {
    ws_option_set given;
    const char *singer;
    const char *singer_tag;
    ws_texts recordings; /* whose items the job frees */
    const char *name;
    int top;
    double threshold; /* negative if not given */
    ws_input like;    /* its name is null if not given */
    bool mistagged;
    const char *m3u;
    bool prune;
    ws_input score;    /* its name is null if not given */
    const char *track; /* a number or a name */
    bool own_tuning;
    double a4_hz;
    const char *tunes;
    ws_choices kind;   /* a ws_feature_kind */
    ws_choices format; /* for ws_audio_file_kind_at */
    ws_choices stem;   /* for ws_stem_name */
    bool live;
    const char *host;
    int port;
    const char *token;
    const char *output;
    bool force;
    const char *manifest;
    ws_part part;
    const char *db;
    const char *models;
    bool json;
    bool csv;
    int jobs;
    bool quiet;
    ws_choices method;     /* for ws_method_at */
    ws_choices separation; /* for ws_separation_at */
    ws_choices matcher;    /* contour, edit, eigen */
    ws_choices clustering; /* aligned, aligned-chroma, plain, plain-chroma */
    ws_decibels sar;
    ws_decibels enroll_sar;
    bool channel_change;
    bool same_accompaniment;
    const char *bands;
} ws_options;

typedef enum {
    WS_KIND_EMBEDDING,
    WS_KIND_MFCC,
} ws_feature_kind;

/* Null past the last. */
const char *ws_stem_name(size_t index);

ws_options ws_default_options(void);
const whosings_option *ws_option_info(ws_option_id id);
/* WS_OPTION_COUNT if there is none. */
ws_option_id ws_option_named(const char *name);

/* `value` must outlive the options. */
[[nodiscard]] int ws_option_parse(ws_options *options, ws_option_id id, const char *value,
                                  bool takes_lists, ws_error *error);
/* Where a file option keeps its input, or null for any other option. */
ws_input *ws_option_input(ws_options *options, ws_option_id id);

#endif
