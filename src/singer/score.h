/* How well a recording fits one singer, by any method. */
#ifndef WS_SINGER_SCORE_H
#define WS_SINGER_SCORE_H

typedef struct {
    double score; /* higher is better */
    double probability;
    double voice_s; /* how much of the voice is theirs; 0 unless the method tells voices apart */
} ws_score;

#endif
