"""What the trials share: the program, and MIR-1K's dev songs mixed at 0 dB."""

import csv
import json
import os
import resource
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from numpy.typing import NDArray

RATE = 16000
PROGRAM = os.environ.get("WHOSINGS", "build/whosings")

Record = dict[str, Any]


@dataclass
class Clip:
    path: Path
    sung_s: NDArray[np.float64]  # the times of the reference's voiced frames

    def samples(self) -> NDArray[np.float32]:
        found: NDArray[np.float32] = soundfile.read(self.path, dtype="float32")[0]
        return found


@dataclass
class Song:
    path: Path
    singer: str
    number: int  # among its singer's, from 0
    clips: list[Clip]


def run(*arguments: object) -> list[Record]:
    command = [PROGRAM, *map(str, arguments), "--json", "--quiet"]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    return [json.loads(line) for line in output.splitlines()]


def cpu_s(*arguments: object) -> float:
    """The least CPU time of three runs of the whole process."""
    times = []
    for _ in range(3):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        run(*arguments)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(times)


def rows(manifest: Path) -> list[dict[str, str]]:
    with manifest.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def nus_passage(row: dict[str, str]) -> tuple[str, str]:
    """NUS's files are SONG_SINGER_PASSAGE."""
    return row["song"], row["path"].rsplit("_")[-1]


def write(path: Path, samples: NDArray[np.float32]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, samples, RATE, "FLOAT")
    return path


def mix(folder: Path, row: dict[str, str], sar_db: float) -> NDArray[np.float32]:
    voice, band = (soundfile.read(folder / row[key])[0] for key in ("path", "accompaniment"))
    band = np.resize(band, len(voice))
    mixture = voice + band * np.sqrt((voice @ voice) / (band @ band)) / 10 ** (sar_db / 20)
    return np.asarray(mixture, np.float32)


def mixed_clip(folder: Path, row: dict[str, str], work: Path) -> Clip:
    path = work / "clips" / f"{Path(row['path']).stem}.wav"
    if not path.exists():
        write(path, mix(folder, row, 0))
    time_s, hz = np.loadtxt(folder / row["pitch"], delimiter=",", skiprows=1).T
    return Clip(path, time_s[hz > 0])


def mir1k_songs(data: Path, work: Path) -> list[Song]:
    clips = defaultdict(list)
    for row in rows(data / "mir1k/dev.csv"):
        clips[row["singer"], row["song"]].append(mixed_clip(data / "mir1k", row, work))
    songs: list[Song] = []
    for (singer, name), parts in clips.items():
        path = work / "songs" / singer / f"{name}.wav"
        if not path.exists():
            write(path, np.concatenate([clip.samples() for clip in parts]))
        songs.append(Song(path.resolve(), singer, sum(s.singer == singer for s in songs), parts))
    return songs


def neighbours(songs: list[Song], number: int) -> list[tuple[Song, Song]]:
    """Each singer's song of this number, with the next singer's."""
    own = [song for song in songs if song.number == number]
    return list(zip(own, own[1:] + own[:1], strict=True))


def write_turns(pair: tuple[Song, Song], path: Path) -> list[NDArray[np.float64]]:
    """The two sing a clip each in turn. Gives the times of each one's sung frames."""
    clips = [clip for turn in zip(pair[0].clips, pair[1].clips, strict=False) for clip in turn]
    parts = [clip.samples() for clip in clips]
    write(path, np.concatenate(parts))
    starts_s = np.cumsum([0] + [len(part) / RATE for part in parts[:-1]])
    sung_s = [start_s + clip.sung_s for start_s, clip in zip(starts_s, clips, strict=True)]
    return [np.concatenate(sung_s[first::2]) for first in (0, 1)]


def sung_count(segments: list[Record], times_s: NDArray[np.float64]) -> int:
    return sum(int(((times_s >= s["start_s"]) & (times_s <= s["end_s"])).sum()) for s in segments)


def enrol_all_but(number: int, songs: list[Song], database: Path) -> None:
    database.unlink(missing_ok=True)
    manifest = database.with_suffix(".csv")
    with manifest.open("w", encoding="utf-8", newline="") as file:
        lines = [(song.path, song.singer) for song in songs if song.number != number]
        csv.writer(file).writerows([("path", "singer"), *lines])
    run("enroll", "--manifest", manifest, "--db", database)
