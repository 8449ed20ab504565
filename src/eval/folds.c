#include "eval/folds.h"

#include <string.h>

[[nodiscard]] static int label_clip(ws_folds *folds, ws_labels *songs, const ws_input *input,
                                    ws_error *error) {
    ws_clip clip = {.input = input};
    WS_TRY(ws_labels_add(&folds->singers, input->singer, &clip.singer, error));
    /* Parts of one file count as one song too. */
    char *key = input->song ? ws_text_format("%zu song %s", clip.singer, input->song)
                            : ws_text_format("%zu file %s", clip.singer, input->name);
    const int status = key ? ws_labels_add(songs, key, &clip.song, error) : ws_fail_memory(error);
    free(key);
    return status ? status : ws_array_push(&folds->clips, clip, error);
}

static int compare_clips(const void *a, const void *b) {
    const ws_clip *first = a;
    const ws_clip *second = b;
    if (first->singer != second->singer) {
        return first->singer > second->singer ? 1 : -1;
    }
    if (first->song != second->song) {
        return first->song > second->song ? 1 : -1;
    }
    return (first->input > second->input) - (first->input < second->input);
}

size_t ws_folds_song_end(const ws_folds *folds, size_t first) {
    size_t end = first;
    while (end < folds->clips.count &&
           folds->clips.items[end].song == folds->clips.items[first].song) {
        end++;
    }
    return end;
}

static size_t singer_end(const ws_folds *folds, size_t first) {
    size_t end = first;
    while (end < folds->clips.count &&
           folds->clips.items[end].singer == folds->clips.items[first].singer) {
        end++;
    }
    return end;
}

static void number_songs(ws_folds *folds) {
    folds->song_count = 0;
    for (size_t first = 0; first < folds->clips.count; folds->song_count++) {
        for (const size_t end = ws_folds_song_end(folds, first); first < end; first++) {
            folds->clips.items[first].song = folds->song_count;
        }
    }
}

static void split_by_song(ws_folds *folds) {
    ws_clip *clips = folds->clips.items;
    for (size_t first = 0, end; first < folds->clips.count; first = end) {
        end = singer_end(folds, first);
        const size_t song_count = clips[end - 1].song - clips[first].song + 1;
        for (size_t i = first; i < end; i++) {
            clips[i].fold = song_count > 1 ? clips[i].song - clips[first].song : WS_NEVER_TESTED;
        }
        folds->fold_count = WS_MAX(folds->fold_count, song_count > 1 ? song_count : 0);
    }
}

static bool is_test(const ws_clip *clip) {
    return clip->input->role && strcmp(clip->input->role, "test") == 0;
}

static bool has_enrolment(const ws_clip *clips, size_t first, size_t end) {
    while (first < end && is_test(&clips[first])) {
        first++;
    }
    return first < end;
}

static void split_by_role(ws_folds *folds) {
    ws_clip *clips = folds->clips.items;
    size_t kept = 0;
    size_t end_of_singer = 0;
    bool is_singer_enrolled = false;
    for (size_t i = 0; i < folds->clips.count;) {
        if (i == end_of_singer) {
            end_of_singer = singer_end(folds, i);
            is_singer_enrolled = has_enrolment(clips, i, end_of_singer);
        }
        const size_t end = ws_folds_song_end(folds, i);
        for (const bool is_song_enrolled = has_enrolment(clips, i, end); i < end; i++) {
            if (!is_singer_enrolled) {
                folds->stranger_count++;
            } else if (is_test(&clips[i]) && is_song_enrolled) {
                folds->overlap_count++;
            } else {
                clips[i].fold = is_test(&clips[i]) ? 0 : WS_NEVER_TESTED;
                folds->fold_count |= is_test(&clips[i]);
                clips[kept++] = clips[i];
            }
        }
    }
    folds->clips.count = kept;
    number_songs(folds);
}

int ws_folds_make(const ws_inputs *inputs, const char *manifest, ws_folds *folds, ws_error *error) {
    bool has_roles = false;
    for (size_t i = 0; i < inputs->count; i++) {
        has_roles |= inputs->items[i].role != nullptr;
    }
    ws_labels songs = {};
    int status = 0;
    for (size_t i = 0; i < inputs->count && !status; i++) {
        const ws_input *input = &inputs->items[i];
        if (input->singer && (input->role || !has_roles)) {
            status = label_clip(folds, &songs, input, error);
        } else {
            folds->unlabelled_count++;
        }
    }
    ws_labels_free(&songs);
    WS_TRY(status);
    if (!folds->clips.count) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s has no row with a singer", manifest);
    }
    qsort(folds->clips.items, folds->clips.count, sizeof(ws_clip), compare_clips);
    number_songs(folds);
    if (has_roles) {
        split_by_role(folds);
    } else {
        split_by_song(folds);
    }
    return folds->fold_count ? 0
                             : ws_fail(error, WHOSINGS_ERROR_INPUT,
                                       "%s has nothing to test: a singer needs one song to enrol "
                                       "and another to test",
                                       manifest);
}

void ws_folds_free(ws_folds *folds) {
    ws_array_free(&folds->clips);
    ws_labels_free(&folds->singers);
}

const ws_clip *ws_folds_counterpart(const ws_folds *folds, size_t index) {
    const ws_clip *clips = folds->clips.items;
    size_t singer_start = index;
    size_t place_in_song = 0;
    while (singer_start && clips[singer_start - 1].singer == clips[index].singer) {
        place_in_song += clips[--singer_start].song == clips[index].song;
    }
    const size_t song_count = clips[singer_end(folds, 0) - 1].song + 1;
    const size_t song = (clips[index].song - clips[singer_start].song) % song_count;
    size_t first = 0;
    while (clips[first].song != song) {
        first++;
    }
    const size_t clip_count = ws_folds_song_end(folds, first) - first;
    return &clips[first + place_in_song % WS_MAX(clip_count, 1)];
}
