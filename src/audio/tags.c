#include "audio/tags.h"

#include "audio/tag_lists.h"
#include "base/encoding.h"

#include <libavutil/avstring.h>
#include <stdcountof.h>
#include <string.h>

typedef struct {
    char text[48];
} plain_key;

/* The names that FFmpeg leaves as their format has them. */
static const char *const SYNONYMS[][2] = {{"tp2", "albumartist"},
                                          {"tcp", "compilation"},
                                          {"wmartists", "artists"},
                                          {"wmiscompilation", "compilation"}};

static plain_key plain(const char *key) {
    plain_key found = {};
    for (size_t length = 0; *key && length + 1 < sizeof found.text; key++) {
        if (!strchr(" _-/", *key)) {
            found.text[length++] = (char)av_tolower(*key);
        }
    }
    for (size_t i = 0; i < countof(SYNONYMS); i++) {
        if (strcmp(found.text, SYNONYMS[i][0]) == 0) {
            av_strlcpy(found.text, SYNONYMS[i][1], sizeof found.text);
        }
    }
    return found;
}

const char *ws_tag(const ws_tags *tags, const char *key) {
    const AVDictionaryEntry *entry = av_dict_get(tags->values, plain(key).text, nullptr, 0);
    return entry ? entry->value : nullptr;
}

/* Spells a list as "A; B", with no blank or repeated value. */
static char *tidy_list(const char *list) {
    WS_FREED char *copy = strdup(list);
    WS_FREED WS_ARRAY(const char *) seen = {};
    char *tidy = copy ? calloc(2 * strlen(list) + 1, 1) : nullptr;
    char *end = tidy;
    for (char *rest = copy, *value; tidy && (value = strsep(&rest, ";"));) {
        value += strspn(value, " ");
        for (size_t length = strlen(value); length && value[length - 1] == ' ';) {
            value[--length] = '\0';
        }
        bool is_new = *value;
        for (size_t i = 0; i < seen.count && is_new; i++) {
            is_new = strcmp(seen.items[i], value) != 0;
        }
        constexpr size_t MOST_COMPARED = 64;
        if (is_new && seen.count < MOST_COMPARED && ws_array_push(&seen, value, nullptr)) {
            free(tidy);
            return nullptr;
        }
        end = is_new ? stpcpy(stpcpy(end, end > tidy ? "; " : ""), value) : end;
    }
    return tidy;
}

/* A tag that is there already stays. */
[[nodiscard]] static int put(ws_tags *tags, const char *key, const char *value, ws_error *error) {
    const plain_key name = plain(key);
    WS_FREED char *text = ws_decode_unstated(value, strlen(value));
    WS_FREED char *list = text && strstr(name.text, "artist") ? tidy_list(text) : WS_TAKE(text);
    if (!list) {
        return ws_fail_memory(error);
    }
    return !list[strspn(list, " ")] ||
                   av_dict_set(&tags->values, name.text, list, AV_DICT_DONT_OVERWRITE) >= 0
               ? 0
               : ws_fail_memory(error);
}

[[nodiscard]] static int put_all(ws_tags *tags, const AVDictionary *given, ws_error *error) {
    const AVDictionaryEntry *entry = nullptr;
    while ((entry = av_dict_get(given, "", entry, AV_DICT_IGNORE_SUFFIX))) {
        WS_TRY(put(tags, entry->key, entry->value, error));
    }
    return 0;
}

int ws_tags_read(const ws_demuxer *demuxer, ws_tags *tags, ws_error *error) {
    WS_SCOPED(av_dict_free) AVDictionary *lists = nullptr;
    WS_SCOPED(av_dict_free) AVDictionary *trailing = nullptr;
    if (ws_source_can_seek(demuxer->source)) {
        WS_TRY(ws_read_tag_lists(demuxer->source, &lists, &trailing, error));
    }
    WS_TRY(put_all(tags, lists, error));
    WS_TRY(put_all(tags, demuxer->format->metadata, error));
    WS_TRY(put_all(tags, demuxer->stream->metadata, error)); /* where Ogg keeps them */
    WS_TRY(put_all(tags, trailing, error));
    const char *artists = ws_tag(tags, "artists");
    const bool says_more =
        artists && (strchr(artists, WS_TAG_SEPARATOR) || !ws_tag(tags, "artist"));
    return says_more && av_dict_set(&tags->values, "artist", artists, 0) < 0 ? ws_fail_memory(error)
                                                                             : 0;
}

int ws_tags_read_file(const ws_input *input, ws_tags *tags, ws_error *error) {
    WS_SCOPED(ws_demuxer_close) ws_demuxer demuxer = {};
    WS_TRY(ws_demuxer_open(&demuxer, input, error));
    return ws_tags_read(&demuxer, tags, error);
}

void ws_tags_free(ws_tags *tags) {
    av_dict_free(&tags->values);
}

bool ws_tags_name_compilation(const ws_tags *tags, const char *name) {
    const char *flag = ws_tag(tags, "compilation");
    const char *album_artist = ws_tag(tags, "albumartist");
    return flag && av_match_name(flag, "1,true,yes") && name && album_artist &&
           av_strcasecmp(name, album_artist) == 0;
}
