/* Public functions about the library as a whole. */
#include <whosings/whosings.h>

#include <libavutil/log.h>
#include <linear.h>

const char *whosings_version(void) {
    return WS_VERSION;
}

static void print_nothing(const char *) {
}

void whosings_silence_libraries(void) {
    av_log_set_level(AV_LOG_QUIET);
    set_print_string_function(print_nothing);
}
