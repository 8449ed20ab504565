#include "audio/source.h"
#include "base/scope.h"
#include "notes/spelling.h"
#include "score/sheet.h"
#include "score/xml.h"
#include "support/test.h"

#include <libavutil/avstring.h>
#include <stdio.h>
#include <zip.h>

#define PITCH(step) "<pitch><step>" step "</step><octave>4</octave></pitch>"
#define NOTE_WITH(step, duration, more)                                                            \
    "<note>" PITCH(step) "<duration>" #duration "</duration>" more "</note>"
#define NOTE(step, duration) NOTE_WITH(step, duration, "")
#define LYRIC(verse, syllabic, text)                                                               \
    "<lyric number='" #verse "'><syllabic>" syllabic "</syllabic><text>" text "</text></lyric>"
#define BAR(number, music) "<measure number='" #number "'>" music "</measure>"
/* Six divisions are a quarter note, which lasts a second. */
#define OPENING                                                                                    \
    "<attributes><divisions>6</divisions><time><beats>2</beats><beat-type>4</beat-type></time>"    \
    "</attributes><sound tempo='60'/>"
#define PART_LIST                                                                                  \
    "<part-list><score-part id='a'><part-name>Alto</part-name></score-part></part-list>"
#define SCORE(bars) "<score-partwise>" PART_LIST "<part id='a'>" bars "</part></score-partwise>"
#define REPEAT(direction) "<barline><repeat direction='" direction "'/></barline>"
#define ENDING(number, type) "<barline><ending number='" #number "' type='" type "'/></barline>"

/* The line as "bar.beat name onset-offset lyric; ...", or else the failure. */
static const char *read_file(const char *path, const char *track) {
    static char text[1024];
    WS_SCOPED(ws_sheet_free) ws_sheet sheet = {};
    if (ws_sheet_read(nullptr, &(ws_input){.name = path}, track, &sheet, &test_error)) {
        return test_error.message;
    }
    ck_assert_int_eq(sheet.kind, WS_SHEET_MUSICXML);
    text[0] = '\0';
    const ws_notes *notes = &sheet.lines.items->notes;
    for (const ws_note *note = notes->items; note < notes->items + notes->count; note++) {
        av_strlcatf(text, sizeof text, "%d:%.3g %s %.3g-%.3g%s%s%s; ", note->bar, note->beat,
                    ws_written_name(note).text, note->onset_s, note->offset_s,
                    *note->lyric ? " " : "", note->lyric, note->joins_next ? "-" : "");
    }
    return text;
}

static const char *read_text(const char *xml) {
    test_write_text("x.musicxml", xml);
    return read_file("x.musicxml", nullptr);
}

static void write_archive(const char *path, const char *const entries[][2], size_t count) {
    zip_t *archive = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    for (size_t i = 0; i < count; i++) {
        zip_source_t *source = zip_source_buffer(archive, entries[i][1], strlen(entries[i][1]), 0);
        const zip_int64_t index = zip_file_add(archive, entries[i][0], source, 0);
        ck_assert_int_eq(zip_set_file_compression(archive, index, ZIP_CM_DEFLATE, 1), 0);
    }
    ck_assert_int_eq(zip_close(archive), 0);
}

// clang-format off
START_TEST(an_upbeat_a_tie_a_triplet_and_a_grace_note) {
    ck_assert_str_eq(
        read_text(SCORE(
            BAR(0, OPENING NOTE_WITH("C", 6, "<tie type='start'/>"))
            BAR(1, NOTE_WITH("C", 6, "<tie type='stop'/>") "<note><grace/>" PITCH("B") "</note>"
                   NOTE("D", 2) NOTE("E", 2) NOTE("F", 2))
            BAR(17, "<note><rest/><duration>6</duration></note><sound tempo='120'/>" NOTE("G", 6)))),
        "0:2 C4 0-2; 1:2 D4 2-2.33; 1:2.33 E4 2.33-2.67; 1:2.67 F4 2.67-3; 17:2 G4 4-4.5; ");
}

START_TEST(a_repeat_takes_its_endings_and_the_next_verse) {
    ck_assert_str_eq(
        read_text(SCORE(
            BAR(1, OPENING REPEAT("forward")
                   NOTE_WITH("C", 12, LYRIC(1, "begin", "Ré") LYRIC(2, "single", "&lt;b>")))
            BAR(2, ENDING(1, "start") NOTE("D", 12) ENDING(1, "stop") REPEAT("backward"))
            BAR(3, ENDING(2, "start") NOTE("E", 12) ENDING(2, "discontinue")))),
        "1:1 C4 0-2 Ré-; 2:1 D4 2-4; 1:1 C4 4-6 <b>; 3:1 E4 6-8; ");
}

START_TEST(dal_segno_goes_back_once_and_then_to_the_coda) {
    ck_assert_str_eq(
        read_text(SCORE(
            BAR(1, OPENING NOTE("C", 12))
            BAR(2, "<sound segno='s'/>" NOTE("D", 12) "<sound tocoda='c'/>")
            BAR(3, NOTE("E", 12) "<sound dalsegno='s'/>")
            BAR(4, "<sound coda='c'/>" NOTE("F", 12)))),
        "1:1 C4 0-2; 2:1 D4 2-4; 3:1 E4 4-6; 2:1 D4 6-8; 4:1 F4 8-10; ");
    ck_assert_str_eq(
        read_text(SCORE(
            BAR(1, OPENING NOTE("C", 12) "<sound fine='yes'/>")
            BAR(2, NOTE("D", 12) "<sound dacapo='yes'/>"))),
        "1:1 C4 0-2; 2:1 D4 2-4; 1:1 C4 4-6; ");
}

START_TEST(a_transposing_part_sounds_elsewhere_and_keeps_its_spelling) {
    ck_assert_str_eq(
        read_text(SCORE(BAR(1,
            OPENING "<attributes><transpose><chromatic>-2</chromatic><octave-change>-1"
            "</octave-change></transpose></attributes>" NOTE("C", 6)
            "<note><pitch><step>A</step><alter>1</alter><octave>4</octave></pitch>"
            "<duration>6</duration></note>"))),
        "1:1 Bb2 0-1; 1:2 G#3 1-2; ");
}

START_TEST(two_voices_on_a_staff_are_two_lines) {
    ck_assert_str_eq(
        read_text(SCORE(BAR(1,
            OPENING NOTE_WITH("G", 12, LYRIC(1, "single", "Ah")) "<backup><duration>12</duration>"
            "</backup>" NOTE_WITH("C", 6, "<voice>2</voice>") NOTE_WITH("D", 6, "<voice>2</voice>")))),
        "1:1 G4 0-2 Ah; ");
    ck_assert_str_eq(read_file("x.musicxml", "alto/lower"), "1:1 C4 0-1 Ah; 1:2 D4 1-2; ");
    ASSERT_CONTAINS(read_file("x.musicxml", "alto/tenor"), "\"upper\", \"lower\"");
    ASSERT_CONTAINS(read_file("x.musicxml", "Bass"), "1 \"Alto\" (3 notes)");
}

START_TEST(a_timewise_score_and_an_archive_read_alike) {
    ck_assert_str_eq(
        read_text("<score-timewise>" PART_LIST BAR(1, "<part id='a'>" OPENING NOTE("C", 12) "</part>")
                  "</score-timewise>"),
        "1:1 C4 0-2; ");
    const char *const entries[][2] = {
        {"other.xml", SCORE(BAR(1, OPENING NOTE("D", 12)))},
        {"META-INF/container.xml",
         "<container><rootfiles><rootfile full-path='a/b.xml'/></rootfiles></container>"},
        {"a/b.xml", SCORE(BAR(1, OPENING NOTE("C", 12)))}};
    write_archive("upload", entries, countof(entries));
    ck_assert_str_eq(read_file("upload", nullptr), "1:1 C4 0-2; ");
}

START_TEST(no_dtd_or_outside_entity_is_read) {
    test_write_text("secret.txt", "secret");
    test_write_text("words.dtd", "<!ENTITY word 'secret'>");
    ck_assert_str_eq(
        read_text("<!DOCTYPE score-partwise SYSTEM 'words.dtd' [<!ENTITY file SYSTEM 'secret.txt'>]>"
                  SCORE(BAR(1, OPENING NOTE_WITH("C", 12, LYRIC(1, "single", "a&file;&word;"))))),
        "1:1 C4 0-2 a; ");
}
// clang-format on

START_TEST(what_would_grow_without_bound_is_refused) {
    char xml[2048] = "<!DOCTYPE score-partwise [<!ENTITY e0 'ha ha ha ha ha ha'>";
    for (int i = 0; i < 30; i++) {
        av_strlcatf(xml, sizeof xml, "<!ENTITY e%d '&e%d;&e%d;'>", i + 1, i, i);
    }
    av_strlcat(xml, "]><score-partwise>&e30;</score-partwise>", sizeof xml);
    ASSERT_CONTAINS(read_text(xml), "amplification");

    constexpr size_t SIZE = ((size_t)WS_MAX_XML_MIB << 20) + 2;
    WS_FREED char *spaces = calloc(SIZE, 1);
    ck_assert_ptr_nonnull(spaces);
    memset(spaces, ' ', SIZE - 1);
    write_archive("x.mxl", (const char *const[][2]){{"x.xml", spaces}}, 1);
    ASSERT_CONTAINS(read_file("x.mxl", nullptr), "limit of 32 MiB");

#define OFTEN "<barline><repeat direction='backward' times='30'/></barline>"
#define OPENS BAR(1, REPEAT("forward") NOTE("C", 1))
#define CLOSES BAR(2, NOTE("C", 1) OFTEN)
    ASSERT_CONTAINS(read_text(SCORE(BAR(1, OPENING) OPENS OPENS OPENS CLOSES CLOSES CLOSES)),
                    "limit of 20000 bars");
}

START_TEST(other_files_get_a_sentence_that_helps) {
    ASSERT_CONTAINS(read_text("<museScore version='4.0'/>"), "File > Export");
    write_archive("x.mscz", (const char *const[][2]){{"x.mscx", "<museScore/>"}}, 1);
    ASSERT_CONTAINS(read_file("x.mscz", nullptr), "in MuseScore, choose File > Export");
    test_write_text("x.sib", "\x0fSIBELIUS");
    ASSERT_CONTAINS(read_file("x.sib", nullptr), "in Sibelius, choose File > Export > MusicXML");
    ASSERT_CONTAINS(read_text("<html/>"), "not a MusicXML score");
    ASSERT_CONTAINS(read_text("<score-partwise>\n<part>"), "x.musicxml, line 2");
    ASSERT_CONTAINS(read_text(SCORE(BAR(5, NOTE("H", 1)))), "x.musicxml, bar 5");
    ASSERT_CONTAINS(read_text(SCORE(BAR(1, ""))), "no pitched notes");
}

TEST_SUITE(an_upbeat_a_tie_a_triplet_and_a_grace_note,
           a_repeat_takes_its_endings_and_the_next_verse,
           dal_segno_goes_back_once_and_then_to_the_coda,
           a_transposing_part_sounds_elsewhere_and_keeps_its_spelling,
           two_voices_on_a_staff_are_two_lines, a_timewise_score_and_an_archive_read_alike,
           no_dtd_or_outside_entity_is_read, what_would_grow_without_bound_is_refused,
           other_files_get_a_sentence_that_helps)
