#include "web/page.h"

#include "base/text.h"
#include "output/embedded.h"
#include "web/embedded.h"

#include <libavutil/hash.h>
#include <string.h>

/* A report inside the page is held to the page's policy, which allows that one inline script. */
char *ws_page_policy(void) {
    struct AVHashContext *hash = nullptr;
    if (av_hash_alloc(&hash, "SHA256") < 0) {
        return nullptr;
    }
    uint8_t digest[2 * AV_HASH_MAX_SIZE];
    av_hash_init(hash);
    av_hash_update(hash, ws_report_script, strlen((const char *)ws_report_script));
    av_hash_final_b64(hash, digest, sizeof digest);
    av_hash_freep(&hash);
    return ws_text_format("default-src 'self'; script-src 'self' 'sha256-%s'; "
                          "style-src 'self' 'unsafe-inline'; media-src blob:; frame-src blob:; "
                          "base-uri 'none'; form-action 'none'",
                          (const char *)digest);
}

enum MHD_Result ws_page_reply(struct MHD_Connection *connection, const char *url,
                              const char *method, const char *policy) {
    const bool is_read = strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0;
    for (const ws_page_file *file = ws_page_files; is_read && file->url; file++) {
        if (strcmp(url, file->url) == 0) {
            ws_reply reply = {MHD_HTTP_OK, file->type, .body = file->bytes, .size = file->size,
                              .policy = policy};
            return ws_reply_send(connection, &reply);
        }
    }
    ws_refusal refusal;
    (void)ws_refuse(&refusal, MHD_HTTP_NOT_FOUND, "there is nothing to %s at %s", method, url);
    return ws_reply_refusal(connection, &refusal);
}
