#include "output/score_fields.h"

#include "notes/spelling.h"
#include "output/note_fields.h"

#include <stdio.h>

static void put_line(ws_object item, const ws_score_line *line) {
    const ws_note *lowest = line->notes.items;
    const ws_note *highest = lowest;
    for (const ws_note *note = lowest; note < line->notes.items + line->notes.count; note++) {
        lowest = note->midi < lowest->midi ? note : lowest;
        highest = note->midi > highest->midi ? note : highest;
    }
    char choice[2 * WS_LINE_NAME_SIZE];
    snprintf(choice, sizeof choice, "%zu%s%s", line->part_number, *line->name ? "/" : "",
             line->name);
    ws_put_text(item, "choice", choice);
    ws_put_part(item, line->part_name, (int)line->part_number, line->name);
    ws_put_integer(item, "note_count", (long long)line->notes.count);
    ws_put_text(item, "lowest", ws_written_name(lowest).text);
    ws_put_text(item, "highest", ws_written_name(highest).text);
}

void ws_put_sheet(ws_object result, const ws_sheet *sheet) {
    ws_put_text(result, "kind", WS_SHEET_KIND_NAMES[sheet->kind]);
    for (size_t i = 0; i < sheet->lines.count; i++) {
        put_line(ws_add_object(result, "lines"), &sheet->lines.items[i]);
    }
    const ws_notes *notes = &sheet->lines.items->notes;
    for (const ws_note *note = notes->items; note < notes->items + notes->count; note++) {
        const ws_note_name name = ws_written_name(note);
        const whosings_note shown = ws_public_note(note, name.text, note->lyric);
        ws_put_note(ws_add_object(result, "notes"), &shown, true);
    }
    ws_add_warning(result, sheet->warning);
}
