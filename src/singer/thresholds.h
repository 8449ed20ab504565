/* The probability that each answer needs, unless the user asks for another. docs/identification.md
 * gives them to users. */
#ifndef WS_SINGER_THRESHOLDS_H
#define WS_SINGER_THRESHOLDS_H

/* Under its threshold, an answer that is likelier than not is given as "probably". */
constexpr double WS_PROBABLE = 0.5;
constexpr double WS_NAME_THRESHOLD = 0.7;
/* High, since most pairs in a folder are of two singers, and a wrong join spoils two groups. */
constexpr double WS_GROUP_THRESHOLD = 0.85;
/* Tracks of one act are taken for one voice unless the evidence is against it. */
constexpr double WS_SAME_ACT_THRESHOLD = 0.425;
constexpr double WS_FIND_THRESHOLD = 0.7;
/* A wrong doubt costs a listen, and a missed one leaves the tag wrong. */
constexpr double WS_TAG_THRESHOLD = 0.16;

/* A threshold as it was given, or `usual` if it is negative, and so was not. */
static inline double ws_threshold_or(double given, double usual) {
    return given < 0 ? usual : given;
}

#endif
