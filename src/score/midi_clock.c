#include "score/midi_clock.h"

#include <math.h>
#include <stdlib.h>

/* A note played this little before a bar line, in beats, belongs to the next bar. */
constexpr double EARLY_BEATS = 0.06;

/* What holds from one change to the next. */
struct ws_midi_span {
    ws_midi_change change;
    size_t order;
    double time_s;
    double bars; /* elapsed */
};
typedef struct ws_midi_span span;

int ws_midi_clock_add(ws_midi_clock *clock, ws_midi_change change, ws_error *error) {
    const span added = {.change = change, .order = clock->spans.count + 1};
    return ws_array_push(&clock->spans, added, error);
}

static int compare_spans(const void *left, const void *right) {
    const span *a = left;
    const span *b = right;
    if (a->change.tick != b->change.tick) {
        return a->change.tick < b->change.tick ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

static double tick_s(const ws_midi_clock *clock, const span *at) {
    if (clock->division < 0x8000) {
        return at->change.quarter_s / clock->division;
    }
    const unsigned rate = 256 - (clock->division >> 8);
    return 1 / ((rate == 29 ? 30000.0 / 1001 : rate) * (clock->division & 0xff));
}

static double time_at(const ws_midi_clock *clock, const span *at, double tick) {
    return at->time_s + (tick - at->change.tick) * tick_s(clock, at);
}

static double bars_at(const ws_midi_clock *clock, const span *at, double tick) {
    const double quarters = (tick - at->change.tick) * tick_s(clock, at) / at->change.quarter_s;
    return at->bars + quarters * at->change.unit / (4.0 * at->change.beats);
}

/* Notation programs write an upbeat as a first bar with a shorter metre of its own. */
static void find_upbeat(ws_midi_clock *clock, const span *before, const span *at) {
    const double length = at->bars * before->change.beats / before->change.unit;
    const double lack = (double)at->change.beats / at->change.unit - length;
    if (at->bars > 0 && at->bars < 1 + 1e-6 && lack > 1e-6 && !clock->has_upbeat) {
        clock->has_upbeat = true;
        clock->upbeat_beats = (float)(lack * at->change.unit);
        clock->upbeat_unit = at->change.unit;
    }
}

int ws_midi_clock_finish(ws_midi_clock *clock, ws_error *error) {
    const ws_midi_change standard = {.quarter_s = 0.5, .beats = 4, .unit = 4};
    WS_TRY(ws_midi_clock_add(clock, standard, error));
    clock->spans.items[clock->spans.count - 1].order = 0;
    qsort(clock->spans.items, clock->spans.count, sizeof(span), compare_spans);
    for (size_t i = 1; i < clock->spans.count; i++) {
        const span *before = &clock->spans.items[i - 1];
        span *at = &clock->spans.items[i];
        at->time_s = time_at(clock, before, at->change.tick);
        at->bars = bars_at(clock, before, at->change.tick);
        ws_midi_change *now = &at->change;
        if (now->beats) {
            find_upbeat(clock, before, at);
            at->bars = ceil(at->bars - 1e-6); /* a new metre starts a new bar */
        } else {
            now->beats = before->change.beats;
            now->unit = before->change.unit;
        }
        now->quarter_s = now->quarter_s > 0 ? now->quarter_s : before->change.quarter_s;
        now->key = (int8_t)(now->sets_key ? now->key : before->change.key);
    }
    return 0;
}

static const span *span_at(const ws_midi_clock *clock, double tick) {
    size_t low = 0;
    size_t high = clock->spans.count;
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        if (clock->spans.items[middle].change.tick <= tick) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return &clock->spans.items[low];
}

void ws_midi_clock_place(const ws_midi_clock *clock, ws_notes *notes) {
    for (size_t i = 0; i < notes->count; i++) {
        ws_note *note = &notes->items[i];
        const span *at = span_at(clock, note->onset_s);
        const double bars = bars_at(clock, at, note->onset_s);
        const double bar = floor(bars + EARLY_BEATS / at->change.beats);
        const double beats = fmax(0, (bars - bar) * at->change.beats);
        note->bar = !clock->has_upbeat + (int)fmin(bar, 1e9);
        note->beat = 1 + (float)(note->bar ? beats
                                           : clock->upbeat_beats +
                                                 beats * clock->upbeat_unit / at->change.unit);
        note->key = at->change.key;
        note->onset_s = time_at(clock, at, note->onset_s);
        note->offset_s = time_at(clock, span_at(clock, note->offset_s), note->offset_s);
    }
}

double ws_midi_clock_tick_s(const ws_midi_clock *clock, double tick) {
    return tick_s(clock, span_at(clock, tick));
}

void ws_midi_clock_free(ws_midi_clock *clock) {
    ws_array_free(&clock->spans);
}
