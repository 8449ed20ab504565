-- From format 1 to format 2. A new database runs both files.

-- The recording's root mean square, which unlike its hash is the same on every machine. Null for
-- one that format 1 enrolled.
ALTER TABLE recordings ADD COLUMN level REAL;
CREATE INDEX recordings_by_hash ON recordings (content_hash);
CREATE INDEX recordings_by_duration ON recordings (duration_s, level);
CREATE TRIGGER pool_without_recording AFTER DELETE ON recordings BEGIN
    DELETE FROM singer_embeddings WHERE singer_id = OLD.singer_id;
END;
CREATE TRIGGER pool_with_moved_recording AFTER UPDATE OF singer_id ON recordings BEGIN
    DELETE FROM singer_embeddings WHERE singer_id IN (OLD.singer_id, NEW.singer_id);
END;
CREATE TRIGGER pool_with_piece AFTER INSERT ON audio BEGIN
    DELETE FROM singer_embeddings
    WHERE singer_id = (SELECT singer_id FROM recordings WHERE id = NEW.recording_id);
END;

-- What singers were called before, so that a command that is run again finds them.
CREATE TABLE former_names (
    folded_name TEXT NOT NULL,
    singer_id INTEGER NOT NULL REFERENCES singers ON DELETE CASCADE,
    UNIQUE (folded_name, singer_id)
);
CREATE INDEX former_names_by_singer ON former_names (singer_id);

ALTER TABLE tracks RENAME TO tracks_1;
ALTER TABLE track_voices RENAME TO track_voices_1;

-- A file, or one track of its cue sheet. A track that has no voice has no row in track_voices.
CREATE TABLE tracks (
    id INTEGER PRIMARY KEY AUTOINCREMENT, -- users hold these, so none is used again
    path TEXT NOT NULL, -- absolute, as the file system's bytes
    size INTEGER NOT NULL,
    modified_ns INTEGER NOT NULL,
    fingerprint TEXT NOT NULL, -- a hash of the file's sound, to know it when moved or retagged
    weights_id TEXT NOT NULL,
    artist TEXT, -- several are parted by "; "
    title TEXT,
    duration_s REAL NOT NULL,
    voice_s REAL NOT NULL,
    segments BLOB NOT NULL, -- see src/singer/track.h, for this and for the voices
    number INTEGER NOT NULL DEFAULT 0, -- in the cue sheet; 0 for a whole file
    start_s REAL NOT NULL DEFAULT 0,
    end_s REAL NOT NULL DEFAULT 0, -- 0 for the end of the file
    inode INTEGER NOT NULL DEFAULT 0, -- mixed with the file's time of birth
    stamp TEXT NOT NULL DEFAULT '', -- a hash of all that shows a change, with no need to open the file
    flags INTEGER NOT NULL DEFAULT 0, -- see src/store/tracks.h
    UNIQUE (path, number)
);

-- Apart from the tracks, so that a search reads nothing else.
CREATE TABLE track_voices (
    track_id INTEGER PRIMARY KEY REFERENCES tracks ON DELETE CASCADE,
    weights_id TEXT NOT NULL,
    voices BLOB NOT NULL
);

INSERT INTO tracks SELECT *, 0, 0, 0, 0, '', 0 FROM tracks_1;
INSERT INTO track_voices SELECT * FROM track_voices_1;
DROP TABLE track_voices_1;
DROP TABLE tracks_1;
CREATE INDEX tracks_by_fingerprint ON tracks (fingerprint);
CREATE INDEX tracks_by_weights ON tracks (weights_id);
CREATE INDEX tracks_by_artist ON tracks (artist);

-- What a user has said of who sings on a track.
CREATE TABLE marks (
    track_id INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
    folded_name TEXT NOT NULL,
    name TEXT NOT NULL,
    sings INTEGER NOT NULL,
    at_s REAL, -- a time at which the voice that was meant sings
    PRIMARY KEY (track_id, folded_name)
);
CREATE TRIGGER unmark_other_sound AFTER UPDATE OF fingerprint ON tracks
WHEN OLD.fingerprint != NEW.fingerprint AND OLD.stamp != '' BEGIN
    DELETE FROM marks WHERE track_id = OLD.id;
END;
