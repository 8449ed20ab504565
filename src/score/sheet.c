#include "score/sheet.h"

#include "audio/folder.h"
#include "audio/source.h"
#include "notes/spelling.h"
#include "notes/tuning.h"
#include "score/midi_read.h"
#include "score/musicxml.h"
#include "score/tracks.h"
#include "score/ultrastar.h"
#include "score/xml.h"
#include "tables/annotations.h"

#include <math.h>
#include <stdcountof.h>
#include <string.h>

constexpr int HEAD_SIZE = 4096;
/* A sung note that is further from every semitone does not show which was meant, and stays. */
constexpr float SNAP_SEMITONES = 0.35F;

const char *const WS_SHEET_KIND_NAMES[] = {"midi", "musicxml", "ultrastar", "notes", "recording"};

static const struct {
    int (*parse)(const uint8_t *, size_t, const char *, ws_arrangement *, ws_error *);
    size_t limit_mib;
} PARSERS[] = {
    [WS_SHEET_MIDI] = {ws_midi_parse, 16},
    [WS_SHEET_MUSICXML] = {ws_musicxml_parse, WS_MAX_XML_MIB},
    [WS_SHEET_ULTRASTAR] = {ws_ultrastar_parse, 4},
};

/* Formats that only their own programs read. MuseScore's are told by the reader of XML. */
static const struct {
    const char *signature;
    const char *extensions;
    const char *advice;
} CLOSED_FORMATS[] = {
    {"\x0fSIBELIUS", ".sib", "Sibelius's own format; in Sibelius, choose File > Export > MusicXML"},
    {"ENIGMA BINARY", ".mus .musx",
     "Finale's own format; in Finale, choose File > Export > MusicXML"},
    {"%PDF", ".pdf", "a PDF, which has no notes to read; export the score as MusicXML or MIDI"},
};

static bool starts_with(const char *head, const char *start) {
    return strncmp(head, start, strlen(start)) == 0;
}

/* The extension only chooses who explains a file that is nothing we know. */
static ws_sheet_kind kind_of(const char *head, size_t size, const char *name) {
    const char *text = head + (starts_with(head, "\xEF\xBB\xBF") ? 3 : 0);
    text += strspn(text, " \t\r\n");
    const bool is_text = strlen(head) == size;
    if (ws_midi_has_signature((const uint8_t *)head, size)) {
        return WS_SHEET_MIDI;
    }
    if (starts_with(head, "PK\3\4") || (is_text && *text == '<') ||
        memcmp(head, "\xFF\xFE<", 4) == 0 || memcmp(head, "\xFE\xFF\0<", 4) == 0) {
        return WS_SHEET_MUSICXML;
    }
    if (is_text && *text == '#' && (strcasestr(text, "#BPM") || strcasestr(text, "#TITLE:"))) {
        return WS_SHEET_ULTRASTAR;
    }
    if (is_text && (strcasestr(text, "onset") ||
                    (ws_has_extension(name, WS_PITCH_EXTENSIONS) && !strcasestr(text, "time")))) {
        return WS_SHEET_NOTES;
    }
    return ws_has_extension(name, ".mid .midi .kar .rmi")  ? WS_SHEET_MIDI
           : ws_has_extension(name, ".musicxml .xml .mxl") ? WS_SHEET_MUSICXML
                                                           : WS_SHEET_RECORDING;
}

[[nodiscard]] static int find_kind(const ws_input *input, ws_sheet_kind *kind, ws_error *error) {
    *kind = WS_SHEET_RECORDING;
    if (input->kind == WS_INPUT_SAMPLES) {
        return 0;
    }
    char head[HEAD_SIZE + 1] = {};
    size_t size;
    ws_source *source;
    WS_TRY(ws_source_open(input, &source, error));
    const int status = ws_source_read(source, 0, head, HEAD_SIZE, &size, error);
    ws_source_close(source);
    WS_TRY(status);
    *kind = kind_of(head, size, input->name);
    for (size_t i = 0; i < countof(CLOSED_FORMATS); i++) {
        if (starts_with(head, CLOSED_FORMATS[i].signature) ||
            ws_has_extension(input->name, CLOSED_FORMATS[i].extensions)) {
            return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s is %s", input->name,
                           CLOSED_FORMATS[i].advice);
        }
    }
    return 0;
}

[[nodiscard]] static int read_table(const ws_input *input, ws_arrangement *arrangement,
                                    ws_error *error) {
    ws_note_rows rows = {};
    ws_score_part *part = nullptr;
    int status = ws_note_file_read(input, &rows, error);
    if (!status && rows.count) {
        status = ws_arrangement_add_part(arrangement, input->name, &part, error);
    }
    for (size_t i = 0; !status && i < rows.count; i++) {
        const ws_note_row *row = &rows.items[i];
        ws_note note = {
            .onset_s = row->onset_s, .offset_s = row->offset_s, .midi = (float)row->midi};
        status = ws_array_push(&part->notes, note, error);
        ws_copy_score_text(note.lyric, sizeof note.lyric, row->lyric, strlen(row->lyric));
        status = status ? status : ws_array_push(&part->lyrics, note, error);
    }
    if (part) {
        ws_tidy_syllables(&part->lyrics);
    }
    free(rows.items);
    return status;
}

[[nodiscard]] static int keep_passage(const ws_input *input, ws_score_lines *lines,
                                      ws_error *error) {
    size_t kept = 0;
    for (size_t i = 0; i < lines->count; i++) {
        ws_notes *notes = &lines->items[i].notes;
        while (input->part.end_s > 0 && notes->count &&
               notes->items[notes->count - 1].onset_s >= input->part.end_s) {
            notes->count--;
        }
        size_t early = 0;
        while (early < notes->count && notes->items[early].onset_s < input->part.start_s) {
            early++;
        }
        ws_array_drop(notes, early);
        if (notes->count) {
            lines->items[kept++] = lines->items[i];
        } else {
            free(notes->items);
        }
    }
    lines->count = kept;
    return kept ? 0
                : ws_fail(error, WHOSINGS_ERROR_INPUT, "%s has no notes in the chosen part",
                          input->name);
}

[[nodiscard]] static int read_notation(const ws_input *input, const char *track, ws_sheet *sheet,
                                       ws_error *error) {
    ws_arrangement arrangement = {};
    ws_bytes bytes = {};
    int status = sheet->kind == WS_SHEET_NOTES
                     ? read_table(input, &arrangement, error)
                     : ws_input_read_bytes(input, PARSERS[sheet->kind].limit_mib, &bytes, error);
    if (!status && sheet->kind != WS_SHEET_NOTES) {
        status =
            PARSERS[sheet->kind].parse(bytes.items, bytes.count, input->name, &arrangement, error);
    }
    if (!status && arrangement.flaw &&
        !(sheet->warning = ws_text_format("%s %s", input->name, arrangement.flaw))) {
        status = ws_fail_memory(error);
    }
    status = status ? status
                    : ws_arrangement_lines(&arrangement, input->name, track, &sheet->lines, error);
    ws_arrangement_free(&arrangement);
    free(bytes.items);
    return status ? status : keep_passage(input, &sheet->lines, error);
}

[[nodiscard]] static int read_recording(const ws_transcriber *transcriber, const ws_input *input,
                                        ws_sheet *sheet, ws_error *error) {
    ws_transcription heard;
    int status = ws_transcribe(transcriber, input, &heard, error);
    if (!status && heard.notes.count) {
        const ws_score_line line = {.part_number = 1, .notes = heard.notes};
        status = ws_array_push(&sheet->lines, line, error);
        heard.notes = status ? heard.notes : (ws_notes){};
    }
    sheet->warning = heard.warning;
    heard.warning = nullptr;
    ws_transcription_free(&heard);
    return status;
}

int ws_sheet_read(const ws_transcriber *transcriber, const ws_input *input, const char *track,
                  ws_sheet *sheet, ws_error *error) {
    *sheet = (ws_sheet){};
    ws_input held;
    ws_source *source;
    int status = ws_input_hold(input, &source, &held, error);
    status = status ? status : find_kind(&held, &sheet->kind, error);
    if (!status) {
        status = sheet->kind == WS_SHEET_RECORDING
                     ? read_recording(transcriber, &held, sheet, error)
                     : read_notation(&held, track, sheet, error);
    }
    ws_source_close(source);
    return status;
}

/* A table may be what `notes --csv` printed. One that was typed has whole or half numbers. */
static bool was_sung(const ws_sheet *sheet, const ws_notes *notes) {
    size_t typed = 0;
    for (size_t i = 0; i < notes->count; i++) {
        typed += 2 * notes->items[i].midi == roundf(2 * notes->items[i].midi);
    }
    return sheet->kind == WS_SHEET_RECORDING ||
           (sheet->kind == WS_SHEET_NOTES && typed < notes->count / 2);
}

static void settle_pitches(ws_notes *notes) {
    const ws_tuning tuning = ws_tuning_of(notes);
    for (ws_note *note = notes->items; note < notes->items + notes->count; note++) {
        const float midi = fminf(fmaxf(ws_pitch_in_tuning(&tuning, note), 1), 127);
        note->midi = fabsf(midi - roundf(midi)) < SNAP_SEMITONES ? roundf(midi) : midi;
        note->key = 0;
    }
    ws_guess_key(notes);
}

int ws_sheet_read_written(const ws_transcriber *transcriber, const ws_input *input,
                          const char *track, ws_sheet *sheet, ws_error *error) {
    WS_TRY(ws_sheet_read(transcriber, input, track, sheet, error));
    for (size_t i = 0; i < sheet->lines.count; i++) {
        if (was_sung(sheet, &sheet->lines.items[i].notes)) {
            settle_pitches(&sheet->lines.items[i].notes);
        }
    }
    return sheet->lines.count
               ? 0
               : ws_fail(error, WHOSINGS_ERROR_INPUT,
                         "nobody sings in %s, so it cannot serve as a score", input->name);
}

void ws_sheet_free(ws_sheet *sheet) {
    ws_score_lines_free(&sheet->lines);
    free(sheet->warning);
    *sheet = (ws_sheet){};
}
