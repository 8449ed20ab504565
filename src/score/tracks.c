#include "score/tracks.h"

#include "base/text.h"
#include "score/melody_part.h"

#include <libavutil/avstring.h>
#include <stdio.h>
#include <string.h>

/* An orchestra has more parts, but the singer's is among the likeliest. */
constexpr int MAX_PARTS_TRIED = 32;

typedef struct {
    size_t index;
    double evidence;
} ranked_part;

static int compare_ranks(const void *left, const void *right) {
    const ranked_part *a = left;
    const ranked_part *b = right;
    return a->evidence != b->evidence ? (a->evidence > b->evidence ? -1 : 1)
                                      : (a->index > b->index) - (a->index < b->index);
}

static const ws_notes *most_words(const ws_arrangement *arrangement) {
    const ws_notes *words = &arrangement->lyrics;
    for (size_t i = 0; i < arrangement->parts.count; i++) {
        const ws_notes *own = &arrangement->parts.items[i].lyrics;
        words = own->count > words->count ? own : words;
    }
    return words;
}

/* Sets `*line` to the line's name, "" for every line, or null if `track` is not this part. */
[[nodiscard]] static int match_track(const ws_arrangement *arrangement, size_t index,
                                     const char *track, const char **line, ws_error *error) {
    char *end;
    const long number = strtol(track, &end, 10);
    if ((!*end || *end == '/') && number >= 1 && (size_t)number <= arrangement->parts.count) {
        *line = (size_t)number == index + 1 ? end + (*end == '/') : nullptr;
        return 0;
    }
    char *name = ws_text_fold(arrangement->parts.items[index].name);
    if (!name) {
        return ws_fail_memory(error);
    }
    const char *rest;
    const bool matches = av_strstart(track, name, &rest) && (!*rest || *rest == '/');
    *line = matches ? rest + (*rest == '/') : nullptr;
    free(name);
    return 0;
}

[[nodiscard]] static int fail_listing_parts(const ws_arrangement *arrangement, const char *name,
                                            const char *track, ws_error *error) {
    char list[256] = "";
    for (size_t i = 0; i < arrangement->parts.count; i++) {
        const ws_score_part *part = &arrangement->parts.items[i];
        av_strlcatf(list, sizeof list, "%s%zu \"%s\" (%zu notes)", i ? ", " : "", i + 1, part->name,
                    part->notes.count);
    }
    return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s has no track \"%s\"; its tracks are %s", name,
                   track, list);
}

/* Of the lines from `first` on, keeps the one with this name. */
[[nodiscard]] static int keep_line(ws_score_lines *lines, size_t first, const char *wanted,
                                   const char *name, ws_error *error) {
    char list[256] = "";
    size_t kept = first;
    for (size_t i = first; i < lines->count; i++) {
        av_strlcatf(list, sizeof list, "%s\"%s\"", *list ? ", " : "", lines->items[i].name);
        if (strcmp(lines->items[i].name, wanted) == 0) {
            lines->items[kept++] = lines->items[i];
        } else {
            free(lines->items[i].notes.items);
        }
    }
    const bool has_one = lines->count == first + 1;
    lines->count = kept;
    return kept > first ? 0
                        : ws_fail(error, WHOSINGS_ERROR_INPUT,
                                  "%s has no line \"%s\" in that track, which has %s", name, wanted,
                                  has_one ? "only one" : list);
}

[[nodiscard]] static int add_parts(const ws_arrangement *arrangement, const char *name,
                                   const char *track, ranked_part *ranks, ws_score_lines *lines,
                                   ws_error *error) {
    const ws_notes *words = most_words(arrangement);
    for (size_t i = 0; i < arrangement->parts.count; i++) {
        ranks[i] = (ranked_part){i, ws_melody_evidence(&arrangement->parts.items[i], words)};
    }
    qsort(ranks, arrangement->parts.count, sizeof *ranks, compare_ranks);
    for (size_t i = 0, tried = 0; i < arrangement->parts.count && tried < MAX_PARTS_TRIED; i++) {
        const size_t index = ranks[i].index;
        const ws_score_part *part = &arrangement->parts.items[index];
        const char *line = part->is_drums ? nullptr : "";
        WS_TRY(track ? match_track(arrangement, index, track, &line, error) : 0);
        if (line) {
            const size_t first = lines->count;
            WS_TRY(ws_part_lines(part, index + 1, words, lines, error));
            WS_TRY(*line ? keep_line(lines, first, line, name, error) : 0);
            tried++;
        }
    }
    return 0;
}

/* Parts that play in turn are one. */
[[nodiscard]] static int add_sequence(const ws_arrangement *arrangement, ws_score_lines *lines,
                                      ws_error *error) {
    ws_score_part whole = {};
    int status = 0;
    for (size_t i = 0; !status && i < arrangement->parts.count; i++) {
        const ws_score_part *part = &arrangement->parts.items[i];
        status = part->is_drums
                     ? 0
                     : ws_array_append(&whole.notes, part->notes.items, part->notes.count, error);
    }
    ws_sort_notes(&whole.notes);
    if (!status && whole.notes.count) {
        status = ws_part_lines(&whole, 1, most_words(arrangement), lines, error);
    }
    free(whole.notes.items);
    return status;
}

int ws_arrangement_lines(const ws_arrangement *arrangement, const char *name, const char *track,
                         ws_score_lines *lines, ws_error *error) {
    ranked_part *ranks = calloc(arrangement->parts.count + 1, sizeof *ranks);
    char *folded = track ? ws_text_fold(track) : nullptr;
    int status = ranks && (folded || !track) ? 0 : ws_fail_memory(error);
    if (!status) {
        status = arrangement->is_sequence && !track
                     ? add_sequence(arrangement, lines, error)
                     : add_parts(arrangement, name, folded, ranks, lines, error);
    }
    free(ranks);
    free(folded);
    WS_TRY(status);
    if (!lines->count) {
        return track && arrangement->parts.count
                   ? fail_listing_parts(arrangement, name, track, error)
                   : ws_fail(error, WHOSINGS_ERROR_INPUT, "%s holds no pitched notes", name);
    }
    for (size_t i = 0; i < lines->count; i++) {
        const ws_notes *notes = &lines->items[i].notes;
        if (notes->items[notes->count - 1].offset_s > WS_MAX_SCORE_S) {
            return ws_fail(error, WHOSINGS_ERROR_INPUT,
                           "%s lasts more than six hours, so its times are probably damaged", name);
        }
    }
    return 0;
}
