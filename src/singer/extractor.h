/* From a recording to its voiceprint. The embedding network always hears through the voice network;
 * another separation goes in front of that. */
#ifndef WS_SINGER_EXTRACTOR_H
#define WS_SINGER_EXTRACTOR_H

#include "singer/scorer.h"
#include "voice/presence.h"
#include "voice/separation.h"

/* It owns nothing, and threads may share one. singer/models.h makes it. */
typedef struct {
    ws_separator separator; /* whose network is never null */
    const ws_scorer *scorer;
    /* Of the weights and whatever else the embeddings depend on. The database keeps them under it.
     */
    ws_hash id;
} ws_extractor;

[[nodiscard]] int ws_extractor_init(ws_extractor *extractor, ws_separator separator,
                                    const ws_scorer *scorer, ws_error *error);

/* Starts zeroed. */
typedef struct {
    ws_voiceprint cells; /* none if the recording has no voice */
    double voice_s;
    double duration_s;
} ws_extraction;

void ws_extraction_free(ws_extraction *extraction);
ws_embedding ws_extraction_sum(const ws_extraction *extraction);

/* Reads a 16 kHz mono reader to its end. */
[[nodiscard]] int ws_extract_from(const ws_extractor *extractor, ws_reader *reader,
                                  ws_extraction *extraction, ws_error *error);
/* The same in one pass for the stretches from each of these rising times to the next, each judged
 * by itself. Times in them count from the reader's start. One that is past the end has no duration.
 */
[[nodiscard]] int ws_extract_parts(const ws_extractor *extractor, ws_reader *reader,
                                   const double *starts_s, size_t count, ws_extraction *parts,
                                   ws_error *error);
/* `warning`, which may be null, gets a sentence if the input was damaged, and otherwise an empty
 * one. */
[[nodiscard]] int ws_extract(const ws_extractor *extractor, const ws_input *input,
                             ws_extraction *extraction, ws_error *warning, ws_error *error);

/* The same, for a caller that runs the voice network itself. It stays where it is. */
typedef struct {
    ws_presence presence;
    ws_voiceprint print;
    ws_embedder *embedder;
} ws_extraction_stream;

/* Close it also after a failure. */
[[nodiscard]] int ws_extraction_stream_open(ws_extraction_stream *stream, const ws_scorer *scorer,
                                            ws_error *error);
void ws_extraction_stream_close(ws_extraction_stream *stream);
/* Takes every frame, the voiced ones with their masks. */
[[nodiscard]] int ws_extraction_stream_take(ws_extraction_stream *stream,
                                            const ws_voice_frame *frame, ws_error *error);
/* Fills all but the duration, and starts afresh. */
[[nodiscard]] int ws_extraction_stream_finish(ws_extraction_stream *stream,
                                              ws_extraction *extraction, ws_error *error);

#endif
