#include "store/embedded.h"

static const char FORMAT_1[] = {
#embed "format-1.sql" suffix(, )
    0,
};

static const char FORMAT_2[] = {
#embed "format-2.sql" suffix(, )
    0,
};

const char *const ws_format_steps[] = {FORMAT_1, FORMAT_2};

const char ws_reading_1_sql[] = {
#embed "reading-1.sql" suffix(, )
    0,
};
