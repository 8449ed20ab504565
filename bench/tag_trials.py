"""Measure what rests on artist tags: `find --mistagged`, `find NAME` and `enroll --singer-tag`.

python bench/tag_trials.py $DATA WORK
"""

import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
from mixes import run

DRAW_COUNT = 100


def retag(database: Path, tags: dict[str, str | None]) -> None:
    with closing(sqlite3.connect(database)) as db, db:
        db.executemany("UPDATE tracks SET artist = ?2 WHERE path = ?1", tags.items())


def doubted(database: Path) -> set[str]:
    return {hit["file"] for hit in run("find", "--mistagged", "--db", database)}


def swapped_tags(albums: dict[str, str], database: Path) -> None:
    rng = np.random.default_rng(0)
    listed, others = [], []
    for _ in range(DRAW_COUNT):
        swapped = sorted(rng.choice(list(albums), len(albums) // 10, replace=False))
        wrong = {path: rng.choice(sorted({*albums.values()} - {albums[path]})) for path in swapped}
        retag(database, {**albums, **wrong})
        found = doubted(database) & albums.keys()
        listed.append(len(found & wrong.keys()) / len(wrong))
        others.append(len(found - wrong.keys()) / (len(albums) - len(wrong)))
    retag(database, {**albums})
    print(f"  swaps listed: {np.mean(listed):.3f}; other tracks listed: {np.mean(others):.4f}")


def untagged_tracks(albums: dict[str, str], database: Path) -> None:
    """Each track in turn loses its tag, and is sought by its artist's name."""
    found = strangers = 0
    for path, artist in albums.items():
        retag(database, {**albums, path: None})
        files = {hit["file"] for hit in run("find", artist, "--db", database)}
        found += path in files
        strangers += sum(albums.get(file) != artist for file in files)
    retag(database, {**albums})
    print(f"  find NAME: {found} of {len(albums)} untagged tracks; {strangers} of other artists'")


def common_voices(albums: dict[str, str], database: Path) -> None:
    """An act whose tracks have no voice in common is what `enroll --singer-tag` skips."""

    def is_refused(name: str) -> bool:
        files = [path for path, artist in tags.items() if artist == name]
        tracks = run("tracks", "list", *files, "--db", database)
        return not any(name in track["singers"] for track in tracks)

    tags = dict(albums)
    names = sorted(set(albums.values()))
    print(f"  artists taken for compilations: {sum(map(is_refused, names))} of {len(names)}")
    rng = np.random.default_rng(0)
    for size in 4, 12:
        refused = 0
        for _ in range(DRAW_COUNT):
            artists = rng.choice(names, size, replace=False)
            own = [rng.choice([p for p in albums if albums[p] == artist]) for artist in artists]
            tags = albums | dict.fromkeys(own, "Hits")
            retag(database, {**tags})
            refused += is_refused("Hits")
        print(f"  compilations of {size} artists told by voice: {refused} of {DRAW_COUNT}")
    retag(database, {**albums})


def main() -> None:
    data, work = (Path(argument).resolve() for argument in sys.argv[1:3])
    work.mkdir(exist_ok=True)
    for name, manifest in ("albums", "albums/dev.csv"), ("artists", "artists/train.csv"):
        run("index", "--manifest", data / manifest, "--db", work / f"{name}.db")
    database = Path(shutil.copy(work / "albums.db", work / "trial.db"))
    albums = {track["file"]: track["artist"] for track in run("tracks", "list", "--db", database)}
    print("albums alone")
    swapped_tags(albums, database)
    untagged_tracks(albums, database)
    common_voices(albums, database)
    print("beside artists")
    run("merge", work / "artists.db", "--db", database)
    count = len(run("tracks", "list", "--db", database))
    print(f"  listed with no tag changed: {len(doubted(database))} of {count}")
    swapped_tags(albums, database)


if __name__ == "__main__":
    main()
