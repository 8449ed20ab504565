"""Measure what `evaluate singers` does not: produced songs, timeline, group, and many singers.

python bench/singer_trials.py $DATA WORK
"""

import shutil
import sqlite3
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

import numpy as np
from mixes import (
    Song,
    cpu_s,
    enrol_all_but,
    mir1k_songs,
    neighbours,
    rows,
    run,
    sung_count,
    write_turns,
)
from sklearn.metrics import adjusted_rand_score


def produced_songs(data: Path, enrolled: Path) -> None:
    """Enrol half of the most frequent singer's songs beside the others, and identify the rest."""
    songs = [(data / "songs" / row["path"], row["singer"]) for row in rows(data / "songs/dev.csv")]
    name = Counter(singer for _, singer in songs).most_common(1)[0][0]
    own = [path for path, singer in songs if singer == name]
    database = shutil.copy(enrolled, enrolled.with_name("produced.db"))
    run("enroll", "--singer", name, *own[:3], "--db", database)
    others = [path for path, singer in songs if singer != name]
    results = run("identify", *own[3:], *others, "--db", database)
    named = sum(result["singer"] == name for result in results[: len(own) - 3])
    wrong = sum(result["status"] == "identified" for result in results[len(own) - 3 :])
    print(f"songs: {named} of {len(own) - 3} named; {wrong} of {len(others)} other songs named")


def take_turns(pair: tuple[Song, Song], database: Path) -> tuple[int, int]:
    """Return how many sung frames get the right name, and how many there are."""
    path = database.with_name("turns.wav")
    sung_s = write_turns(pair, path)
    segments = run("timeline", path, "--db", database)[0]["segments"]
    right = sum(
        sung_count([segment for segment in segments if segment["singer"] == song.singer], times_s)
        for song, times_s in zip(pair, sung_s, strict=True)
    )
    return right, sum(map(len, sung_s))


def timeline(songs: list[Song], database: Path) -> None:
    """Each singer takes turns, a clip each, with the next singer. Neither song is enrolled."""
    counts = []
    for number in range(4):
        enrol_all_but(number, songs, database)
        pairs = neighbours(songs, number)
        counts.append(np.sum([take_turns(pair, database) for pair in pairs], 0))
    right, total = np.transpose(counts)
    print(
        f"timeline: {right.sum() / total.sum():.3f} of sung time; by fold", (right / total).round(2)
    )


def group(songs: list[Song]) -> None:
    groups = [result["group"] for result in run("group", *(song.path for song in songs))]
    index = adjusted_rand_score([song.singer for song in songs], groups)
    print(f"group: adjusted Rand index {index:.3f}, in {max(groups)} groups")


def many_singers(songs: list[Song], enrolled: Path) -> None:
    """Time a clip against copies of the enrolled singers, once a first run has pooled them."""
    for count in (10, 10000):
        database = shutil.copy(enrolled, enrolled.with_name("many.db"))
        with closing(sqlite3.connect(database)) as db, db:
            cached = db.execute("SELECT weights_id, embedding FROM embeddings").fetchall()
            db.executescript("PRAGMA foreign_keys = ON; DELETE FROM singers")
            for i in range(1, count + 1):
                db.execute("INSERT INTO singers VALUES (?1, 's' || ?1, 's' || ?1)", (i,))
                for j in range(3 * i, 3 * i + 3):
                    db.execute(
                        "INSERT INTO recordings VALUES (?1, ?2, ?1, NULL, '', 60, 40, 1)", (j, i)
                    )
                    db.execute(
                        "INSERT INTO embeddings VALUES (?, ?, ?)", (j, *cached[j % len(cached)])
                    )
        run("singers", "show", "s1", "--db", database)
        seconds = cpu_s("identify", songs[0].clips[0].path, "--db", database)
        print(f"identify with {count} singers: {seconds:.3f} s")


def main() -> None:
    data, work = map(Path, sys.argv[1:3])
    songs = mir1k_songs(data, work)
    enrolled = work / "enrolled.db"
    enrol_all_but(0, songs, enrolled)
    produced_songs(data, enrolled)
    timeline(songs, work / "turns.db")
    group(songs)
    many_singers(songs, enrolled)


if __name__ == "__main__":
    main()
