"""The sounds that the recipes learn from, as `python -m training.prepare` leaves them."""

import os
import pickle
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

RATE = 16000
HOP = 320
PITCHLESS = -1.0  # in place of a pitch: a voice, but too rough to label

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Halves = NDArray[np.float16]


@dataclass
class Clip:
    """Sound at unit mean power, with what is known of it."""

    samples: Halves
    singer: str = ""
    song: str = ""
    # For each hop: 0 where nobody sings, NaN where that is unknown, or PITCHLESS.
    pitch_hz: Floats = field(default_factory=lambda: np.zeros(0, np.float32))
    harmony: Halves | None = None  # the same voice at another interval
    sung: NDArray[np.bool_] | None = None  # for each hop, whether it lies in a sung passage
    notes: Doubles | None = None  # rows of onset_s, offset_s and midi


Groups = dict[str, list[Clip]]


@dataclass
class Corpus:
    voices: Groups  # real people, as recorded
    made: Groups  # voices that were transposed or synthesised
    bands: Groups  # no voice
    songs: Groups  # whole productions


def normalised(samples: Floats) -> Halves:
    scaled: Floats = samples / np.sqrt(np.mean(samples**2) + 1e-12)
    return scaled.astype(np.float16)


def resample_pitch(from_s: Doubles, hz: Floats, to_s: Doubles) -> Floats:
    """Interpolate inside voiced runs, and take the nearest frame at their edges and at leaps."""
    position = np.interp(to_s, from_s, np.arange(len(hz)))
    left = np.minimum(position.astype(int), len(hz) - 2)
    before, after, part = hz[left], hz[left + 1], position - left
    smooth = np.abs(after - before) < 0.15 * before
    nearest = np.where(part < 0.5, before, after)
    return np.where(smooth, before + part * (after - before), nearest).astype(np.float32)


def save(value: object, path: Path) -> None:
    """Write a cache, whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(f".{os.getpid()}.partial")
    partial.write_bytes(pickle.dumps(value))
    partial.replace(path)


def load(work: Path) -> Corpus:
    """Read every part that is in work/corpus/KIND/GROUP.pickle."""
    kinds: dict[str, Groups] = defaultdict(dict)
    for path in sorted(work.glob("corpus/*/*.pickle")):
        kinds[path.parent.name][path.stem] = pickle.loads(path.read_bytes())
    if not kinds:
        raise SystemExit(f"{work} has no corpus; run python -m training.prepare first")
    return Corpus(kinds["voices"], kinds["made"], kinds["bands"], kinds["songs"])
