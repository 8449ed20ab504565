/* Follows "Standard MIDI Files 1.0", and is lenient where players are: running status outlives a
 * meta event, a format 0 file may have several tracks, and the end-of-track event may be missing.
 * The SMPTE offset event is ignored. A file that is cut short is an error, never half a tune. */
#include "score/midi_read.h"

#include "score/midi_bends.h"

#include <stdlib.h>
#include <string.h>

constexpr int CHANNEL_COUNT = 16;
constexpr int KEY_COUNT = 128;
constexpr int MAX_EVENTS = 1000000;
/* Of bent notes, an hour is followed closely. */
constexpr size_t MAX_BENT_FRAMES = 180000;
constexpr int META_TEXT = 1;
constexpr int META_NAME = 3;
constexpr int META_LYRIC = 5;
constexpr int META_END = 0x2f;
constexpr int META_TEMPO = 0x51;
constexpr int META_METRE = 0x58;
constexpr int META_KEY = 0x59;

typedef struct {
    const uint8_t *at;
    const uint8_t *end;
    bool overrun; /* once set, every read gives 0 */
} cursor;

/* Until the clock is finished, notes carry ticks in place of seconds. */
typedef struct {
    const char *name;
    ws_error *error;
    ws_arrangement *arrangement;
    ws_midi_clock clock;
    double tick;
    size_t event_count;
    char track_name[WS_PART_NAME_SIZE];
    ws_notes track_lyrics;
    bool is_karaoke; /* such files keep their syllables in text events */
    ws_midi_wheel wheels[CHANNEL_COUNT];
    uint8_t part_channels[WS_MAX_PARTS];
    ws_notes channels[CHANNEL_COUNT];
    uint32_t sounding[CHANNEL_COUNT][KEY_COUNT]; /* index of the open note, plus 1 */
    uint32_t beneath[CHANNEL_COUNT][KEY_COUNT];  /* likewise, the one that was open when it began */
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

/* Of two open notes on one key, a prompt note-off is the older one's, as in a legato repeat. A
 * later one is the newer one's, as where a melody crosses a held chord. */
static void release_key(reader *r, unsigned channel, unsigned key) {
    const uint32_t older = r->beneath[channel][key];
    r->beneath[channel][key] = 0;
    if (!older) {
        end_note(r, channel, key);
        return;
    }
    ws_note *notes = r->channels[channel].items;
    const double legato_ticks = r->clock.division < 0x8000 ? r->clock.division / 5.0 : 50;
    if (r->tick - notes[r->sounding[channel][key] - 1].onset_s > legato_ticks) {
        end_note(r, channel, key);
        r->sounding[channel][key] = older;
    }
}

static int read_channel_event(reader *r, cursor *track, unsigned status) {
    const unsigned kind = status >> 4;
    const unsigned channel = status & 0xf;
    const unsigned key = take_number(track, 1);
    const unsigned velocity = kind == 0xc || kind == 0xd ? 0 : take_number(track, 1);
    if (kind == 0xb || kind == 0xe) {
        return ws_midi_wheel_take(&r->wheels[channel], r->tick, status, key, velocity, r->error);
    }
    if (kind != 0x8 && kind != 0x9) {
        return 0;
    }
    if (key >= KEY_COUNT) {
        return damaged(r, "a note number is above 127");
    }
    if (kind == 0x8 || velocity == 0) {
        release_key(r, channel, key);
        return 0;
    }
    r->beneath[channel][key] = r->sounding[channel][key];
    end_note(r, channel, key);
    const ws_note note = {.onset_s = r->tick, .offset_s = r->tick, .midi = (float)key};
    const int result = ws_array_push(&r->channels[channel], note, r->error);
    r->sounding[channel][key] = result ? 0 : (uint32_t)r->channels[channel].count;
    return result;
}

static int read_meta_event(reader *r, unsigned type, cursor data) {
    ws_midi_change change = {.tick = r->tick};
    if (type == META_NAME && !r->track_name[0]) {
        ws_copy_score_text(r->track_name, sizeof r->track_name, (const char *)data.at,
                           remaining(&data));
    } else if (type == META_TEXT && remaining(&data) && *data.at == '@') {
        r->is_karaoke = true;
    } else if (type == META_LYRIC || (type == META_TEXT && r->is_karaoke)) {
        ws_note syllable = {.onset_s = r->tick};
        ws_copy_score_text(syllable.lyric, sizeof syllable.lyric, (const char *)data.at,
                           remaining(&data));
        return ws_array_push(&r->track_lyrics, syllable, r->error);
    } else if (type == META_KEY) {
        change.sets_key = true;
        change.key = (int8_t)take_number(&data, 1);
        return abs(change.key) <= 7 ? ws_midi_clock_add(&r->clock, change, r->error) : 0;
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

/* Some programs write the wait before a track's end with five bytes, and the standard has four. */
static bool is_overlong_ending(const cursor *track) {
    return remaining(track) == 8 &&
           (track->at[0] & track->at[1] & track->at[2] & track->at[3]) >> 7 &&
           memcmp(track->at + 5, "\xff\x2f", 3) == 0;
}

static int read_events(reader *r, cursor track) {
    unsigned running = 0;
    int result = 0;
    while (!result && remaining(&track)) {
        if (++r->event_count > MAX_EVENTS) {
            return over_limit(r, MAX_EVENTS, "MIDI events");
        }
        if (is_overlong_ending(&track)) {
            r->arrangement->flaw = "has a faulty time before a track's end; every note was read";
            break;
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
    ws_score_part *part;
    WS_TRY(ws_arrangement_add_part(r->arrangement, r->name, &part, r->error));
    for (unsigned key = 0; key < KEY_COUNT; key++) {
        end_note(r, channel, key);
        r->beneath[channel][key] = 0;
    }
    r->part_channels[r->arrangement->parts.count - 1] = (uint8_t)channel;
    memcpy(part->name, r->track_name, sizeof part->name);
    part->is_drums = channel == WS_MIDI_DRUM_CHANNEL;
    part->notes = r->channels[channel];
    r->channels[channel] = (ws_notes){};
    return 0;
}

/* Lyrics belong to their track's part if it has just one, and otherwise to all. */
static int read_track(reader *r, cursor track) {
    ws_arrangement *all = r->arrangement;
    const size_t first = all->parts.count;
    r->track_name[0] = '\0';
    r->track_lyrics.count = 0;
    WS_TRY(read_events(r, track));
    for (unsigned channel = 0; channel < CHANNEL_COUNT; channel++) {
        WS_TRY(r->channels[channel].count ? add_part(r, channel) : 0);
    }
    ws_tidy_syllables(&r->track_lyrics);
    ws_notes *owner =
        all->parts.count == first + 1 ? &all->parts.items[first].lyrics : &all->lyrics;
    if (r->track_lyrics.count > owner->count) {
        const ws_notes fewer = *owner;
        *owner = r->track_lyrics;
        r->track_lyrics = fewer;
    }
    return 0;
}

static int place_parts(reader *r) {
    size_t budget = MAX_BENT_FRAMES;
    ws_midi_clock_place(&r->clock, &r->arrangement->lyrics);
    for (size_t i = 0; i < r->arrangement->parts.count; i++) {
        ws_score_part *part = &r->arrangement->parts.items[i];
        WS_TRY(ws_midi_wheel_bend(&r->wheels[r->part_channels[i]], &r->clock, &part->notes, &budget,
                                  r->error));
        ws_midi_clock_place(&r->clock, &part->notes);
        ws_midi_clock_place(&r->clock, &part->lyrics);
        ws_sort_notes(&part->notes);
    }
    return 0;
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
    r->arrangement->is_sequence = format == 2;
    int result = 0;
    while (!result && tracks_left) {
        const cursor type = take(&file, 4);
        const cursor chunk = take(&file, take_number(&file, 4));
        if (file.overrun) {
            return damaged(r, "it ends before its last track does");
        }
        if (memcmp(type.at, "MTrk", 4) == 0) {
            r->tick = r->arrangement->is_sequence ? r->tick : 0;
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

int ws_midi_parse(const uint8_t *bytes, size_t size, const char *name, ws_arrangement *arrangement,
                  ws_error *error) {
    if (!ws_midi_has_signature(bytes, size)) {
        return ws_fail(error, WHOSINGS_ERROR_INPUT, "%s is not a MIDI file", name);
    }
    cursor file = {bytes, bytes + size, false};
    take(&file, is_riff(bytes, size) ? 20 : 0);
    reader r = {.name = name, .error = error, .arrangement = arrangement};
    int result = read_chunks(&r, file);
    result = result ? result : place_parts(&r);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        free(r.channels[channel].items);
        free(r.wheels[channel].bends.items);
    }
    free(r.track_lyrics.items);
    ws_midi_clock_free(&r.clock);
    return result;
}
