/* The frames that the classifiers of Mesaros, Virtanen and Klapuri (2007) model: 12 MFCCs each,
 * pooled by singer, by song, or over the recordings that are being identified. */
#ifndef WS_CLASSIFIERS_FRAME_GROUPS_H
#define WS_CLASSIFIERS_FRAME_GROUPS_H

#include "classifiers/gmm.h"
#include "classifiers/mfcc_front_end.h"

/* What the sentences about a recording that cannot be modelled call it. */
#define WS_TESTED_NAME "the recording"

typedef enum {
    WS_BY_SINGER,
    WS_BY_SONG
} ws_grouping;

typedef struct {
    size_t singer;
    char name[96]; /* for messages */
    ws_frames frames;
} ws_frame_group;

typedef WS_ARRAY(ws_frame_group) ws_frame_groups;

/* Fills empty groups, in order of singer. Free them also after a failure. */
[[nodiscard]] int ws_group_frames(const ws_training_set *set, ws_grouping grouping,
                                  ws_frame_groups *groups, ws_error *error);
void ws_frame_groups_free(ws_frame_groups *groups);

/* Free frames->values.items also after a failure. */
[[nodiscard]] int ws_pool_frames(const ws_features *const *recordings, size_t count,
                                 ws_frames *frames, ws_error *error);

/* Sets the probabilities to a softmax of the scores. Neighbouring frames are far from independent,
 * so its scale grows with the number of frames only towards `full_scale`. Each method's gives the
 * least log loss on clips of MIR-1K's six training singers, separated at 0 and 10 dB. */
void ws_weigh_scores(ws_score *scores, size_t count, double full_scale, size_t frame_count);

/* The fields that those methods share. */
#define WS_PAPER_METHOD(method_name)                                                               \
    .name = (method_name), .front_end = &ws_mfcc_front_end, .coefficient_count = WS_PAPER_MFCC_COUNT

#endif
