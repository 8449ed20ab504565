#include "singer/extractor.h"

#include "voice/network_separation.h"
#include "voice/voice_stream.h"

#include <stdio.h>
#include <string.h>

/* Part of the id. Raise it when the code gives other embeddings for the same weights. */
constexpr int FEATURE_VERSION = 1;

int ws_extractor_init(ws_extractor *extractor, ws_separator separator, const ws_scorer *scorer,
                      ws_error *error) {
    *extractor = (ws_extractor){.separator = separator, .scorer = scorer};
    char parts[256];
    (void)snprintf(parts, sizeof parts, "%d %s %s %s %s", FEATURE_VERSION,
                   separator.separation->name, separator.network->id.text,
                   scorer->networks.encoder->id.text, scorer->networks.embedding->id.text);
    return ws_hash_bytes(parts, strlen(parts), &extractor->id, error);
}

void ws_extraction_free(ws_extraction *extraction) {
    free(extraction->cells.items);
    *extraction = (ws_extraction){};
}

ws_embedding ws_extraction_sum(const ws_extraction *extraction) {
    return ws_cells_sum(extraction->cells.items, extraction->cells.count);
}

int ws_extraction_stream_open(ws_extraction_stream *stream, const ws_scorer *scorer,
                              ws_error *error) {
    *stream = (ws_extraction_stream){};
    return ws_embedder_new(&scorer->networks, &stream->print, &stream->embedder, error);
}

void ws_extraction_stream_close(ws_extraction_stream *stream) {
    ws_embedder_free(stream->embedder);
    ws_array_free(&stream->print);
    stream->embedder = nullptr;
}

int ws_extraction_stream_take(ws_extraction_stream *stream, const ws_voice_frame *frame,
                              ws_error *error) {
    ws_presence_add(&stream->presence, frame);
    return ws_embedder_take(stream->embedder, frame, error);
}

int ws_extraction_stream_finish(ws_extraction_stream *stream, ws_extraction *extraction,
                                ws_error *error) {
    WS_TRY(ws_embedder_finish(stream->embedder, error));
    extraction->voice_s = ws_presence_voice_s(&stream->presence);
    extraction->cells = stream->print;
    extraction->cells.count = extraction->voice_s > 0 ? stream->print.count : 0;
    stream->print = (ws_voiceprint){};
    stream->presence = (ws_presence){};
    return 0;
}

typedef struct {
    ws_extraction_stream stream;
    const double *starts_s;
    ws_extraction *parts;
    size_t count, started_count;
} divider;

static void close_divider(divider *own) {
    ws_extraction_stream_close(&own->stream);
}

[[nodiscard]] static int finish_part(divider *own, ws_error *error) {
    return own->started_count ? ws_extraction_stream_finish(
                                    &own->stream, &own->parts[own->started_count - 1], error)
                              : 0;
}

[[nodiscard]] static int take_frame(void *context, const ws_voice_frame *frame, ws_error *error) {
    divider *own = context;
    while (own->started_count < own->count &&
           (double)frame->index * WS_VOICE_HOP_S >= own->starts_s[own->started_count]) {
        WS_TRY(finish_part(own, error));
        own->started_count++;
    }
    return own->started_count ? ws_extraction_stream_take(&own->stream, frame, error) : 0;
}

[[nodiscard]] static int take_voice(void *stream, const float *, const float *voice, size_t count,
                                    ws_error *error) {
    return ws_voice_stream_feed(stream, voice, count, error);
}

[[nodiscard]] static int hear(const ws_separator *separator, ws_reader *reader, ws_frame_sink sink,
                              ws_error *error) {
    if (separator->separation->needs_network) {
        return ws_run_voice_network(separator->network, reader, WS_VOICED_MASKS, sink, error);
    }
    WS_OWNED(ws_voice_stream) *stream = nullptr;
    WS_TRY(ws_voice_stream_new(separator->network, WS_VOICED_MASKS, sink, &stream, error));
    double heard_s = 0;
    WS_TRY(
        ws_separate_sung(separator, reader, (ws_stem_sink){take_voice, stream}, &heard_s, error));
    return ws_voice_stream_finish(stream, error);
}

int ws_extract_parts(const ws_extractor *extractor, ws_reader *reader, const double *starts_s,
                     size_t count, ws_extraction *parts, ws_error *error) {
    WS_SCOPED(close_divider) divider own = {.starts_s = starts_s, parts, .count = count};
    WS_TRY(ws_extraction_stream_open(&own.stream, extractor->scorer, error));
    WS_TRY(hear(&extractor->separator, reader, (ws_frame_sink){take_frame, &own}, error));
    const double duration_s = ws_reader_about(reader)->duration_s;
    for (size_t i = 0; i < count; i++) {
        const double end_s = i + 1 < count ? WS_MIN(starts_s[i + 1], duration_s) : duration_s;
        parts[i].duration_s = WS_MAX(end_s - starts_s[i], 0);
    }
    return finish_part(&own, error);
}

int ws_extract_from(const ws_extractor *extractor, ws_reader *reader, ws_extraction *extraction,
                    ws_error *error) {
    return ws_extract_parts(extractor, reader, &(double){0}, 1, extraction, error);
}

int ws_extract(const ws_extractor *extractor, const ws_input *input, ws_extraction *extraction,
               ws_error *warning, ws_error *error) {
    WS_OWNED(ws_reader) *reader = nullptr;
    WS_TRY(ws_reader_open(input, WS_READ_MONO_16K, &reader, error));
    WS_TRY(ws_extract_from(extractor, reader, extraction, error));
    const char *sentence = ws_reader_warning(reader);
    ws_error_set(warning, WHOSINGS_OK, "%s", sentence ? sentence : "");
    return 0;
}
