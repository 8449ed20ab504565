/* One pass of the voice network feeds the melody, the stems, the notes and the embedding. What does
 * not hear through that network takes a pass of its own. */
#include "api/analyser.h"

#include "audio/source.h"
#include "notes/note_stream.h"

constexpr int FRAMES_PER_PROGRESS = 50;

typedef struct {
    const ws_analyser *analyser;
    const ws_taps *taps;
    ws_analysis *analysis;
    bool wants_melody, wants_stems, wants_notes, wants_cells;
    ws_presence presence;
    ws_note_stream *notes;
    ws_extraction_stream cells;
} pass;

static void free_pass(pass *own) {
    ws_note_stream_free(own->notes);
    ws_extraction_stream_close(&own->cells);
}

[[nodiscard]] static int take_frame(void *context, const ws_voice_frame *frame, ws_error *error) {
    pass *own = context;
    const ws_frame_sink tap = own->taps->frames;
    ws_presence_add(&own->presence, frame);
    if (frame->index % FRAMES_PER_PROGRESS == 0) {
        WS_TRY(ws_show_progress(&own->taps->observer, (double)frame->index * WS_VOICE_HOP_S, 0,
                                error));
    }
    WS_TRY(tap.take ? tap.take(tap.context, frame, error) : 0);
    WS_TRY(own->wants_melody ? ws_melody_add(&own->analysis->melody, frame, error) : 0);
    WS_TRY(own->wants_notes ? ws_note_stream_take(own->notes, frame, error) : 0);
    return own->wants_cells ? ws_extraction_stream_take(&own->cells, frame, error) : 0;
}

[[nodiscard]] static int take_stems(void *context, const float *mixture, const float *voice,
                                    size_t frame_count, ws_error *error) {
    const pass *own = context;
    ws_analysis *analysis = own->analysis;
    const ws_stem_sink tap = own->taps->stems;
    analysis->stems.frame_count += frame_count;
    if (tap.take) {
        return tap.take(tap.context, mixture, voice, frame_count, error);
    }
    const size_t count = frame_count * (size_t)analysis->stems.channel_count;
    WS_TRY(ws_array_append(&analysis->voice, voice, count, error));
    return ws_append_accompaniment(&analysis->accompaniment, mixture, voice, count, error);
}

[[nodiscard]] static int read_all(pass *own, ws_reader *reader, ws_error *error) {
    const ws_separator *separator = &own->analyser->separator;
    const ws_frame_sink frames = {take_frame, own};
    const ws_masks masks =
        own->wants_notes
            ? WS_ALL_MASKS
            : (own->wants_cells && !own->taps->masks ? WS_VOICED_MASKS : own->taps->masks);
    if (own->wants_stems) {
        own->analysis->stems.sample_rate = ws_reader_about(reader)->sample_rate;
        own->analysis->stems.channel_count = ws_reader_about(reader)->channel_count;
        const ws_split wanted = {{take_stems, own}, frames, .needs_spectra = masks != WS_NO_MASKS};
        return separator->separation->split(separator->network, reader, &wanted, error);
    }
    return masks == WS_NO_MASKS
               ? separator->separation->track(separator->network, reader, frames, error)
               : ws_run_voice_network(separator->network, reader, masks, frames, error);
}

static void put_facts(ws_analysis *analysis, double duration_s, double voice_s,
                      const char *warning) {
    analysis->result.duration_s = duration_s;
    analysis->result.voice_s = voice_s;
    analysis->result.warning =
        ws_pool_text(&analysis->pool, warning && *warning ? warning : nullptr);
}

[[nodiscard]] static int hear_together(pass *own, const ws_input *input, ws_error *error) {
    ws_analysis *analysis = own->analysis;
    WS_OWNED(ws_reader) *reader = nullptr;
    WS_TRY(ws_reader_open(input, own->wants_stems ? WS_READ_NATIVE : WS_READ_MONO_16K, &reader,
                          error));
    const ws_reader_info *info = ws_reader_about(reader);
    WS_TRY(own->taps->open ? own->taps->open(own->taps->context, reader, error) : 0);
    WS_TRY(own->wants_notes ? ws_note_stream_new(&own->analyser->transcriber, &own->notes, error)
                            : 0);
    WS_TRY(own->wants_cells
               ? ws_extraction_stream_open(&own->cells, own->analyser->extractor.scorer, error)
               : 0);
    WS_TRY(read_all(own, reader, error));
    WS_TRY(own->wants_notes ? ws_note_stream_finish(own->notes, info->start_s,
                                                    &analysis->performance.heard, error)
                            : 0);
    WS_TRY(own->wants_cells ? ws_extraction_stream_finish(&own->cells, &analysis->extraction, error)
                            : 0);
    put_facts(analysis, info->duration_s, ws_presence_voice_s(&own->presence),
              ws_reader_warning(reader));
    return 0;
}

[[nodiscard]] static int hear_features(const ws_feature_extractor *extractor, const ws_input *input,
                                       ws_features *features, ws_analysis *analysis,
                                       ws_error *error) {
    ws_error warning;
    WS_TRY(ws_extract_features(extractor, input, features, &warning, error));
    put_facts(analysis, features->duration_s, features->voice_s, warning.message);
    return 0;
}

[[nodiscard]] static int hear_cells(const ws_extractor *extractor, const ws_input *input,
                                    ws_analysis *analysis, ws_error *error) {
    ws_error warning;
    WS_TRY(ws_extract(extractor, input, &analysis->extraction, &warning, error));
    put_facts(analysis, analysis->extraction.duration_s, analysis->extraction.voice_s,
              warning.message);
    return 0;
}

[[nodiscard]] static int hear_notes(const ws_transcriber *transcriber, const ws_input *input,
                                    ws_analysis *analysis, ws_error *error) {
    ws_transcription *heard = &analysis->performance.heard;
    WS_TRY(ws_transcribe(transcriber, input, heard, error));
    size_t voiced_count = 0;
    for (size_t i = 0; i < heard->pitch.frame_count; i++) {
        voiced_count += heard->pitch.midi[i] > 0;
    }
    put_facts(analysis, (double)heard->pitch.frame_count * WS_PITCH_HOP_S,
              (double)voiced_count * WS_PITCH_HOP_S, heard->warning);
    return 0;
}

int ws_listen(const ws_analyser *analyser, unsigned wanted, const ws_input *given,
              const ws_taps *taps, ws_analysis *analysis, ws_error *error) {
    const bool is_network = analyser->separator.separation->needs_network;
    const bool needs_cells = wanted && analyser->extractor.scorer;
    const bool needs_notes = wanted & WS_WANTS_NOTES;
    const bool needs_mfcc = wanted & WHOSINGS_MFCC;
    /* A pipe is kept if it may be read twice, or must be looked into to tell a hum from a pitch
     * file. */
    const bool is_one_pass =
        !(wanted & (wanted - 1)) || (is_network && !needs_mfcc && !analyser->classifier);
    ws_input input = *given;
    WS_OWNED(ws_source) *source = nullptr;
    WS_TRY(is_one_pass && !(wanted & WHOSINGS_HUM) ? 0
                                                   : ws_input_hold(given, &source, &input, error));
    WS_SCOPED(free_pass)
    pass own = {analyser,
                taps,
                analysis,
                .wants_melody = wanted & WHOSINGS_MELODY,
                .wants_stems = wanted & WHOSINGS_STEMS,
                .wants_notes = needs_notes && is_network && !ws_is_pitch_file(&input),
                .wants_cells = needs_cells && is_network};
    analysis->result.start_s = input.part.start_s;
    WS_TRY(needs_notes && !own.wants_notes
               ? hear_notes(&analyser->transcriber, &input, analysis, error)
               : 0);
    WS_TRY(needs_mfcc ? hear_features(&analyser->mfcc, &input, &analysis->mfcc, analysis, error)
                      : 0);
    WS_TRY(needs_cells && !own.wants_cells
               ? hear_cells(&analyser->extractor, &input, analysis, error)
               : 0);
    if (analyser->classifier) {
        WS_TRY(hear_features(&analyser->classifier->extractor, &input,
                             &analysis->classifier_features, analysis, error));
    }
    const bool has_more = own.wants_melody || own.wants_stems || own.wants_notes ||
                          own.wants_cells || taps->frames.take;
    return has_more ? hear_together(&own, &input, error) : 0;
}
