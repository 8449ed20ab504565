/* The embedding of a stretch of voice. Those of its parts add up to it. */
#ifndef WS_SINGER_EMBEDDING_H
#define WS_SINGER_EMBEDDING_H

#include <stddef.h>

constexpr int WS_EMBEDDING_SIZE = 512;

/* What bears on how far an embedding can be trusted. Each goes from 0 to 1. */
typedef enum {
    WS_CLARITY,    /* the voice's share of the sound */
    WS_BRIGHTNESS, /* whether it has anything above a telephone's band */
    WS_PRODUCTION, /* how like a record it is. Only a profile has this; see singer/scorer.h */
    WS_QUALITY_COUNT
} ws_quality;

/* A sum of the network's vectors, and how much voice went into it. */
typedef struct {
    float values[WS_EMBEDDING_SIZE];
    float voice_s;
    float quality_s[WS_QUALITY_COUNT]; /* the same time, weighted by each quality */
} ws_embedding;

void ws_embedding_add(ws_embedding *sum, const ws_embedding *part);
/* Scales the part's amount of voice too. */
void ws_embedding_add_scaled(ws_embedding *sum, const ws_embedding *part, float gain);
/* Scales only its direction. */
void ws_embedding_add_weighted(ws_embedding *sum, const ws_embedding *part, float weight);
/* Adds a recording to a singer's sum. A long recording counts for more, but not in proportion. */
void ws_singer_add(ws_embedding *singer, const ws_embedding *recording);

/* The same direction at this length, or zeros. */
ws_embedding ws_embedding_resized(const ws_embedding *embedding, float length);
ws_embedding ws_embedding_unit(const ws_embedding *embedding);

static inline float ws_embedding_quality(const ws_embedding *embedding, ws_quality quality) {
    const float share = embedding->quality_s[quality] / embedding->voice_s;
    return share > 0 ? (share < 1 ? share : 1) : 0;
}

/* Tells an embedding from damaged bytes. */
bool ws_embedding_is_sound(const ws_embedding *embedding);

#endif
