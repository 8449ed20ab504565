/* A hidden Markov model in the manner of Ryynanen and Klapuri (2006), decoded by Viterbi's
 * algorithm. Each note has five states, for its tuning, and each of those has a state of silence
 * that remembers it. A note is likely when its salience stands out from the frame's other pitches
 * and from the recent past; a move between notes costs more the wider it is.
 *
 * Their note and silence models were trained, and they weigh intervals by the key. Ours have the
 * few constants below, chosen by coordinate search on MIR-1K's training singers at 0 dB, and weigh
 * pitches by the range sung so far. To stream, the path is settled a fixed time behind. */
#include "voice/sinusoidal_transcriber.h"

#include "kernels/dsp_kernels.h"
#include "kernels/sinusoid_kernels.h"
#include "voice/sinusoidal_salience.h"

#include <math.h>

constexpr int STEPS = WS_STEP_COUNT;
constexpr int REACH = 12 * WS_STEPS_PER_NOTE; /* the widest move with no silence in it */
/* When this many frames are open, the oldest few are settled. */
constexpr int OPEN_FRAMES = 18;
constexpr int SETTLED_FRAMES = 4;
constexpr float IMPOSSIBLE = -1e30F;
constexpr float LEAST_SALIENCE = 1e-12F;

/* Costs and evidence are in natural logarithms of likelihood. The note model: */
constexpr float FLOOR_SHARE = 0.025F;
constexpr float CONTRAST_WEIGHT = 0.5F;
constexpr float SILENCE_EVIDENCE = 0.3F;
constexpr float LEVEL_MEMORY = 0.998F;
/* In noise, the strongest pitch has up to about this many times the mean salience. */
constexpr float NOISE_CONTRAST = 3.5F;
/* Low pitches collect the harmonics of everything above them. */
constexpr float TILT_PER_OCTAVE = 0.1F;
constexpr float LOW_STEP = 64.0F;
constexpr float LOW_COST = 0.48F;
/* The range model: a cost for each octave by which a pitch lies beyond the usual reach. */
constexpr float RANGE_COST = 0.3F;
constexpr float RANGE_OCTAVES = 0.4F;
constexpr float RANGE_MEMORY = 0.987F;
constexpr float RANGE_PRIOR_FRAMES = 30.0F;
/* Transitions. */
constexpr float GLIDE_COST_PER_STEP = 0.08F;
constexpr float LEAP_COST = 1.6F;
constexpr float LEAP_COST_PER_STEP = 0.02F;
constexpr float ONSET_COST = 1.0F;
constexpr float FORGETTING_COST = 1.0F;
/* The path decides what is voiced, so its confidences stay well to each side of the limit in
 * ws_frame_is_voiced. Beyond that they follow the evidence, and are not calibrated. */
constexpr float LEAST_NOTE_CONFIDENCE = 0.6F;
constexpr float MOST_REST_CONFIDENCE = 0.25F;
constexpr float CONFIDENCE_SLOPE = 6.0F;

/* The scores of the best paths that end in each state of one frame. */
typedef struct {
    float evidence[STEPS]; /* for each note state, against silence */
    float sounding[STEPS];
    float silent[STEPS];
    /* For a note of the next frame: the better of the two, with impossible margins. */
    float leaving[REACH + STEPS + REACH];
} column;

typedef struct {
    int step;
    bool is_sounding;
} state;

/* A mean that forgets. */
typedef struct {
    float sum;
    float weight;
} running_mean;

struct ws_tracker {
    ws_frame_sink sink;
    const ws_dsp_kernels *dsp;
    const ws_sinusoid_kernels *kernels;
    ws_salience *salience;
    ws_floats waiting;
    size_t frame_count, settled_count;
    running_mean level, range;
    float move_costs[REACH + 1];
    column columns[OPEN_FRAMES];
};

static void mean_add(running_mean *mean, float memory, float value) {
    mean->sum = memory * mean->sum + value;
    mean->weight = memory * mean->weight + 1;
}

static column *column_of(ws_tracker *own, size_t frame) {
    return &own->columns[frame % OPEN_FRAMES];
}

int ws_tracker_new(ws_frame_sink sink, ws_tracker **tracker, ws_error *error) {
    ws_tracker *own = *tracker = calloc(1, sizeof *own);
    if (!own) {
        return ws_fail_memory(error);
    }
    own->sink = sink;
    own->dsp = ws_dsp_kernels_for(ws_isa_best());
    own->kernels = ws_sinusoid_kernels_for(ws_isa_best());
    for (int d = 0; d <= REACH; d++) {
        own->move_costs[d] =
            fminf(GLIDE_COST_PER_STEP * (float)d, LEAP_COST + LEAP_COST_PER_STEP * (float)d);
    }
    for (column *next = own->columns; next < own->columns + OPEN_FRAMES; next++) {
        for (int d = 0; d < REACH; d++) {
            next->leaving[d] = next->leaving[REACH + STEPS + d] = IMPOSSIBLE;
        }
    }
    WS_TRY(ws_array_append(&own->waiting, nullptr, WS_VOICE_WINDOW / 2, error));
    return ws_salience_new(&own->salience, error);
}

void ws_tracker_free(ws_tracker *tracker) {
    if (tracker) {
        ws_salience_free(tracker->salience);
        free(tracker->waiting.items);
        free(tracker);
    }
}

static void weigh_evidence(ws_tracker *own, const float *samples, float *evidence) {
    ws_salience_measure(own->salience, samples, evidence);
    const float strongest = own->dsp->peak(evidence, STEPS);
    const float mean = own->dsp->sum(evidence, STEPS) / STEPS;
    if (strongest > LEAST_SALIENCE) {
        mean_add(&own->level, LEVEL_MEMORY, strongest);
    }
    const float level = own->level.weight > 0 ? own->level.sum / own->level.weight : 1;
    const float usual =
        (1 - CONTRAST_WEIGHT) * logf(level) + CONTRAST_WEIGHT * logf(mean + FLOOR_SHARE * level);
    const float expected = fmaxf(usual + SILENCE_EVIDENCE, logf(NOISE_CONTRAST * mean));
    own->dsp->log(evidence, STEPS, 0.01F * level);
    const float centre = own->range.sum / WS_MAX(own->range.weight, 1);
    const float range_cost =
        RANGE_COST * own->range.weight / (own->range.weight + RANGE_PRIOR_FRAMES);
    for (int i = 0; i < STEPS; i++) {
        const float step = (float)i;
        const float beyond = WS_MAX(fabsf(step - centre) / REACH - RANGE_OCTAVES, 0);
        evidence[i] += TILT_PER_OCTAVE * (step / REACH - 2) - expected -
                       LOW_COST * WS_MAX(LOW_STEP - step, 0) / REACH -
                       range_cost * WS_MIN(beyond, 1);
    }
}

static int best_of(const float *scores) {
    int best = 0;
    float most = scores[0];
    for (int i = 1; i < STEPS; i++) {
        if (scores[i] > most) {
            most = scores[best = i];
        }
    }
    return best;
}

/* Scores are kept relative to the best path before the frame, so they never grow. */
static void advance(ws_tracker *own, const float *samples) {
    const column *before = column_of(own, own->frame_count + OPEN_FRAMES - 1);
    column *now = column_of(own, own->frame_count++);
    weigh_evidence(own, samples, now->evidence);
    own->kernels->best_arrival(before->leaving + REACH, own->move_costs, REACH, STEPS,
                               now->sounding);
    for (int i = 0; i < STEPS; i++) {
        now->silent[i] = WS_MAX(before->sounding[i], before->silent[i]);
    }
    const float best = now->silent[best_of(now->silent)];
    for (int i = 0; i < STEPS; i++) {
        now->sounding[i] += now->evidence[i] - best;
        now->silent[i] = WS_MAX(now->silent[i] - best, -FORGETTING_COST);
        now->leaving[REACH + i] = WS_MAX(now->sounding[i], now->silent[i] - ONSET_COST);
    }
}

static state likelier_at(const column *scores, int step, float silence_cost) {
    return (state){step, scores->sounding[step] > scores->silent[step] - silence_cost};
}

static float score_of(const column *scores, state at) {
    return (at.is_sounding ? scores->sounding : scores->silent)[at.step];
}

static state best_state(const column *scores) {
    const state sounding = {best_of(scores->sounding), true};
    const state silent = {best_of(scores->silent), false};
    return score_of(scores, sounding) > score_of(scores, silent) ? sounding : silent;
}

/* Finds again where the best path to `next` came from, which costs less than noting it for all. */
static state step_back(const ws_tracker *own, const column *before, state next) {
    if (!next.is_sounding) {
        const state same = likelier_at(before, next.step, 0);
        const state best = best_state(before);
        return score_of(before, same) > score_of(before, best) - FORGETTING_COST ? same : best;
    }
    const float *leaving = before->leaving + REACH + next.step;
    int move = 0;
    float most = leaving[0];
    for (int d = -REACH; d <= REACH; d++) {
        if (leaving[d] - own->move_costs[abs(d)] > most) {
            most = leaving[d] - own->move_costs[abs(d)];
            move = d;
        }
    }
    return likelier_at(before, next.step + move, ONSET_COST);
}

/* The top of the parabola through the peak of evidence that `step` is on or beside. */
static float fine_step(const float *evidence, int step) {
    int top = WS_MAX(2, WS_MIN(step, STEPS - 3));
    top += evidence[top + 1] > evidence[top] ? 1 : -(evidence[top - 1] > evidence[top]);
    const float rise = evidence[top] - evidence[top - 1];
    const float fall = evidence[top] - evidence[top + 1];
    const bool is_peak = rise > 0 && fall >= 0;
    return is_peak ? (float)top + 0.5F * (rise - fall) / (rise + fall) : (float)step;
}

[[nodiscard]] static int give_frame(ws_tracker *own, state at, ws_error *error) {
    const float *evidence = column_of(own, own->settled_count)->evidence;
    const int step = at.is_sounding ? at.step : best_of(evidence);
    const float confidence = 1 / (1 + expf(-CONFIDENCE_SLOPE * evidence[step]));
    const ws_voice_frame frame = {.index = own->settled_count++,
                                  .pitch_hz = ws_step_hz(fine_step(evidence, step)),
                                  .confidence = at.is_sounding
                                                    ? fmaxf(confidence, LEAST_NOTE_CONFIDENCE)
                                                    : fminf(confidence, MOST_REST_CONFIDENCE)};
    if (at.is_sounding) {
        mean_add(&own->range, RANGE_MEMORY, (float)step);
    }
    return own->sink.take(own->sink.context, &frame, error);
}

[[nodiscard]] static int settle(ws_tracker *own, size_t count, ws_error *error) {
    state path[OPEN_FRAMES] = {};
    const size_t open_count = own->frame_count - own->settled_count;
    for (size_t i = open_count; i-- > 0;) {
        const column *scores = column_of(own, own->settled_count + i);
        path[i] = i + 1 == open_count ? best_state(scores) : step_back(own, scores, path[i + 1]);
    }
    for (size_t i = 0; i < count; i++) {
        WS_TRY(give_frame(own, path[i], error));
    }
    return 0;
}

int ws_tracker_feed(ws_tracker *tracker, const float *samples, size_t count, ws_error *error) {
    ws_floats *waiting = &tracker->waiting;
    WS_TRY(ws_array_append(waiting, samples, count, error));
    size_t first = 0;
    for (; first + WS_VOICE_WINDOW <= waiting->count; first += WS_VOICE_HOP) {
        advance(tracker, waiting->items + first);
        if (tracker->frame_count - tracker->settled_count == OPEN_FRAMES) {
            WS_TRY(settle(tracker, SETTLED_FRAMES, error));
        }
    }
    ws_array_drop(waiting, first);
    return 0;
}

int ws_tracker_finish(ws_tracker *tracker, ws_error *error) {
    WS_TRY(ws_tracker_feed(tracker, nullptr, WS_VOICE_WINDOW / 2, error));
    return settle(tracker, tracker->frame_count - tracker->settled_count, error);
}
