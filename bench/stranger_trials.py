"""Measure the first use: one singer enrolled, among strangers who sound like them. And a telephone.

python bench/stranger_trials.py $DATA WORK
"""

import csv
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import soundfile
import soxr
from mixes import RATE, Record, rows, run, write

TELEPHONE_RATE = 8000

Row = tuple[Path, str, str, str]  # path, singer, song, role


def evaluate(manifest: Path, lines: Iterable[Row]) -> Record:
    with manifest.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("path", "singer", "song", "role"), *lines])
    return run("evaluate", "singers", manifest)[0]


def each_alone(label: str, recordings: list[tuple[Path, str]], work: Path) -> None:
    """Enrol each singer on all their recordings. Everyone else's are the strangers'."""
    lines = [(p, s, f"{p} {role}", role) for p, s in recordings for role in ("enroll", "test")]
    found = evaluate(work / "alone.csv", lines)
    share, surest = (found[f"alone_clip_{key}"] for key in ("strangers_named", "surest_stranger"))
    print(f"{label}: {100 * share:.1f}% of strangers named; the surest at {surest:.3f}")


def labelled(folder: Path, start: str = "") -> list[tuple[Path, str]]:
    table = [row for row in rows(folder / "dev.csv") if row["path"].startswith(start)]
    return [(folder / row["path"], row["singer"]) for row in table if row["singer"]]


def telephone(folder: Path, work: Path) -> None:
    """Enrol three solo songs of each singer, and identify the fourth at 8 kHz."""
    clips: dict[str, dict[str, list[Path]]] = defaultdict(lambda: defaultdict(list))
    for row in rows(folder / "dev.csv"):
        clips[row["singer"]][row["song"]].append(folder / row["path"])
    folds: dict[int, list[Row]] = defaultdict(list)
    for singer, songs in clips.items():
        for number, (song, paths) in enumerate(songs.items()):
            samples = np.concatenate([soundfile.read(path, dtype="float32")[0] for path in paths])
            wide = write(work / "solo" / f"{song}.wav", samples)
            narrow = wide.with_suffix(".8k.wav")
            soundfile.write(narrow, soxr.resample(samples, RATE, TELEPHONE_RATE), TELEPHONE_RATE)
            for fold in range(len(songs)):
                path, role = (narrow, "test") if fold == number else (wide, "enroll")
                folds[fold].append((path, singer, song, role))
    found = [evaluate(work / "telephone.csv", lines) for lines in folds.values()]
    for key in "accuracy", "enrolled_named", "strangers_named":
        print(f"mir1k at 8 kHz, {key}: {100 * np.mean([f[f'song_{key}'] for f in found]):.1f}%")


def main() -> None:
    data, work = (Path(argument).resolve() for argument in sys.argv[1:3])
    work.mkdir(parents=True, exist_ok=True)
    each_alone("albums and songs", labelled(data / "albums") + labelled(data / "songs"), work)
    each_alone("ravdess song", labelled(data / "ravdess", "song/"), work)
    telephone(data / "mir1k", work)


if __name__ == "__main__":
    main()
