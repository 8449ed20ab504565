-- Format 1. Names are kept as typed, and matched by their NFKC case fold.
CREATE TABLE singers (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    folded_name TEXT NOT NULL UNIQUE
);

CREATE TABLE recordings (
    id INTEGER PRIMARY KEY,
    singer_id INTEGER NOT NULL REFERENCES singers ON DELETE CASCADE,
    content_hash TEXT NOT NULL, -- of the decoded samples, so that tags and names do not count
    song TEXT,
    source TEXT NOT NULL,
    duration_s REAL NOT NULL,
    voice_s REAL NOT NULL,
    UNIQUE (singer_id, content_hash)
);

-- Pieces of each recording, before separation, as 16 kHz FLAC. A singer keeps five minutes: every
-- recording's most voiced piece, then every recording's second, and so on.
CREATE TABLE audio (
    id INTEGER PRIMARY KEY,
    recording_id INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
    first_sample INTEGER NOT NULL,
    sample_count INTEGER NOT NULL,
    rank INTEGER NOT NULL, -- 0 for the recording's most voiced piece
    peak REAL NOT NULL,    -- the piece was divided by this
    flac BLOB NOT NULL
);
CREATE INDEX audio_by_recording ON audio (recording_id, first_sample, rank, sample_count);

-- A cache of what the weights with this id make of a recording's pieces.
CREATE TABLE embeddings (
    recording_id INTEGER PRIMARY KEY REFERENCES recordings ON DELETE CASCADE,
    weights_id TEXT NOT NULL,
    embedding BLOB NOT NULL
);
CREATE TRIGGER forget_embedding AFTER DELETE ON audio BEGIN
    DELETE FROM embeddings WHERE recording_id = OLD.recording_id;
END;

-- A cache of each singer's embeddings, pooled.
CREATE TABLE singer_embeddings (
    singer_id INTEGER PRIMARY KEY REFERENCES singers ON DELETE CASCADE,
    weights_id TEXT NOT NULL,
    embedding BLOB NOT NULL
);
CREATE TRIGGER pool_without_piece AFTER DELETE ON audio BEGIN
    DELETE FROM singer_embeddings
    WHERE singer_id = (SELECT singer_id FROM recordings WHERE id = OLD.recording_id);
END;
CREATE TRIGGER pool_with_recording AFTER INSERT ON recordings BEGIN
    DELETE FROM singer_embeddings WHERE singer_id = NEW.singer_id;
END;

-- Each written note of a recording's score, and what was sung for it.
CREATE TABLE note_errors (
    recording_id INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
    written_midi INTEGER NOT NULL,
    sung_midi REAL NOT NULL,
    miss_in_key REAL NOT NULL -- semitones, once the singer's key and tuning are taken out
);
CREATE INDEX note_errors_by_recording ON note_errors (recording_id);

CREATE TABLE tunes (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    folded_name TEXT NOT NULL,
    content_hash TEXT NOT NULL,
    kind TEXT NOT NULL,
    notes BLOB NOT NULL,
    UNIQUE (folded_name, content_hash)
);

-- The indexed collection. A track that has no voice has no row in track_voices.
CREATE TABLE tracks (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE, -- absolute, as the file system's bytes
    size INTEGER NOT NULL,
    modified_ns INTEGER NOT NULL,
    fingerprint TEXT NOT NULL, -- a hash of the file's bytes, to know it when moved
    weights_id TEXT NOT NULL,
    artist TEXT,
    title TEXT,
    duration_s REAL NOT NULL,
    voice_s REAL NOT NULL,
    segments BLOB NOT NULL -- see src/singer/track.h, for this and for the voices
);
CREATE INDEX tracks_by_fingerprint ON tracks (fingerprint);
CREATE INDEX tracks_by_weights ON tracks (weights_id);

-- Apart from the tracks, so that a search reads nothing else.
CREATE TABLE track_voices (
    track_id INTEGER PRIMARY KEY REFERENCES tracks ON DELETE CASCADE,
    weights_id TEXT NOT NULL,
    voices BLOB NOT NULL
);
