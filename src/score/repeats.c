#include "score/repeats.h"

typedef struct {
    size_t start;    /* of the repeat that this bar closes, or is an ending of */
    uint32_t ending; /* of the bracket over it */
    size_t outer;    /* where a repeat opens: the start of the one round it */
    int last_pass;   /* where a repeat with endings opens: the pass that leaves it */
    int pass;        /* there too: how often it has been gone back to */
    int taken;       /* where a plain repeat closes */
    bool has_jumped;
} bar_state;

static int highest_number(uint32_t ending) {
    return 31 - __builtin_clz(ending);
}

/* A repeat with no opening sign goes back to the start, or to the end of the last such repeat. */
static void pair_signs(const ws_bar_signs *signs, size_t count, bar_state *bars) {
    size_t open = 0;
    size_t unmarked = 0;
    size_t bracketed = 0;
    uint32_t ending = 0;
    for (size_t i = 0; i < count; i++) {
        const ws_bar_signs *sign = &signs[i];
        const bool is_later_ending = sign->ending && !(sign->ending & 2) && i && bars[i - 1].ending;
        if (sign->opens_repeat && i != open && !is_later_ending) {
            bars[i].outer = open;
            open = i;
        }
        bracketed = sign->ending && !is_later_ending ? open : bracketed;
        ending = sign->ending ? sign->ending : ending;
        bars[i].ending = ending;
        bars[i].start = ending ? bracketed : open;
        if (ending) {
            const int pass = highest_number(ending) + (sign->repeat_times > 0);
            bars[bracketed].last_pass = WS_MAX(bars[bracketed].last_pass, pass);
        }
        if (sign->repeat_times || ending) {
            const bool is_unmarked = bars[i].start == unmarked;
            open = is_unmarked ? i + 1 : (bars[i].start == open ? bars[open].outer : open);
            unmarked = is_unmarked ? open : unmarked;
        }
        if (is_later_ending && open == unmarked && unmarked == i) {
            open = unmarked = i + 1;
        }
        if (sign->opens_repeat && is_later_ending) {
            bars[i].outer = open;
            open = i;
        }
        ending = sign->closes_ending || sign->repeat_times ? 0 : ending;
    }
}

/* Where the player goes after bar `at`. */
static size_t follow(const ws_bar_signs *signs, size_t count, bar_state *bars, size_t at,
                     bool *is_reprise) {
    const ws_bar_signs *sign = &signs[at];
    bar_state *bar = &bars[at];
    if (sign->repeat_times && !*is_reprise && (bar->ending || ++bar->taken < sign->repeat_times)) {
        for (size_t i = bar->start + 1; i < at; i++) {
            bars[i].pass = bars[i].ending ? bars[i].pass : 0;
        }
        bars[bar->start].pass += bar->ending != 0;
        return bar->start;
    }
    bar->taken = 0;
    size_t next = at + 1;
    if (*is_reprise && sign->is_fine) {
        return count;
    }
    if (*is_reprise && sign->goes_to_coda) {
        while (next < count && !signs[next].is_coda) {
            next++;
        }
        *is_reprise = next == count;
        return next < count ? next : at + 1;
    }
    if ((sign->goes_da_capo || sign->goes_dal_segno) && !bar->has_jumped) {
        bar->has_jumped = *is_reprise = true;
        for (next = at; next && !(sign->goes_dal_segno && signs[next].is_segno);) {
            next--;
        }
    }
    return next;
}

int ws_unfold_repeats(const ws_bar_signs *signs, size_t count, const char *name,
                      ws_bar_order *order, ws_error *error) {
    bar_state *bars = calloc(count + 1, sizeof *bars);
    if (!bars) {
        return ws_fail_memory(error);
    }
    pair_signs(signs, count, bars);
    int status = 0;
    bool is_reprise = false;
    for (size_t at = 0; !status && at < count;) {
        const bar_state *start = &bars[bars[at].start];
        const int pass = is_reprise ? start->last_pass : start->pass + 1;
        if (bars[at].ending && !(pass <= WS_MAX_PASSES && bars[at].ending >> pass & 1)) {
            at++;
        } else if (order->count == WS_MAX_BARS) {
            status =
                ws_fail(error, WHOSINGS_ERROR_INPUT,
                        "%s is over the limit of %d bars, with its repeats", name, WS_MAX_BARS);
        } else {
            status = ws_array_push(order, at, error);
            at = follow(signs, count, bars, at, &is_reprise);
        }
    }
    free(bars);
    return status;
}
