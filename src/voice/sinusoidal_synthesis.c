/* Section 3 of Mesaros, Virtanen and Klapuri (2007). Every 20 ms, each overtone's amplitude and
 * phase is the cross-correlation of the sound with a complex exponential at a multiple of the
 * pitch. Between frames, the pitch and these complex amplitudes are interpolated linearly, which is
 * done by adding each frame's overtones under a triangle that reaches its two neighbours.
 *
 * The paper gives no window; ours is Hann's. Its exponentials follow the interpolated pitch, so
 * that the high overtones of a vibrato are not smeared. Overtones end at 8 kHz. */
#include "voice/sinusoidal_synthesis.h"

#include "kernels/sinusoid_kernels.h"

#include <math.h>
#include <string.h>

/* At least two hops. A longer one shuts out more of the band, and needs a truer pitch. From
 * 40 to 72 ms the separation of MIR-1K's training singers changes by under 0.1 dB. */
constexpr float WINDOW_S = 0.048F;
/* A wider move between frames is a new note, and not a glide. */
constexpr float WIDEST_GLIDE = 0.1F;

struct ws_synthesis {
    ws_overlap overlap;
    const ws_sinusoid_kernels *kernels;
    int sample_rate;
    size_t size; /* of a frame, whose centre is at size / 2 */
    float *window, *samples;
    ws_phasors phasors;
    size_t pitch_count;
    float pitches_hz[3]; /* the latest */
};

int ws_synthesis_new(int sample_rate, int channel_count, ws_stem_sink sink,
                     ws_synthesis **synthesis, ws_error *error) {
    const size_t half = (size_t)ceilf(WINDOW_S / 2 * (float)sample_rate);
    const size_t size = (2 * half / WS_SINUSOID_BLOCK + 1) * WS_SINUSOID_BLOCK;
    ws_synthesis *own = *synthesis = calloc(1, sizeof *own);
    if (!own || !(own->window = ws_aligned_calloc(4 * size, sizeof(float)))) {
        return ws_fail_memory(error);
    }
    own->kernels = ws_sinusoid_kernels_for(ws_isa_best());
    own->sample_rate = sample_rate;
    own->size = size;
    own->samples = own->window + size;
    own->phasors = (ws_phasors){own->window + 2 * size, own->window + 3 * size, size};
    /* Scaled so that a correlation is an amplitude. */
    ws_hann_window(own->window + size / 2 - half, 2 * half);
    for (size_t i = 0; i < size; i++) {
        own->window[i] *= 2 / (float)half;
    }
    return ws_overlap_open(&own->overlap, channel_count, size / 2, sink, error);
}

void ws_synthesis_free(ws_synthesis *synthesis) {
    if (synthesis) {
        free(synthesis->window);
        ws_overlap_close(&synthesis->overlap);
        free(synthesis);
    }
}

static int64_t centre_of(const ws_synthesis *own, size_t frame) {
    return (int64_t)frame * WS_VOICE_HOP * own->sample_rate / WS_SAMPLE_RATE;
}

int ws_synthesis_feed(ws_synthesis *synthesis, const float *frames, size_t frame_count,
                      ws_error *error) {
    const size_t next_frame = WS_MAX(synthesis->pitch_count, 1) - 1;
    const int64_t untouched = centre_of(synthesis, next_frame) - (int64_t)(synthesis->size / 2);
    WS_TRY(ws_overlap_release(&synthesis->overlap, untouched, error));
    return ws_overlap_feed(&synthesis->overlap, frames, frame_count, error);
}

/* In turns a sample, for each sample away from the frame's centre. */
static float glide_towards(const ws_synthesis *own, float neighbour_hz) {
    const float move_hz = neighbour_hz - own->pitches_hz[1];
    const float rate = (float)own->sample_rate;
    return fabsf(move_hz) < WIDEST_GLIDE * own->pitches_hz[1]
               ? move_hz / (rate * rate * (float)WS_VOICE_HOP_S)
               : 0;
}

static void set_phasors(ws_synthesis *own) {
    const float speed = own->pitches_hz[1] / (float)own->sample_rate;
    const float back = glide_towards(own, own->pitches_hz[0]);
    const float forth = glide_towards(own, own->pitches_hz[2]);
    const int half = (int)own->size / 2;
    float *turns = own->phasors.cosines + half;
    for (int i = -half; i < half; i++) {
        const float t = (float)i;
        turns[i] = t * (speed + 0.5F * fabsf(t) * (i < 0 ? back : forth));
    }
    own->kernels->turn(own->phasors.cosines, &own->phasors);
}

/* `input` and `voice` point to one channel at the frame's centre. */
static void add_overtones(ws_synthesis *own, size_t frame, const float *input, float *voice) {
    const float top_hz = (float)WS_MIN(own->sample_rate, WS_SAMPLE_RATE) / 2;
    const size_t count = WS_MIN((size_t)(top_hz / own->pitches_hz[1] - 0.25F), WS_MAX_OVERTONES);
    const int half = (int)own->size / 2;
    float *samples = own->samples + half;
    for (int i = -half; i < half; i++) {
        samples[i] = input[i] * own->window[half + i];
    }
    float pairs[2 * WS_MAX_OVERTONES];
    own->kernels->correlate(own->samples, &own->phasors, count, pairs);
    own->kernels->synthesise(pairs, count, &own->phasors, own->samples);
    const int forth = (int)(centre_of(own, frame + 1) - centre_of(own, frame));
    const int back = frame ? (int)(centre_of(own, frame) - centre_of(own, frame - 1)) : 1;
    for (int i = 1 - back; i < forth; i++) {
        voice[i] += samples[i] * (1 - (float)abs(i) / (float)(i < 0 ? back : forth));
    }
}

/* A frame waits for the pitch of the next. */
int ws_synthesis_add_pitch(ws_synthesis *synthesis, float pitch_hz, ws_error *error) {
    memmove(synthesis->pitches_hz, synthesis->pitches_hz + 1, 2 * sizeof(float));
    synthesis->pitches_hz[2] = pitch_hz;
    synthesis->pitch_count++;
    if (synthesis->pitches_hz[1] == 0) {
        return 0;
    }
    const size_t frame = synthesis->pitch_count - 2;
    const int64_t centre = centre_of(synthesis, frame);
    ws_overlap *overlap = &synthesis->overlap;
    WS_TRY(ws_overlap_reach(overlap, centre + (int64_t)(synthesis->size / 2), error));
    set_phasors(synthesis);
    for (size_t c = 0; c < overlap->channel_count; c++) {
        add_overtones(synthesis, frame, ws_overlap_input(overlap, c, centre),
                      ws_overlap_voice(overlap, c, centre));
    }
    return 0;
}

int ws_synthesis_finish(ws_synthesis *synthesis, ws_error *error) {
    WS_TRY(ws_synthesis_add_pitch(synthesis, 0, error));
    return ws_overlap_release(&synthesis->overlap, synthesis->overlap.fed, error);
}
