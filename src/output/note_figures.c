#include "output/note_figures.h"

#include "notes/cluster.h"
#include "output/note_fields.h"
#include "output/plot.h"

#include <math.h>
#include <stdcountof.h>

constexpr int NOTE_COUNT = WS_HIGHEST_NOTE + 1;
constexpr int SCORE_COLUMNS = 1000;

int ws_plot_variances(const ws_error_model *models, char *const *singers, size_t count,
                      ws_bytes *svg, ws_error *error) {
    typedef struct {
        double variances[NOTE_COUNT];
        ws_trace trace;
    } bar_chart;
    WS_FREED bar_chart *bars = calloc(count, sizeof *bars);
    WS_FREED ws_panel *panels = calloc(count, sizeof *panels);
    if (!bars || !panels) {
        return ws_fail_memory(error);
    }
    ws_range notes = {INFINITY, -INFINITY};
    ws_range variances = {0, 0};
    for (size_t i = 0; i < count * NOTE_COUNT; i++) {
        const int midi = (int)(i % NOTE_COUNT);
        const double variance = ws_error_model_variance(&models[i / NOTE_COUNT], midi);
        bars[i / NOTE_COUNT].variances[midi] = variance;
        if (!isnan(variance)) {
            notes = (ws_range){fmin(notes.low, midi - 1), fmax(notes.high, midi + 1)};
            variances.high = fmax(variances.high, 1.05 * variance);
        }
    }
    for (size_t i = 0; i < count; i++) {
        bars[i].trace =
            (ws_trace){.kind = WS_TRACE_BARS, .y = bars[i].variances, .count = NOTE_COUNT};
        panels[i] = (ws_panel){.title = singers[i],
                               .x = {.label = "written note (MIDI)", .range = notes},
                               .y = {.label = "variance (squared semitones)", .range = variances},
                               .traces = &bars[i].trace,
                               .trace_count = 1};
    }
    return ws_plot_svg(panels, count, count > 2 ? 2 : 1, svg, error);
}

typedef struct {
    WS_ARRAY(double) x;
    WS_ARRAY(double) y;
    WS_ARRAY(size_t) groups;
} points;

[[nodiscard]] static int add_point(points *to, double x, double y, size_t group, ws_error *error) {
    WS_TRY(ws_array_push(&to->x, x, error));
    WS_TRY(ws_array_push(&to->y, y, error));
    return ws_array_push(&to->groups, group, error);
}

[[nodiscard]] static int trace_notes(const ws_performance *performance, points *marks,
                                     points *frames, ws_error *error) {
    const ws_pitch_frames *pitch = &performance->heard.pitch;
    for (size_t j = 0; j < performance->intonation.notes.count; j++) {
        const ws_note_error *note = &performance->intonation.notes.items[j];
        const double mark = note->sung.midi - note->error_cents / 100;
        WS_TRY(add_point(marks, note->sung.onset_s, mark, 0, error));
        WS_TRY(add_point(marks, note->sung.offset_s, mark, 0, error));
        WS_TRY(add_point(marks, note->sung.offset_s, NAN, 0, error));
        const size_t end = ws_frame_at(pitch, note->sung.offset_s);
        for (size_t i = ws_frame_at(pitch, note->sung.onset_s); i < end; i++) {
            const double midi = pitch->midi[i] > 0 ? pitch->midi[i] : NAN;
            WS_TRY(add_point(frames, ws_frame_time_s(pitch, i), midi, 1 + j % 4, error));
        }
    }
    return 0;
}

int ws_plot_clusters(const ws_performance *performance, ws_bytes *svg, ws_error *error) {
    points sets[2] = {};
    int status = trace_notes(performance, &sets[0], &sets[1], error);
    const ws_trace traces[] = {{WS_TRACE_LINE, "the note aimed at", sets[0].x.items,
                                sets[0].y.items, sets[0].x.count, nullptr},
                               {WS_TRACE_POINTS, nullptr, sets[1].x.items, sets[1].y.items,
                                sets[1].x.count, sets[1].groups.items}};
    const ws_panel panel = {.title = "The sung pitch, coloured by note",
                            .x.label = "time (s)",
                            .y.label = "pitch (MIDI)",
                            .traces = traces,
                            .trace_count = countof(traces)};
    status = status ? status : ws_plot_svg(&panel, 1, 1, svg, error);
    for (size_t i = 0; i < countof(sets); i++) {
        free(sets[i].x.items);
        free(sets[i].y.items);
        free(sets[i].groups.items);
    }
    return status;
}

static ws_panel chroma_panel(const char *title, const float *chroma, size_t count,
                             ws_range time_s) {
    return (ws_panel){.title = title,
                      .x = {.label = "time (s)", .range = time_s},
                      .y = {.names = WS_NOTE_NAMES, .name_count = WS_CHROMA_COUNT},
                      .heat_map = {chroma, count, WS_CHROMA_COUNT, {0, 1}}};
}

int ws_plot_chroma(const ws_performance *performance, ws_bytes *svg, ws_error *error) {
    const ws_note_error *first =
        performance->intonation.notes.items + performance->intonation.first;
    const ws_note_error *last =
        performance->intonation.notes.items + performance->intonation.end - 1;
    const ws_range written_s = {first->written.onset_s, last->written.offset_s};
    float written[SCORE_COLUMNS][WS_CHROMA_COUNT] = {{}};
    const ws_note_error *note = first;
    for (size_t i = 0; i < SCORE_COLUMNS; i++) {
        const double time_s =
            written_s.low + (written_s.high - written_s.low) * (double)i / SCORE_COLUMNS;
        while (note < last && note->written.offset_s <= time_s) {
            note++;
        }
        const int midi = (int)note->written.midi + note->key_shift_semitones;
        written[i][(midi % WS_CHROMA_COUNT + WS_CHROMA_COUNT) % WS_CHROMA_COUNT] =
            time_s >= note->written.onset_s;
    }
    const ws_pitch_frames *pitch = &performance->heard.pitch;
    const ws_range sung_s = {first->sung.onset_s, fmax(first->sung.offset_s, last->sung.offset_s)};
    const size_t from = ws_frame_at(pitch, sung_s.low);
    const ws_panel panels[] = {
        chroma_panel("The score, in the singer's key", written[0], SCORE_COLUMNS, written_s),
        chroma_panel("The singer", performance->heard.chroma.items + from * WS_CHROMA_COUNT,
                     ws_frame_at(pitch, sung_s.high) - from, sung_s)};
    return ws_plot_svg(panels, countof(panels), 1, svg, error);
}
