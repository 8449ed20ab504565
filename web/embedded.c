#include "web/embedded.h"

static const unsigned char INDEX_HTML[] = {
#embed "index.html"
};

static const unsigned char ICON_SVG[] = {
#embed "icon.svg"
};

static const unsigned char THEME_CSS[] = {
#embed "../src/output/theme.css"
};

static const unsigned char APP_CSS[] = {
#embed "app.css"
};

static const unsigned char APP_JS[] = {
#embed "app.js"
};

static const unsigned char API_JS[] = {
#embed "api.js"
};

static const unsigned char PIANO_ROLL_JS[] = {
#embed "../src/output/piano_roll.js"
};

static const unsigned char PRACTICE_JS[] = {
#embed "practice.js"
};

static const unsigned char LIVE_PITCH_JS[] = {
#embed "live_pitch.js"
};

static const unsigned char FOLLOWER_JS[] = {
#embed "follower.js"
};

static const unsigned char TAKES_JS[] = {
#embed "takes.js"
};

static const unsigned char SOUND_JS[] = {
#embed "sound.js"
};

static const unsigned char VIEWS_JS[] = {
#embed "views.js"
};

static const unsigned char COLLECTION_JS[] = {
#embed "collection.js"
};

static const unsigned char STEMS_JS[] = {
#embed "stems.js"
};

const ws_page_file ws_page_files[] = {
    {"/", "text/html; charset=utf-8", INDEX_HTML, sizeof INDEX_HTML},
    {"/icon.svg", "image/svg+xml", ICON_SVG, sizeof ICON_SVG},
    {"/theme.css", "text/css; charset=utf-8", THEME_CSS, sizeof THEME_CSS},
    {"/app.css", "text/css; charset=utf-8", APP_CSS, sizeof APP_CSS},
    {"/app.js", "text/javascript; charset=utf-8", APP_JS, sizeof APP_JS},
    {"/api.js", "text/javascript; charset=utf-8", API_JS, sizeof API_JS},
    {"/piano_roll.js", "text/javascript; charset=utf-8", PIANO_ROLL_JS, sizeof PIANO_ROLL_JS},
    {"/practice.js", "text/javascript; charset=utf-8", PRACTICE_JS, sizeof PRACTICE_JS},
    {"/live_pitch.js", "text/javascript; charset=utf-8", LIVE_PITCH_JS, sizeof LIVE_PITCH_JS},
    {"/follower.js", "text/javascript; charset=utf-8", FOLLOWER_JS, sizeof FOLLOWER_JS},
    {"/takes.js", "text/javascript; charset=utf-8", TAKES_JS, sizeof TAKES_JS},
    {"/sound.js", "text/javascript; charset=utf-8", SOUND_JS, sizeof SOUND_JS},
    {"/views.js", "text/javascript; charset=utf-8", VIEWS_JS, sizeof VIEWS_JS},
    {"/collection.js", "text/javascript; charset=utf-8", COLLECTION_JS, sizeof COLLECTION_JS},
    {"/stems.js", "text/javascript; charset=utf-8", STEMS_JS, sizeof STEMS_JS},
    {},
};
