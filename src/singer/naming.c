/* Before listening, the enrolled singers are equally likely, and a stranger is a little likelier
 * than all of them together. So the evidence that a name needs grows with the log of their number.
 *
 * A voice that is somewhat like all of them shares their room, microphone or style, which a
 * stranger may do too. So that much of its likeness to the nearest counts for less. */
#include "singer/naming.h"

#include <math.h>
#include <string.h>

/* However few are enrolled, a user has this many other singers to ask about. */
constexpr double LEAST_STRANGERS = 6;
/* With only this many other singers to judge the crowd by, it counts for half. */
constexpr double CROWD_DOUBT = 3;
/* A voice that is unlike the crowd gains, but never enough to cancel their number. */
constexpr double MOST_GAIN = 1;
/* Beside someone who is surely enrolled, a stranger is less likely. */
constexpr double STRANGER_ODDS_IN_COMPANY = 0.3;

int ws_gallery_new(const ws_scorer *scorer, size_t count, ws_gallery **gallery, ws_error *error) {
    *gallery = calloc(1, sizeof **gallery + count * sizeof(ws_profile));
    if (!*gallery) {
        return ws_fail_memory(error);
    }
    **gallery = (ws_gallery){scorer, count};
    return 0;
}

/* With `scores`, it raises each singer's to what this voice gives them, if that is higher. */
static ws_guess guess_at(const ws_gallery *gallery, const ws_embedding *voice, double stranger_odds,
                         ws_score *scores) {
    if (!gallery->count) {
        return (ws_guess){.score = {-INFINITY, NAN, voice->voice_s}};
    }
    const ws_profile own = ws_profile_of(gallery->scorer, voice);
    ws_guess guess = {.score = {.score = -INFINITY, .voice_s = voice->voice_s}};
    double total = 0;
    double cosines = 0;
    float nearest = 0;
    for (size_t i = 0; i < gallery->count; i++) {
        const float cosine = ws_cosine(gallery->scorer, &own.centred, &gallery->singers[i].centred);
        const double score = ws_evidence_at(gallery->scorer, cosine, &own, &gallery->singers[i]);
        total += exp(score);
        cosines += cosine;
        if (score > guess.score.score) {
            guess.singer = i;
            guess.score.score = score;
            nearest = cosine;
        }
    }
    const double others = (double)gallery->count - 1;
    const float crowd_cosine = others ? (float)((cosines - nearest) / others) : 0;
    const double crowd =
        ws_evidence_at(gallery->scorer, crowd_cosine, &own, &gallery->singers[guess.singer]);
    const double excess = (crowd - WS_USUAL_STRANGER_EVIDENCE) * others / (others + CROWD_DOUBT);
    total +=
        stranger_odds * ((double)gallery->count + LEAST_STRANGERS) * exp(fmax(excess, -MOST_GAIN));
    const double certainty = ws_probability(gallery->scorer, INFINITY);
    guess.score.probability = certainty * exp(guess.score.score) / total;
    for (size_t i = 0; scores && i < gallery->count; i++) {
        const double score = ws_evidence(gallery->scorer, &own, &gallery->singers[i]);
        const bool is_guessed = i == guess.singer;
        /* A singer's own voice speaks for them, even if another's is closer. */
        if (is_guessed == (scores[i].voice_s > 0) ? score > scores[i].score : is_guessed) {
            scores[i] =
                (ws_score){score, certainty * exp(score) / total, is_guessed ? voice->voice_s : 0};
        }
    }
    return guess;
}

ws_guess ws_gallery_guess(const ws_gallery *gallery, const ws_embedding *voice) {
    return guess_at(gallery, voice, 1, nullptr);
}

/* Whose the voice may be, or SIZE_MAX. Pooled on less, a stranger would get the name. */
static size_t owner_of(const ws_gallery *gallery, const ws_embedding *voice) {
    const ws_guess guess = ws_gallery_guess(gallery, voice);
    return guess.score.score > 0 ? guess.singer : SIZE_MAX;
}

static void join_by_owner(const ws_gallery *gallery, ws_voices *voices) {
    size_t owners[WS_MAX_VOICES];
    unsigned char joined[WS_MAX_VOICES] = {};
    size_t count = 0;
    for (size_t v = 0; v < voices->count; v++) {
        const ws_embedding voice = voices->sums[v];
        const size_t owner = owner_of(gallery, &voice);
        while (joined[v] < count && (owner == SIZE_MAX || owners[joined[v]] != owner)) {
            joined[v]++;
        }
        if (joined[v] == count) {
            owners[count] = owner;
            voices->sums[count++] = (ws_embedding){};
        }
        ws_embedding_add(&voices->sums[joined[v]], &voice);
    }
    voices->count = count;
    for (size_t i = 0; i < voices->labels.count; i++) {
        voices->labels.items[i] = joined[voices->labels.items[i]];
    }
}

int ws_name_voices(const ws_gallery *gallery, const ws_voice_cell *cells, size_t cell_count,
                   ws_naming *naming, ws_score *scores, ws_error *error) {
    ws_voices *voices = &naming->voices;
    WS_TRY(ws_voices_find(gallery->scorer, cells, cell_count, WS_MAX_VOICES, voices, error));
    if (voices->count > 1) {
        join_by_owner(gallery, voices);
    }
    for (size_t i = 0; scores && i < gallery->count; i++) {
        scores[i] = (ws_score){.score = -INFINITY};
    }
    bool is_sure[WS_MAX_VOICES];
    size_t sure_count = 0;
    for (size_t v = 0; v < voices->count; v++) {
        is_sure[v] =
            voices->count > 1 &&
            ws_gallery_guess(gallery, &voices->sums[v]).score.probability > WS_NAME_THRESHOLD;
        sure_count += is_sure[v];
    }
    for (size_t v = 0; v < voices->count; v++) {
        const double odds = sure_count > is_sure[v] ? STRANGER_ODDS_IN_COMPANY : 1;
        naming->guesses[v] = guess_at(gallery, &voices->sums[v], odds, scores);
    }
    return 0;
}

int ws_gallery_score(const ws_gallery *gallery, const ws_voiceprint *cells, ws_score *scores,
                     ws_error *error) {
    ws_naming naming = {};
    const int status = ws_name_voices(gallery, cells->items, cells->count, &naming, scores, error);
    free(naming.voices.labels.items);
    return status;
}
