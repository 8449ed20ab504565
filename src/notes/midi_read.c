/* Follows "Standard MIDI Files 1.0", and is lenient where players are: running status outlives a
 * meta event, a format 0 file may have several tracks, and the end-of-track event may be missing.
 * The SMPTE offset event is ignored. A file that is cut short is an error, never half a tune. */
#include "notes/midi_read.h"

#include "audio/source.h"
#include "notes/midi_clock.h"

#include <stdlib.h>
#include <string.h>

constexpr int CHANNEL_COUNT = 16;
constexpr int KEY_COUNT = 128;
constexpr int MAX_FILE_MIB = 16;
constexpr int MAX_EVENTS = 1000000;
constexpr int MAX_PARTS = 1000;
constexpr int META_TEXT = 1;
constexpr int META_NAME = 3;
constexpr int META_LYRIC = 5;
constexpr int META_END = 0x2f;
constexpr int META_TEMPO = 0x51;
constexpr int META_METRE = 0x58;

typedef struct {
    const uint8_t *at;
    const uint8_t *end;
    bool overrun; /* once set, every read gives 0 */
} cursor;

/* Until the clock is finished, notes carry ticks in place of seconds. */
typedef struct {
    const char *name;
    ws_error *error;
    ws_midi *midi;
    ws_midi_clock clock;
    double tick;
    size_t event_count;
    char track_name[WS_MIDI_NAME_SIZE];
    ws_notes channels[CHANNEL_COUNT];
    uint32_t sounding[CHANNEL_COUNT][KEY_COUNT]; /* index of the open note, plus 1 */
    uint8_t stale[CHANNEL_COUNT][KEY_COUNT];     /* note-offs owed to a note struck again */
} reader;

static size_t remaining(const cursor *from) {
    return (size_t)(from->end - from->at);
}

static cursor take(cursor *from, size_t size) {
    if (size > remaining(from)) {
        from->overrun = true;
        from->at = from->end;
        size = 0;
    }
    const cursor part = {from->at, from->at + size, false};
    from->at += size;
    return part;
}

static uint32_t take_number(cursor *from, size_t size) {
    uint32_t value = 0;
    for (cursor part = take(from, size); part.at < part.end; part.at++) {
        value = value << 8 | *part.at;
    }
    return value;
}

static uint32_t take_quantity(cursor *from) {
    uint32_t value = 0;
    for (int i = 0; i < 4; i++) {
        const uint32_t byte = take_number(from, 1);
        value = value << 7 | (byte & 0x7f);
        if (byte < 0x80) {
            return value;
        }
    }
    from->overrun = true;
    return 0;
}

static int damaged(const reader *r, const char *cause) {
    return ws_fail(r->error, WHOSINGS_ERROR_INPUT, "%s is a damaged MIDI file: %s", r->name, cause);
}

static int over_limit(const reader *r, int limit, const char *what) {
    return ws_fail(r->error, WHOSINGS_ERROR_INPUT, "%s is over the limit of %d %s", r->name, limit,
                   what);
}

static void end_note(reader *r, unsigned channel, unsigned key) {
    if (r->sounding[channel][key]) {
        r->channels[channel].items[r->sounding[channel][key] - 1].offset_s = r->tick;
        r->sounding[channel][key] = 0;
    }
}

static int read_channel_event(reader *r, cursor *track, unsigned status) {
    const unsigned kind = status >> 4;
    const unsigned channel = status & 0xf;
    const unsigned key = take_number(track, 1);
    const unsigned velocity = kind == 0xc || kind == 0xd ? 0 : take_number(track, 1);
    if (kind != 0x8 && kind != 0x9) {
        return 0;
    }
    if (key >= KEY_COUNT) {
        return damaged(r, "a note number is above 127");
    }
    if (kind == 0x8 || velocity == 0) {
        /* Legato repeats put the old note's note-off after the new one's note-on. */
        if (r->stale[channel][key]) {
            r->stale[channel][key]--;
        } else {
            end_note(r, channel, key);
        }
        return 0;
    }
    r->stale[channel][key] = r->sounding[channel][key] != 0;
    end_note(r, channel, key);
    const ws_note note = {.onset_s = r->tick, .offset_s = r->tick, .midi = (float)key};
    const int result = ws_array_push(&r->channels[channel], note, r->error);
    r->sounding[channel][key] = result ? 0 : (uint32_t)r->channels[channel].count;
    return result;
}

static int read_meta_event(reader *r, unsigned type, cursor data) {
    ws_midi_change change = {.tick = r->tick};
    if (type == META_NAME && !r->track_name[0]) {
        const size_t size = remaining(&data);
        memcpy(r->track_name, data.at, size < WS_MIDI_NAME_SIZE ? size : WS_MIDI_NAME_SIZE - 1);
    } else if (type == META_LYRIC || (type == META_TEXT && r->tick > 0)) {
        /* Karaoke files keep their syllables in text events. */
        const ws_note syllable = {.onset_s = r->tick};
        return ws_array_push(&r->midi->lyrics, syllable, r->error);
    } else if (type == META_TEMPO) {
        change.quarter_s = take_number(&data, 3) * 1e-6;
        return change.quarter_s > 0 ? ws_midi_clock_add(&r->clock, change, r->error)
                                    : damaged(r, "a tempo is zero");
    } else if (type == META_METRE) {
        change.beats = (int)take_number(&data, 1);
        const unsigned power = take_number(&data, 1);
        if (change.beats > 0 && power < 8) {
            change.unit = 1 << power;
            return ws_midi_clock_add(&r->clock, change, r->error);
        }
    }
    return 0;
}

static int read_events(reader *r, cursor track) {
    unsigned running = 0;
    int result = 0;
    while (!result && remaining(&track)) {
        if (++r->event_count > MAX_EVENTS) {
            return over_limit(r, MAX_EVENTS, "MIDI events");
        }
        r->tick += take_quantity(&track);
        const bool has_status = !remaining(&track) || *track.at >= 0x80;
        const unsigned status = has_status ? take_number(&track, 1) : running;
        if (status == 0xff) {
            const unsigned type = take_number(&track, 1);
            if (type == META_END) {
                break;
            }
            result = read_meta_event(r, type, take(&track, take_quantity(&track)));
        } else if (status == 0xf0 || status == 0xf7) {
            take(&track, take_quantity(&track));
        } else if (status >= 0x80 && status < 0xf0) {
            running = status;
            result = read_channel_event(r, &track, status);
        } else {
            result = damaged(r, "a track holds bytes that are no MIDI event");
        }
    }
    return track.overrun ? damaged(r, "an event runs past the end of its track") : result;
}

static int add_part(reader *r, unsigned channel) {
    ws_midi *midi = r->midi;
    if (midi->part_count == MAX_PARTS) {
        return over_limit(r, MAX_PARTS, "MIDI parts");
    }
    ws_midi_part *parts = realloc(midi->parts, (midi->part_count + 1) * sizeof *parts);
    if (!parts) {
        return ws_fail_memory(r->error);
    }
    for (unsigned key = 0; key < KEY_COUNT; key++) {
        end_note(r, channel, key);
        r->stale[channel][key] = 0;
    }
    midi->parts = parts;
    ws_midi_part *part = &parts[midi->part_count++];
    memcpy(part->name, r->track_name, sizeof part->name);
    part->channel = (int)channel;
    part->notes = r->channels[channel];
    r->channels[channel] = (ws_notes){};
    return 0;
}

static int read_track(reader *r, cursor track) {
    memset(r->track_name, 0, sizeof r->track_name);
    int result = read_events(r, track);
    for (unsigned channel = 0; !result && channel < CHANNEL_COUNT; channel++) {
        result = r->channels[channel].count ? add_part(r, channel) : 0;
    }
    return result;
}

static int read_chunks(reader *r, cursor file) {
    take(&file, 4);
    cursor header = take(&file, take_number(&file, 4));
    const unsigned format = take_number(&header, 2);
    unsigned tracks_left = take_number(&header, 2);
    const unsigned division = take_number(&header, 2);
    if (header.overrun) {
        return damaged(r, "its header is cut short");
    }
    if (format > 2 || (division < 0x8000 ? division : division & 0xff) == 0) {
        return damaged(r, "its header gives an unknown format or no unit of time");
    }
    r->clock.division = division;
    r->midi->is_sequence = format == 2;
    int result = 0;
    while (!result && tracks_left) {
        const cursor type = take(&file, 4);
        const cursor chunk = take(&file, take_number(&file, 4));
        if (file.overrun) {
            return damaged(r, "it ends before its last track does");
        }
        if (memcmp(type.at, "MTrk", 4) == 0) {
            r->tick = r->midi->is_sequence ? r->tick : 0;
            result = read_track(r, chunk);
            tracks_left--;
        }
    }
    return result ? result : ws_midi_clock_finish(&r->clock, r->error);
}

static bool is_riff(const uint8_t *bytes, size_t size) {
    return size >= 12 && memcmp(bytes, "RIFF", 4) == 0 && memcmp(bytes + 8, "RMID", 4) == 0;
}

bool ws_midi_has_signature(const uint8_t *bytes, size_t size) {
    return (size >= 4 && memcmp(bytes, "MThd", 4) == 0) || is_riff(bytes, size);
}

int ws_midi_parse(const uint8_t *bytes, size_t size, const char *name, ws_midi *midi,
                  ws_error *error) {
    *midi = (ws_midi){};
    if (!ws_midi_has_signature(bytes, size)) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s is not a MIDI file", name);
    }
    cursor file = {bytes, bytes + size, false};
    take(&file, is_riff(bytes, size) ? 20 : 0);
    reader r = {.name = name, .error = error, .midi = midi};
    const int result = read_chunks(&r, file);
    if (result) {
        ws_midi_free(midi);
    } else {
        ws_midi_clock_place(&r.clock, &midi->lyrics);
        for (size_t i = 0; i < midi->part_count; i++) {
            ws_midi_clock_place(&r.clock, &midi->parts[i].notes);
        }
    }
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        ws_array_free(&r.channels[channel]);
    }
    ws_midi_clock_free(&r.clock);
    return result;
}

int ws_midi_read(const ws_input *input, ws_midi *midi, ws_error *error) {
    *midi = (ws_midi){};
    ws_bytes bytes = {};
    int status = ws_input_read_bytes(input, MAX_FILE_MIB, &bytes, error);
    status = status ? status : ws_midi_parse(bytes.items, bytes.count, input->name, midi, error);
    ws_array_free(&bytes);
    return status;
}

void ws_midi_free(ws_midi *midi) {
    for (size_t i = 0; i < midi->part_count; i++) {
        ws_array_free(&midi->parts[i].notes);
    }
    free(midi->parts);
    ws_array_free(&midi->lyrics);
    *midi = (ws_midi){};
}
