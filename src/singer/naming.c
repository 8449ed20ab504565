/* Before listening, a stranger is as likely as all the enrolled singers together, and they are
 * equally likely. So the evidence that a name needs grows with the log of their number. */
#include "singer/naming.h"

#include <math.h>
#include <string.h>

int ws_roster_new(const ws_scorer *scorer, size_t count, ws_roster **roster, ws_error *error) {
    *roster = calloc(1, sizeof **roster + count * sizeof(ws_embedding));
    if (!*roster) {
        return ws_fail_memory(error);
    }
    **roster = (ws_roster){scorer, count};
    return 0;
}

ws_guess ws_roster_guess(const ws_roster *roster, const ws_embedding *voice, double share,
                         ws_score *scores) {
    const ws_embedding unit = ws_embedding_unit(voice);
    const double handicap = ws_part_handicap(share);
    ws_guess guess = {.score = {.score = -INFINITY, .voice_s = voice->voice_s}};
    double total = (double)roster->count;
    for (size_t i = 0; i < roster->count; i++) {
        const double score = ws_evidence(roster->scorer, &unit, &roster->singers[i]) + handicap;
        total += exp(score);
        if (score > guess.score.score) {
            guess.singer = i;
            guess.score.score = score;
        }
    }
    guess.score.probability = exp(guess.score.score) / total;
    for (size_t i = 0; scores && i < roster->count; i++) {
        const double score = ws_evidence(roster->scorer, &unit, &roster->singers[i]) + handicap;
        const bool is_guessed = i == guess.singer;
        /* A singer's own voice speaks for them, even if another's is closer. */
        if (is_guessed == (scores[i].voice_s > 0) ? score > scores[i].score : is_guessed) {
            scores[i] = (ws_score){score, exp(score) / total, is_guessed ? voice->voice_s : 0};
        }
    }
    return guess;
}

/* Whose the voice seems to be, or SIZE_MAX. */
static size_t owner_of(const ws_roster *roster, const ws_embedding *voice, size_t usual) {
    const ws_embedding unit = ws_embedding_unit(voice);
    const ws_guess own = ws_roster_guess(roster, voice, 1, NULL);
    if (own.score.probability > 0.5) {
        return own.singer;
    }
    return ws_evidence(roster->scorer, &unit, &roster->singers[usual]) > WS_POOLING_EVIDENCE
               ? usual
               : SIZE_MAX;
}

static void join_by_owner(const ws_roster *roster, const ws_embedding *whole, ws_voices *voices) {
    const size_t usual = ws_roster_guess(roster, whole, 1, NULL).singer;
    size_t owners[WS_MAX_VOICES];
    unsigned char joined[WS_MAX_VOICES] = {0};
    size_t count = 0;
    for (size_t v = 0; v < voices->count; v++) {
        const ws_embedding voice = voices->sums[v];
        const size_t owner = owner_of(roster, &voice, usual);
        while (joined[v] < count && (owner == SIZE_MAX || owners[joined[v]] != owner)) {
            joined[v]++;
        }
        if (joined[v] == count) {
            owners[count] = owner;
            voices->sums[count++] = (ws_embedding){0};
        }
        ws_embedding_add(&voices->sums[joined[v]], &voice);
    }
    voices->count = count;
    for (size_t i = 0; i < voices->labels.count; i++) {
        voices->labels.items[i] = joined[voices->labels.items[i]];
    }
}

int ws_name_voices(const ws_roster *roster, const ws_voice_cell *cells, size_t cell_count,
                   ws_naming *naming, ws_score *scores, ws_error *error) {
    ws_voices *voices = &naming->voices;
    WS_TRY(ws_voices_find(roster->scorer, cells, cell_count, WS_MAX_VOICES, voices, error));
    const ws_embedding whole = ws_cells_sum(cells, cell_count);
    if (voices->count > 1) {
        join_by_owner(roster, &whole, voices);
    }
    for (size_t i = 0; scores && i < roster->count; i++) {
        scores[i] = (ws_score){.score = -INFINITY};
    }
    for (size_t v = 0; v < voices->count; v++) {
        const double share = fmin(1, voices->sums[v].voice_s / whole.voice_s);
        naming->guesses[v] = ws_roster_guess(roster, &voices->sums[v], share, scores);
    }
    return 0;
}
