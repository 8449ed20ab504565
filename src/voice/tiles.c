/* Each tile is heard from far enough before its start, to far enough past its end, that its edges
 * cannot reach its own frames. */
#include "voice/tiles.h"

#include "base/parallel.h"
#include "voice/ear.h"

#include <pthread.h>
#include <string.h>

enum {
    TILE_FRAMES = 1500, /* the margins add a tenth */
    MAX_THREADS = 6,    /* past this, decoding and the sink are the limit */
    SLOTS_PER_THREAD = 2,
    WAS_LAST = -1 /* a status that ends the tasks */
};

typedef struct {
    float pitch_hz, confidence;
    bool has_mask;
} pitch;

typedef struct {
    ws_ear *ear;
    ws_floats samples;
    size_t origin;     /* the frame that is centred on its first sample */
    size_t first, end; /* its own frames */
    WS_ARRAY(pitch) pitches;
    ws_floats masks;
} tile;

typedef struct {
    const ws_network *network;
    ws_reader *reader;
    ws_masks masks;
    ws_frame_sink sink;
    size_t before, after; /* the margins, in frames */
    pthread_mutex_t lock; /* of the reader and the next four */
    size_t read_count;    /* tiles */
    ws_floats overlap;    /* the samples that the next tile starts with */
    int read_status;
    ws_error read_error;
    size_t slot_count;
    tile slots[MAX_THREADS * SLOTS_PER_THREAD];
    ws_fft *fft;
    float window[WS_VOICE_WINDOW];
} tiling;

static int keep_frame(void *context, const ws_voice_frame *frame, ws_error *error) {
    tile *own = context;
    if (own->origin + frame->index < own->first || own->origin + frame->index >= own->end) {
        return 0;
    }
    WS_TRY(ws_array_push(
        &own->pitches, ((pitch){frame->pitch_hz, frame->confidence, frame->mask != NULL}), error));
    return frame->mask ? ws_array_append(&own->masks, frame->mask, WS_VOICE_BINS, error) : 0;
}

static int read_tile(tiling *run, size_t index, ws_error *error) {
    tile *own = &run->slots[index % run->slot_count];
    own->first = index * TILE_FRAMES;
    own->end = own->first + TILE_FRAMES;
    own->origin = own->first - WS_MIN(own->first, run->before);
    own->samples.count = own->pitches.count = own->masks.count = 0;
    WS_TRY(ws_array_append(&own->samples, run->overlap.items, run->overlap.count, error));
    const size_t wanted = (own->end + run->after - own->origin) * WS_VOICE_HOP - run->overlap.count;
    size_t count = 0;
    WS_TRY(ws_array_reserve(&own->samples, wanted, error));
    WS_TRY(ws_reader_read(run->reader, own->samples.items + own->samples.count, wanted, &count,
                          error));
    own->samples.count += count;
    const size_t next_origin = own->end - WS_MIN(own->end, run->before);
    const size_t passed = WS_MIN((next_origin - own->origin) * WS_VOICE_HOP, own->samples.count);
    run->overlap.count = 0;
    return ws_array_append(&run->overlap, own->samples.items + passed, own->samples.count - passed,
                           error);
}

static int hear_tile(void *context, size_t index, ws_error *error) {
    tiling *run = context;
    /* Tasks start in order but may get here out of it, so each reads any earlier tile too. */
    pthread_mutex_lock(&run->lock);
    while (!run->read_status && run->read_count <= index) {
        run->read_status = read_tile(run, run->read_count, &run->read_error);
        run->read_count += !run->read_status;
    }
    const int status = run->read_count > index
                           ? 0
                           : ws_fail(error, run->read_status, "%s", run->read_error.message);
    pthread_mutex_unlock(&run->lock);
    tile *own = &run->slots[index % run->slot_count];
    if (status || own->origin + own->samples.count / WS_VOICE_HOP < own->first) {
        return status;
    }
    if (!own->ear) {
        WS_TRY(ws_ear_new(run->network, run->masks, (ws_frame_sink){keep_frame, own}, &own->ear,
                          error));
    }
    WS_TRY(ws_ear_feed(own->ear, own->samples.items, own->samples.count, error));
    return ws_ear_finish(own->ear, error);
}

/* A spectrum is cheaper to make again than to keep. */
static const ws_complex *spectrum_at(tiling *run, const tile *own, size_t frame) {
    float samples[WS_VOICE_WINDOW] = {0};
    const size_t centre = (frame - own->origin) * WS_VOICE_HOP;
    const size_t first = centre - WS_MIN(centre, WS_VOICE_WINDOW / 2);
    const size_t end = WS_MIN(centre + WS_VOICE_WINDOW / 2, own->samples.count);
    memcpy(samples + (first + WS_VOICE_WINDOW / 2 - centre), own->samples.items + first,
           (end - first) * sizeof *samples);
    return ws_fft_forward(run->fft, samples, run->window, WS_VOICE_WINDOW);
}

static int deliver_tile(void *context, size_t index, ws_error *error) {
    tiling *run = context;
    const tile *own = &run->slots[index % run->slot_count];
    const float *mask = own->masks.items;
    for (size_t i = 0; i < own->pitches.count; i++) {
        const ws_voice_frame frame = {
            own->first + i, own->pitches.items[i].pitch_hz, own->pitches.items[i].confidence,
            spectrum_at(run, own, own->first + i), own->pitches.items[i].has_mask ? mask : NULL};
        mask += frame.mask ? WS_VOICE_BINS : 0;
        WS_TRY(run->sink.take(run->sink.context, &frame, error));
    }
    return own->pitches.count < TILE_FRAMES ? WAS_LAST : 0;
}

static int hear_all(tiling *run, int thread_count, ws_error *error) {
    tile *first = &run->slots[0];
    WS_TRY(ws_ear_new(run->network, run->masks, (ws_frame_sink){keep_frame, first}, &first->ear,
                      error));
    WS_TRY(ws_fft_new(WS_VOICE_WINDOW, &run->fft, error));
    ws_hann_window(run->window, WS_VOICE_WINDOW);
    run->before = ws_ear_memory(first->ear);
    run->after = ws_ear_lookahead(first->ear);
    run->slot_count = (size_t)thread_count * SLOTS_PER_THREAD;
    const ws_tasks tasks = {.count =
                                (size_t)(WS_MAX_HOURS * 3600 / WS_VOICE_HOP_S) / TILE_FRAMES + 2,
                            .thread_count = thread_count,
                            .context = run,
                            .work = hear_tile,
                            .finish = deliver_tile,
                            .most_ahead = run->slot_count};
    const int status = ws_run_tasks(&tasks, error);
    return status == WAS_LAST ? 0 : status;
}

int ws_hear_in_tiles(const ws_network *network, ws_reader *reader, ws_masks masks, int thread_count,
                     ws_frame_sink sink, ws_error *error) {
    tiling run = {network, reader, masks, sink, .lock = PTHREAD_MUTEX_INITIALIZER};
    const int status = hear_all(&run, WS_MIN(thread_count, MAX_THREADS), error);
    for (tile *own = run.slots; own < run.slots + WS_COUNT(run.slots); own++) {
        ws_ear_free(own->ear);
        free(own->samples.items);
        free(own->pitches.items);
        free(own->masks.items);
    }
    free(run.overlap.items);
    ws_fft_free(run.fft);
    return status;
}
