-- Shows format 1 as the present one, for a database that is only read.
CREATE TEMP VIEW recordings AS
SELECT id, singer_id, content_hash, song, source, duration_s, voice_s, NULL AS level
FROM main.recordings;
CREATE TEMP VIEW tracks AS
SELECT id, path, size, modified_ns, fingerprint, weights_id, artist, title, duration_s, voice_s,
    segments, 0 AS number, 0 AS start_s, 0 AS end_s, 0 AS inode, '' AS stamp, 0 AS flags
FROM main.tracks;
CREATE TEMP VIEW former_names (folded_name, singer_id) AS SELECT '', 0 LIMIT 0;
CREATE TEMP VIEW marks (track_id, folded_name, name, sings, at_s) AS SELECT 0, '', '', 0, 0 LIMIT 0;
