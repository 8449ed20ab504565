"""Time the commands on large collections.

python bench/scale_trials.py $DATA WORK

The tracks are copies of the whole `songs`, with made-up voices: ten tracks an artist, as alike as a
real artist's are, and one tag in ten changed.
"""

import os
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
from mixes import RATE, cpu_s, run, write

TRACKS_AN_ARTIST = 10
SAME_ARTIST_COSINE = 0.3
VOICE_SIZE, DIRECTION_SIZE = 519, 512  # as in src/singer/track.h


def grow(real: Path, count: int) -> Path:
    rng = np.random.default_rng(0)
    artists = rng.normal(size=(count // TRACKS_AN_ARTIST, DIRECTION_SIZE))
    database = Path(shutil.copy(real, real.with_name(f"{count}.db")))
    with closing(sqlite3.connect(database)) as db, db:
        db.row_factory = sqlite3.Row
        models = db.execute("SELECT * FROM tracks JOIN track_voices ON track_id = id").fetchall()
        columns = [row["name"] for row in db.execute("PRAGMA table_info(tracks)")]
        db.executescript("DELETE FROM track_voices; DELETE FROM tracks")
        for i in range(count):
            row = dict(models[i % len(models)])
            singer = i // TRACKS_AN_ARTIST
            tagged = singer if rng.random() > 0.1 else rng.integers(len(artists))
            voices = np.frombuffer(row["voices"], np.int8).reshape(-1, VOICE_SIZE).copy()
            noise = rng.normal(size=(len(voices), DIRECTION_SIZE))
            direction = SAME_ARTIST_COSINE**0.5 * artists[singer]
            direction = direction + (1 - SAME_ARTIST_COSINE) ** 0.5 * noise
            voices[:, -DIRECTION_SIZE:] = 127 * direction / abs(direction).max()
            row |= {"id": i + 1, "path": f"/music/{singer:05}/{i}.flac", "title": f"Song {i}"}
            row["artist"] = f"Artist {tagged}"
            db.execute(f"INSERT INTO tracks VALUES (:{', :'.join(columns)})", row)
            values = i + 1, row["weights_id"], voices.tobytes()
            db.execute("INSERT INTO track_voices VALUES (?, ?, ?)", values)
    return database


def link_many(folder: Path, count: int) -> Path:
    if not folder.exists():
        short = write(folder.with_suffix(".wav"), np.zeros(RATE, np.float32))
        for i in range(count):
            (folder / str(i // 10)).mkdir(parents=True, exist_ok=True)
            os.link(short, folder / str(i // 10) / f"{i}.wav")
    return folder


def main() -> None:
    data, work = (Path(argument).resolve() for argument in sys.argv[1:3])
    work.mkdir(exist_ok=True)
    real = work / "songs.db"
    run("index", data / "songs", "--db", real)
    database = grow(real, 50_000)
    for command in ("find", "--mistagged"), ("tracks", "list"):
        print(f"{' '.join(command)}, 50,000 tracks: {cpu_s(*command, '--db', database):.2f} s")
    database = grow(real, 100_000)
    print(f"size: {database.stat().st_size / 100_000:.0f} bytes a track")
    print(f"find from tags, 100,000 tracks: {cpu_s('find', 'artist 7', '--db', database):.2f} s")
    folder = link_many(work / "many", 10_000)
    run("index", folder, "--db", database)
    print(f"index again, 10,000 files: {cpu_s('index', folder, '--db', database):.2f} s")


if __name__ == "__main__":
    main()
