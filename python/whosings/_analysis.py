"""The commands that need no database. Keywords are their options, such as `start=30`."""

import struct
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from whosings._audio import Audio, Floats
from whosings._errors import InputError
from whosings._jobs import run, run_one
from whosings._results import Intonation, Melody, Note, Stems, build


def melody(audio: Audio, **options: Any) -> Melody:
    record = run_one("melody", audio, **options)
    return Melody(*(np.array(record[key], float) for key in ("time_s", "hz", "confidence")))


def notes(audio: Audio, score: Audio | None = None, **options: Any) -> list[Note]:
    return [build(Note, note) for note in run_one("notes", audio, score=score, **options)["notes"]]


def intonation(audio: Audio, score: Audio | None = None, **options: Any) -> Intonation:
    return build(Intonation, run_one("intonation", audio, score=score, **options))


def group(*audio: Audio, **options: Any) -> list[int | None]:
    """A number for each recording, which those of one singer share. None where nobody sings."""
    return [record.get("group") for record in run("group", *audio, **options)]


def _features(audio: Audio, kind: str, options: dict[str, Any]) -> Floats:
    record = run_one("features", audio, kind=kind, **options)
    if record["status"] == "no_voice":
        raise InputError(f"{record['file']} has no voice")
    return np.array(record["values"], np.float32).reshape(record["rows"], record["columns"])


def embedding(audio: Audio, **options: Any) -> Floats:
    """The voice as a vector of unit length."""
    return _features(audio, "embedding", options).ravel()


def mfcc(audio: Audio, **options: Any) -> Floats:
    """A row for each voiced frame."""
    return _features(audio, "mfcc", options)


def _read_stem(path: Path) -> tuple[Floats, int]:
    """Reads the library's own WAV of floats, whose last chunk is the samples."""
    with open(path, "rb") as file:
        file.seek(12)
        chunks = {}
        while (head := struct.unpack("<4sI", file.read(8)))[0] != b"data":
            chunks[head[0]] = file.read(head[1])
        channel_count, sample_rate = struct.unpack_from("<HI", chunks[b"fmt "], 2)
        return np.fromfile(file, "<f4").reshape(-1, channel_count), sample_rate


def separate(audio: Audio, **options: Any) -> Stems:
    """The stems as arrays. For files, call `run("separate", ..., output=folder)`."""
    with tempfile.TemporaryDirectory(prefix="whosings-") as folder:
        run_one("separate", audio, output=folder, **options)
        accompaniment, voice = map(_read_stem, sorted(Path(folder).iterdir()))
    return Stems(voice[0], accompaniment[0], voice[1])
