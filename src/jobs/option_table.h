/* The rows of the table of options, for options.c and option_table.c. */
#ifndef WS_JOBS_OPTION_TABLE_H
#define WS_JOBS_OPTION_TABLE_H

#include "jobs/options.h"

typedef enum {
    WS_VALUE_FLAG,     /* bool */
    WS_VALUE_TEXT,     /* const char * */
    WS_VALUE_TEXTS,    /* ws_texts, for an option that may repeat */
    WS_VALUE_FILE,     /* ws_input */
    WS_VALUE_INTEGER,  /* int */
    WS_VALUE_NUMBER,   /* double */
    WS_VALUE_CHANNEL,  /* int */
    WS_VALUE_CHOICES,  /* ws_choices */
    WS_VALUE_DECIBELS, /* ws_decibels */
} ws_value_type;

typedef struct {
    whosings_option info; /* first, so that it leads back to its row */
    ws_value_type type;
    size_t offset; /* in ws_options */
    double minimum;
    double maximum;
    const char *(*choice_at)(size_t index);
} ws_option_row;

extern const ws_option_row ws_option_table[WS_OPTION_COUNT];

#endif
