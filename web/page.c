#include "web/page.h"

#include "base/resource.h"
#include "output/report.h"

#include <libavutil/hash.h>
#include <string.h>

static const struct {
    const char *url, *resource, *type;
} FILES[] = {
    {"/", "web/index.html", "text/html; charset=utf-8"},
    {"/icon.svg", "web/icon.svg", "image/svg+xml"},
    {"/theme.css", "src/output/theme.css", "text/css; charset=utf-8"},
    {"/app.css", "web/app.css", "text/css; charset=utf-8"},
    {"/app.js", "web/app.js", "text/javascript; charset=utf-8"},
    {"/api.js", "web/api.js", "text/javascript; charset=utf-8"},
    {"/sound.js", "web/sound.js", "text/javascript; charset=utf-8"},
    {"/views.js", "web/views.js", "text/javascript; charset=utf-8"},
};

/* A report inside the page is held to the page's policy, which allows that one inline script. */
char *ws_page_policy(void) {
    struct AVHashContext *hash = NULL;
    if (av_hash_alloc(&hash, "SHA256") < 0) {
        return NULL;
    }
    uint8_t digest[2 * AV_HASH_MAX_SIZE];
    av_hash_init(hash);
    const char *script;
    for (size_t i = 0; (script = ws_report_script_at(i)); i++) {
        av_hash_update(hash, (const uint8_t *)script, strlen(script));
    }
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
    for (size_t i = 0; is_read && i < WS_COUNT(FILES); i++) {
        if (strcmp(url, FILES[i].url) == 0) {
            ws_reply reply = {MHD_HTTP_OK, FILES[i].type, .policy = policy};
            reply.body = ws_resource_find(FILES[i].resource, &reply.size);
            return ws_reply_send(connection, &reply);
        }
    }
    ws_refusal refusal;
    (void)ws_refuse(&refusal, MHD_HTTP_NOT_FOUND, "there is nothing to %s at %s", method, url);
    return ws_reply_refusal(connection, &refusal);
}
