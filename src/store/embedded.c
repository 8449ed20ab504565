#include "store/embedded.h"

const char ws_schema_sql[] = {
#embed "schema.sql" suffix(, )
    0,
};
