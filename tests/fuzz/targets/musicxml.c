#include "score/musicxml.h"
#include "fuzz/scores.h"

#define NOTE(before, step, after)                                                                  \
    "<note>" before "<pitch><step>" step "</step><alter>1</alter><octave>4</octave></pitch>"       \
    "<duration>2</duration>" after "</note>"

#define METRONOME                                                                                  \
    "<direction><direction-type><metronome><beat-unit>half</beat-unit><per-minute>50</"            \
    "per-minute></metronome></direction-type></direction>"

void fuzz_example(ws_random *random, ws_bytes *bytes) {
    static const char *const pieces[] = {
        NOTE("", "C", "<tie type='start'/>"),
        NOTE("", "C", "<notations><tied type='stop'/></notations>"),
        NOTE("<chord/>", "E", "<voice>2</voice><staff>2</staff>"),
        NOTE("<grace/>", "F", ""),
        NOTE("", "G", "<lyric number='2'><syllabic>begin</syllabic><text>lä</text></lyric>"),
        "<backup><duration>3</duration></backup>",
        "<forward><duration>1</duration></forward>",
        "<attributes><divisions>3</divisions><key><fifths>-3</fifths></key></attributes>",
        "<attributes><time><beats>3+2</beats><beat-type>8</beat-type></time></attributes>",
        "<attributes><transpose><chromatic>-9</chromatic></transpose></attributes>",
        "<barline><repeat direction='forward'/></barline>",
        "<barline><repeat direction='backward' times='3'/></barline>",
        "<barline><ending number='1, 2' type='start'/></barline>",
        "<barline><ending type='stop'/></barline>",
        "<sound tempo='90' segno='a' coda='b'/>",
        "<sound dalsegno='a' tocoda='b' fine='yes'/>",
        METRONOME,
    };
    FUZZ_PUT(bytes, "<score-partwise><part-list><score-part id='a'><part-name>Voice</part-name>"
                    "</score-part></part-list>");
    for (size_t part = 1 + ws_random_below(random, 2); part; part--) {
        FUZZ_PUT(bytes, "<part id='a'><measure number='0'>" NOTE("", "A", "") "</measure>");
        for (size_t bar = ws_random_below(random, 5); bar; bar--) {
            FUZZ_PUT(bytes, "<measure number='1'>");
            for (size_t i = ws_random_below(random, 5); i; i--) {
                const char *piece = FUZZ_PICK(random, pieces);
                fuzz_put(bytes, piece, strlen(piece));
            }
            FUZZ_PUT(bytes, "</measure>");
        }
        FUZZ_PUT(bytes, "</part>");
    }
    FUZZ_PUT(bytes, "</score-partwise>");
}

bool fuzz_check(const uint8_t *bytes, size_t size) {
    return fuzz_check_score(ws_musicxml_parse, bytes, size);
}
