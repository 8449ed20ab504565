#include "singer/excerpt.h"

#include "audio/flac.h"
#include "audio/writer.h"
#include "kernels/dsp_kernels.h"
#include "singer/loudness.h"

#include <math.h>
#include <stdcountof.h>
#include <string.h>

constexpr int FRAME_SIZE = WS_SAMPLE_RATE / 50;
constexpr int MAX_PIECES = WS_KEPT_SIZE / WS_PIECE_SIZE;

typedef struct {
    int64_t first_sample;
    ws_floats mixture;
    /* The sum over the frames of the square root of the voice's amplitude, so that how much of the
     * piece is sung counts for more than how loudly. */
    double voicedness;
    float loudest_db;
} candidate;

typedef struct {
    const ws_dsp_kernels *kernels;
    ws_hasher *hasher;
    ws_loudness loudness;
    ws_floats voice; /* of the piece being filled */
    /* The best so far, best first, and after them the one being filled. */
    candidate candidates[MAX_PIECES + 1];
    size_t count;
    int64_t sample_count;
    double energy;
} picker;

static void close_piece(picker *state) {
    candidate piece = state->candidates[state->count];
    piece.first_sample = state->sample_count - (int64_t)piece.mixture.count;
    state->energy +=
        state->kernels->dot(piece.mixture.items, piece.mixture.items, piece.mixture.count);
    piece.voicedness = 0;
    piece.loudest_db = -INFINITY;
    for (size_t first = 0; first + FRAME_SIZE <= state->voice.count; first += FRAME_SIZE) {
        const float *frame = state->voice.items + first;
        const float power = state->kernels->dot(frame, frame, FRAME_SIZE) / FRAME_SIZE;
        const float level_db = 10 * log10f(power);
        ws_loudness_add(&state->loudness, level_db);
        piece.loudest_db = WS_MAX(piece.loudest_db, level_db);
        piece.voicedness += sqrtf(sqrtf(power));
    }
    size_t place = state->count;
    for (; place && state->candidates[place - 1].voicedness < piece.voicedness; place--) {
        state->candidates[place] = state->candidates[place - 1];
    }
    state->candidates[place] = piece;
    state->count += state->count < MAX_PIECES;
    state->candidates[state->count].mixture.count = state->voice.count = 0;
}

[[nodiscard]] static int take_block(void *context, const float *mixture, const float *voice,
                                    size_t count, ws_error *error) {
    picker *state = context;
    ws_hasher_add(state->hasher, mixture, count * sizeof *mixture);
    for (size_t done = 0; done < count;) {
        const size_t step = WS_MIN(count - done, WS_PIECE_SIZE - state->voice.count);
        WS_TRY(
            ws_array_append(&state->candidates[state->count].mixture, mixture + done, step, error));
        WS_TRY(ws_array_append(&state->voice, voice + done, step, error));
        done += step;
        state->sample_count += (int64_t)step;
        if (state->voice.count == WS_PIECE_SIZE) {
            close_piece(state);
        }
    }
    return 0;
}

[[nodiscard]] static int encode(ws_floats *samples, ws_piece *piece, ws_error *error) {
    const float gain = (float)(32767 / (32768 * piece->peak));
    for (size_t i = 0; i < samples->count; i++) {
        samples->items[i] *= gain;
    }
    FILE *stream = open_memstream(&piece->flac, &piece->flac_size);
    if (!stream) {
        return ws_fail_memory(error);
    }
    const ws_writer_settings settings = {"enrolled audio", WS_AUDIO_FLAC_16, WS_SAMPLE_RATE,
                                         .channel_count = 1};
    const int status = ws_write_audio(stream, &settings, samples->items, samples->count, error);
    return fclose(stream) && !status ? ws_fail_memory(error) : status;
}

[[nodiscard]] static int pick(picker *state, const ws_separator *separator, ws_reader *reader,
                              ws_excerpt *excerpt, ws_error *error) {
    WS_TRY(ws_hasher_new(&state->hasher, error));
    double heard_s = 0;
    WS_TRY(ws_separate_sung(separator, reader, (ws_stem_sink){take_block, state}, &heard_s, error));
    if (state->voice.count) {
        close_piece(state);
    }
    excerpt->content_hash = ws_hasher_finish(state->hasher);
    excerpt->duration_s = ws_reader_about(reader)->duration_s;
    excerpt->level = sqrt(state->energy / (double)WS_MAX(state->sample_count, 1));
    const double loud_s =
        (double)ws_loudness_voiced_count(&state->loudness) * FRAME_SIZE / WS_SAMPLE_RATE;
    excerpt->voice_s = ws_voice_seconds(heard_s, loud_s);
    if (excerpt->voice_s == 0) {
        return 0;
    }
    const float limit_db = ws_loudness_limit_db(&state->loudness);
    ws_pieces *pieces = &excerpt->pieces;
    for (candidate *next = state->candidates; next < state->candidates + state->count; next++) {
        const ws_piece piece = {next->first_sample, next->mixture.count, pieces->count,
                                .peak =
                                    state->kernels->peak(next->mixture.items, next->mixture.count)};
        if (next->loudest_db >= limit_db && piece.peak > 0) {
            WS_TRY(ws_array_push(pieces, piece, error));
            WS_TRY(encode(&next->mixture, &pieces->items[pieces->count - 1], error));
        }
    }
    return 0;
}

int ws_excerpt_make(const ws_separator *separator, ws_reader *reader, ws_excerpt *excerpt,
                    ws_error *error) {
    picker state = {.kernels = ws_dsp_kernels_for(ws_isa_best())};
    const int status = pick(&state, separator, reader, excerpt, error);
    for (size_t i = 0; i < countof(state.candidates); i++) {
        free(state.candidates[i].mixture.items);
    }
    free(state.voice.items);
    ws_hasher_free(state.hasher);
    return status;
}

void ws_pieces_free(ws_pieces *pieces) {
    for (size_t i = 0; i < pieces->count; i++) {
        free(pieces->items[i].flac);
    }
    ws_array_free(pieces);
}

int ws_pieces_decode(const ws_pieces *pieces, ws_floats *samples, ws_error *error) {
    for (size_t i = 0; i < pieces->count; i++) {
        const ws_piece *piece = &pieces->items[i];
        const size_t count = WS_MIN(piece->sample_count, WS_PIECE_SIZE);
        WS_TRY(ws_array_reserve(samples, count, error));
        WS_TRY(ws_flac_decode(piece->flac, piece->flac_size, (float)(piece->peak * 32768 / 32767),
                              samples->items + samples->count, count, error));
        samples->count += count;
    }
    return 0;
}
