"""Measure `index` and `find`.

python bench/collection_trials.py $DATA WORK
"""

import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
from mixes import RATE, Song, enrol_all_but, mir1k_songs, rows, run, write
from sklearn.metrics import average_precision_score

GUEST_S = 15


def search(label: str, queries: list[str], singers: dict[str, str], database: Path) -> None:
    precisions, false_matches, true_matches = [], [], []
    for query in queries:
        hits = run("find", "--like", query, "--top", len(singers), "--db", database)
        found = {hit["file"]: hit for hit in hits}
        others = [path for path in singers if path != query]
        same = np.array([singers[path] == singers[query] for path in others])
        scores = [found[path]["score"] if path in found else -1e9 for path in others]
        matched = np.array([found.get(path, {}).get("status") == "match" for path in others])
        precisions.append(average_precision_score(same, scores))
        false_matches += list(matched[~same])
        true_matches += list(matched[same])
    print(
        f"{label}: mean average precision {np.mean(precisions):.3f}; matches"
        f" {np.mean(true_matches):.2f} of the singer's tracks, and"
        f" {1000 * np.mean(false_matches):.1f} in 1,000 others"
    )


def guests(songs: list[Song], other_count: int, indexed: Path) -> None:
    """Put 15 s of each singer's unenrolled song in the middle of two other singers' songs.

    Each is sought in a collection that has no other part of that song.
    """
    base = indexed.with_name("hosts.db")
    enrol_all_but(0, songs, base)
    run("merge", indexed, "--db", base)
    firsts = [song for song in songs if song.number == 0]
    singers = {str(song.path): song.singer for song in songs}
    found = wrong = 0
    for i, guest in enumerate(firsts):
        spot = np.concatenate([clip.samples() for clip in guest.clips[1:5]])[: GUEST_S * RATE]
        for step in (1, 5):
            parts = [clip.samples() for clip in firsts[(i + step) % len(firsts)].clips]
            parts.insert(middle := len(parts) // 2, spot)
            path = write(indexed.with_name("guest.wav"), np.concatenate(parts))
            database = shutil.copy(base, base.with_name("guest.db"))
            with closing(sqlite3.connect(database)) as db, db:
                db.execute("PRAGMA foreign_keys = ON")
                db.execute("DELETE FROM tracks WHERE path = ?", (str(guest.path),))
            run("index", path, "--db", database)
            for hit in run("find", guest.singer, "--db", database):
                if hit["file"] != str(path):
                    wrong += singers.get(hit["file"]) != guest.singer
                else:
                    times_s = np.array([(s["start_s"], s["end_s"]) for s in hit["segments"]])
                    times_s -= sum(map(len, parts[:middle])) / RATE
                    inside_s = np.ptp(np.clip(times_s, 0, GUEST_S), axis=1).sum()
                    found += inside_s > max(GUEST_S, np.ptp(times_s, axis=1).sum()) / 2
    print(f"guest spots: {found} of {2 * len(firsts)} found, with more than half of the time right")
    others = 2 * len(firsts) * (other_count + len(songs) - len(songs) // len(firsts))
    print(f"the same searches by name: {1000 * wrong / others:.1f} in 1,000 other tracks match")


def labelled(folder: Path) -> dict[str, str]:
    table = rows(folder / "dev.csv")
    return {str((folder / row["path"]).resolve()): row["singer"] or row["song"] for row in table}


def main() -> None:
    data, work = (Path(argument).resolve() for argument in sys.argv[1:3])
    songs = mir1k_songs(data, work)
    albums = labelled(data / "albums")
    singers = {str(song.path): song.singer for song in songs} | albums | labelled(data / "songs")
    indexed = work / "indexed.db"
    indexed.unlink(missing_ok=True)
    results = run("index", *singers, "--db", indexed)
    voiced = {result["file"] for result in results if result["status"] == "indexed"}
    print("no voice:", [Path(path).name for path in singers if path not in voiced])
    search("mir1k", [str(song.path) for song in songs], singers, indexed)
    search("albums", [path for path in albums if path in voiced], singers, indexed)
    guests(songs, len(singers) - len(songs), indexed)


if __name__ == "__main__":
    main()
