/* Each tile is heard from far enough before its start, to far enough past its end, that its edges
 * cannot reach its own frames. */
#include "voice/tiles.h"

#include "base/parallel.h"
#include "voice/block_reader.h"
#include "voice/voice_stream.h"

#include <pthread.h>
#include <stdcountof.h>
#include <string.h>

constexpr int MOST_TILE_FRAMES = 1500;
constexpr int LEAST_TILE_FRAMES = 300; /* under this, the margins take what the threads gain */
/* Past these, decoding and the sink are the limit. */
constexpr int MAX_THREADS = 6;
constexpr int MAX_THREADS_WITH_MASKER = 3;
constexpr int SLOTS_PER_THREAD = 2;
constexpr int MOST_SOUND_BYTES = 44 << 20; /* that wait for a masker, in all the slots */
constexpr int FED_FRAMES = 32;             /* to a masker at a time */
constexpr int WAS_LAST = -1;               /* a status that ends the tasks */

typedef struct {
    float pitch_hz, confidence;
    bool has_mask;
} pitch;

typedef struct {
    ws_voice_stream *stream;
    ws_floats samples;
    ws_floats sound;   /* what was read for it, as it was read; only with a masker */
    size_t origin;     /* the frame that is centred on its first sample */
    size_t first, end; /* its own frames */
    WS_ARRAY(pitch) pitches;
    ws_floats masks;
} tile;

typedef struct {
    ws_voice_run wanted;
    size_t sample_rate, channel_count;
    size_t tile_frames, before, after; /* the last two are the margins */
    pthread_mutex_t lock;              /* of the next five */
    ws_block_reader *blocks;
    size_t read_count; /* tiles */
    ws_floats overlap; /* the samples that the next tile starts with */
    int read_status;
    ws_error read_error;
    size_t slot_count;
    tile slots[MAX_THREADS * SLOTS_PER_THREAD];
    size_t fed_count; /* frames of sound that the masker has had */
    ws_fft *fft;
    float window[WS_VOICE_WINDOW];
} tiling;

static int thread_count_for(const ws_voice_run *wanted) {
    const int most = wanted->masker ? MAX_THREADS_WITH_MASKER : MAX_THREADS;
    return WS_MIN(ws_reader_about(wanted->reader)->thread_count, most);
}

static size_t tile_frames_for(const ws_voice_run *wanted) {
    const ws_reader_info *info = ws_reader_about(wanted->reader);
    const double frame_size =
        WS_VOICE_HOP_S * info->sample_rate * info->channel_count * sizeof(float);
    const double fitting =
        MOST_SOUND_BYTES / frame_size / (thread_count_for(wanted) * SLOTS_PER_THREAD);
    return wanted->masker ? WS_MIN((size_t)fitting, MOST_TILE_FRAMES) : MOST_TILE_FRAMES;
}

bool ws_tiles_can_help(const ws_voice_run *wanted) {
    return thread_count_for(wanted) > 1 && !ws_reader_about(wanted->reader)->is_live &&
           tile_frames_for(wanted) >= LEAST_TILE_FRAMES;
}

[[nodiscard]] static int keep_frame(void *context, const ws_voice_frame *frame, ws_error *error) {
    tile *own = context;
    const pitch kept = {frame->pitch_hz, frame->confidence, frame->mask != nullptr};
    WS_TRY(ws_array_push(&own->pitches, kept, error));
    return frame->mask ? ws_array_append(&own->masks, frame->mask, WS_VOICE_BINS, error) : 0;
}

[[nodiscard]] static int keep_sound(void *context, const float *frames, size_t frame_count,
                                    const float *mono, size_t mono_count, ws_error *error) {
    tiling *run = context;
    tile *own = &run->slots[run->read_count % run->slot_count];
    if (run->wanted.masker) {
        WS_TRY(ws_array_append(&own->sound, frames, frame_count * run->channel_count, error));
    }
    return ws_array_append(&own->samples, mono, mono_count, error);
}

[[nodiscard]] static int read_tile(tiling *run, ws_error *error) {
    tile *own = &run->slots[run->read_count % run->slot_count];
    own->first = run->read_count * run->tile_frames;
    own->end = own->first + run->tile_frames;
    own->origin = own->first - WS_MIN(own->first, run->before);
    own->samples.count = own->sound.count = own->pitches.count = own->masks.count = 0;
    WS_TRY(ws_array_append(&own->samples, run->overlap.items, run->overlap.count, error));
    const size_t wanted = (own->end + run->after - own->origin) * WS_VOICE_HOP;
    while (own->samples.count < wanted && !ws_block_reader_is_at_end(run->blocks)) {
        WS_TRY(ws_block_reader_next(run->blocks, keep_sound, run, error));
    }
    const size_t next_origin = own->end - WS_MIN(own->end, run->before);
    const size_t passed = WS_MIN((next_origin - own->origin) * WS_VOICE_HOP, own->samples.count);
    run->overlap.count = 0;
    if (passed < own->samples.count) {
        WS_TRY(ws_array_append(&run->overlap, own->samples.items + passed,
                               own->samples.count - passed, error));
    }
    own->samples.count = WS_MIN(own->samples.count, wanted);
    return 0;
}

[[nodiscard]] static int open_stream(const tiling *run, tile *own, ws_error *error) {
    return own->stream ? 0
                       : ws_voice_stream_new(run->wanted.network, run->wanted.masks,
                                             (ws_frame_sink){keep_frame, own}, &own->stream, error);
}

[[nodiscard]] static int hear_tile(void *context, size_t index, ws_error *error) {
    tiling *run = context;
    /* Tasks start in order but may get here out of it, so each reads any earlier tile too. */
    pthread_mutex_lock(&run->lock);
    while (!run->read_status && run->read_count <= index) {
        run->read_status = read_tile(run, &run->read_error);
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
    WS_TRY(open_stream(run, own, error));
    ws_voice_stream_limit(own->stream, own->first - own->origin, own->end - own->origin);
    WS_TRY(ws_voice_stream_feed(own->stream, own->samples.items, own->samples.count, error));
    return ws_voice_stream_finish(own->stream, error);
}

/* A spectrum is cheaper to make again than to keep. */
static const ws_complex *spectrum_at(tiling *run, const tile *own, size_t frame) {
    const size_t centre = (frame - own->origin) * WS_VOICE_HOP;
    const size_t first = centre - WS_MIN(centre, WS_VOICE_WINDOW / 2);
    const size_t count = WS_MIN(centre + WS_VOICE_WINDOW / 2, own->samples.count) - first;
    const size_t lead = first + WS_VOICE_WINDOW / 2 - centre;
    const float *samples = own->samples.items + first;
    float padded[WS_VOICE_WINDOW];
    if (lead) {
        memset(padded, 0, lead * sizeof *padded);
        memcpy(padded + lead, samples, count * sizeof *padded);
    }
    return ws_fft_forward(run->fft, lead ? padded : samples, run->window, lead + count);
}

/* Gives the masker the tile's sound after `*done` of its values, up to the given voice frame. */
[[nodiscard]] static int feed_masker(tiling *run, const tile *own, size_t frame, size_t *done,
                                     ws_error *error) {
    const size_t end = frame * WS_VOICE_HOP * run->sample_rate / WS_SAMPLE_RATE;
    const size_t count =
        WS_MIN(end - WS_MIN(end, run->fed_count), (own->sound.count - *done) / run->channel_count);
    if (count) {
        WS_TRY(ws_masker_feed(run->wanted.masker, own->sound.items + *done, count, error));
        *done += count * run->channel_count;
        run->fed_count += count;
    }
    return 0;
}

[[nodiscard]] static int deliver_tile(void *context, size_t index, ws_error *error) {
    tiling *run = context;
    const tile *own = &run->slots[index % run->slot_count];
    size_t sound_done = 0;
    size_t masks_done = 0;
    for (size_t i = 0; i < own->pitches.count; i++) {
        const pitch *kept = &own->pitches.items[i];
        ws_voice_frame frame = {own->first + i, kept->pitch_hz, kept->confidence, nullptr, nullptr};
        if (i % FED_FRAMES == 0) {
            WS_TRY(
                feed_masker(run, own, frame.index + FED_FRAMES + run->after, &sound_done, error));
        }
        if (kept->has_mask) {
            frame.spectrum =
                run->wanted.needs_spectra ? spectrum_at(run, own, frame.index) : nullptr;
            frame.mask = own->masks.items + masks_done++ * WS_VOICE_BINS;
        }
        WS_TRY(run->wanted.frames.take(run->wanted.frames.context, &frame, error));
    }
    WS_TRY(feed_masker(run, own, own->end + run->tile_frames, &sound_done, error));
    return own->pitches.count < run->tile_frames ? WAS_LAST : 0;
}

[[nodiscard]] static int hear_all(tiling *run, ws_error *error) {
    const int thread_count = thread_count_for(&run->wanted);
    WS_TRY(ws_block_reader_new(run->wanted.reader, &run->blocks, error));
    WS_TRY(open_stream(run, &run->slots[0], error));
    WS_TRY(ws_fft_new(WS_VOICE_WINDOW, &run->fft, error));
    ws_hann_window(run->window, WS_VOICE_WINDOW);
    run->before = ws_voice_stream_memory(run->slots[0].stream);
    run->after = ws_voice_stream_lookahead(run->slots[0].stream);
    run->slot_count = (size_t)thread_count * SLOTS_PER_THREAD;
    const size_t most_frames = (size_t)(WS_MAX_HOURS * 3600 / WS_VOICE_HOP_S);
    const ws_tasks tasks = {.count = most_frames / run->tile_frames + 2,
                            .thread_count = thread_count,
                            .context = run,
                            .work = hear_tile,
                            .finish = deliver_tile,
                            .most_ahead = run->slot_count};
    const int status = ws_run_tasks(&tasks, error);
    return status == WAS_LAST ? 0 : status;
}

int ws_run_in_tiles(const ws_voice_run *wanted, ws_error *error) {
    const ws_reader_info *info = ws_reader_about(wanted->reader);
    tiling run = {*wanted, (size_t)info->sample_rate, (size_t)info->channel_count,
                  tile_frames_for(wanted), .lock = PTHREAD_MUTEX_INITIALIZER};
    const int status = hear_all(&run, error);
    for (tile *own = run.slots; own < run.slots + countof(run.slots); own++) {
        ws_voice_stream_free(own->stream);
        free(own->samples.items);
        free(own->sound.items);
        free(own->pitches.items);
        free(own->masks.items);
    }
    ws_block_reader_free(run.blocks);
    free(run.overlap.items);
    ws_fft_free(run.fft);
    return status;
}
