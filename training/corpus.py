"""Decode the training manifests once, and label each voice's pitch.

Only files named train.csv are read. Where a row has no pitch file, Praat's autocorrelation tracker
labels the clean voice, and frames that it is unsure of are left out of the pitch losses.
"""

import csv
import pickle
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import parselmouth
import soundfile
import soxr
from numpy.typing import NDArray

from . import arrangements

RATE = 16000
HOP = 320
BAND_SETS = {"bands"}
MUSIC_LIMIT_S = 150
RENDERED_COUNT = 360
SURE_STRENGTH = 0.7  # below this, Praat's choice of octave is often wrong

Floats = NDArray[np.float32]


@dataclass
class Clip:
    """Sound at unit mean power. `pitch_hz` has a value each hop: 0 unvoiced, NaN unknown."""

    samples: NDArray[np.float16]
    singer: str = ""
    song: str = ""
    pitch_hz: Floats = field(default_factory=lambda: np.zeros(0, np.float32))


@dataclass
class Corpus:
    voices: dict[str, list[Clip]]
    bands: dict[str, list[Clip]]


def read(path: Path, limit_s: int | None = None) -> Floats:
    with soundfile.SoundFile(path) as file:
        frames = limit_s * file.samplerate if limit_s else -1
        samples = file.read(frames, dtype="float32", always_2d=True).mean(axis=1)
        resampled: Floats = soxr.resample(samples, file.samplerate, RATE)
    return resampled


def normalised(samples: Floats) -> NDArray[np.float16]:
    scaled: Floats = samples / np.sqrt(np.mean(samples**2) + 1e-12)
    return scaled.astype(np.float16)


def track_pitch(samples: Floats, speech: bool) -> Floats:
    pitch = parselmouth.Sound(samples, RATE).to_pitch_ac(
        time_step=HOP / RATE,
        pitch_floor=62,
        pitch_ceiling=550 if speech else 1300,
        max_number_of_candidates=6,
        silence_threshold=0.025,
        octave_jump_cost=0.7,
    )
    found = pitch.selected_array
    time_s = np.arange(len(samples) // HOP + 1) * HOP / RATE
    hz = resample_pitch(pitch.xs(), found["frequency"], time_s)
    strength = np.interp(time_s, pitch.xs(), found["strength"])
    hz[(hz > 0) & (strength < SURE_STRENGTH)] = np.nan
    return hz


def resample_pitch(from_s: NDArray[np.float64], hz: Floats, to_s: NDArray[np.float64]) -> Floats:
    """Interpolate inside voiced runs, and take the nearest frame at their edges and at leaps."""
    position = np.interp(to_s, from_s, np.arange(len(hz)))
    left = np.minimum(position.astype(int), len(hz) - 2)
    before, after, part = hz[left], hz[left + 1], position - left
    smooth = np.abs(after - before) < 0.15 * before
    nearest = np.where(part < 0.5, before, after)
    return np.where(smooth, before + part * (after - before), nearest).astype(np.float32)


def rows(data: Path) -> Iterator[tuple[Path, dict[str, str]]]:
    for manifest in sorted(data.glob("*/train.csv")):
        with manifest.open(encoding="utf-8", newline="") as file:
            yield from ((manifest.parent, row) for row in csv.DictReader(file))


def voice_clip(folder: Path, row: dict[str, str], samples: Floats) -> Clip:
    if row.get("pitch"):
        time_s, hz = np.loadtxt(folder / row["pitch"], delimiter=",", skiprows=1).T
        pitch_hz = resample_pitch(time_s, hz, np.arange(len(samples) // HOP + 1) * HOP / RATE)
    else:
        pitch_hz = track_pitch(samples, folder.name == "speech" and "vocalset" not in row["path"])
    song = row.get("song") or row["path"]
    return Clip(normalised(samples), row.get("singer") or song, song, pitch_hz)


def build(data: Path, music: list[Path], soundfont: Path) -> Corpus:
    voices: dict[str, list[Clip]] = defaultdict(list)
    bands: dict[str, list[Clip]] = defaultdict(list)
    for folder, row in rows(data):
        samples = read(folder / row["path"])
        if folder.name in BAND_SETS:
            bands[folder.name].append(Clip(normalised(samples)))
        else:
            voices[folder.name].append(voice_clip(folder, row, samples))
        if row.get("accompaniment"):
            bands[folder.name].append(Clip(normalised(read(folder / row["accompaniment"]))))
    for folder in music:
        for path in sorted(folder.rglob("*.ogg")):
            if soundfile.info(path).duration > 60:
                bands[folder.name].append(Clip(normalised(read(path, MUSIC_LIMIT_S))))
    archive = data / "tunes" / "pop909.tar.xz"
    for kind, samples in arrangements.render(archive, soundfont, RENDERED_COUNT, RATE):
        bands[kind].append(Clip(normalised(samples)))
    return Corpus(dict(voices), dict(bands))


def load(data: Path, cache: Path, games: Path = Path("/usr/share/games")) -> Corpus:
    """Return the corpus, decoding it into `cache` on first use."""
    if not cache.exists():
        music = [games / name for name in ("wesnoth", "fretsonfire", "xmoto")]
        corpus = build(data, music, Path("/usr/share/sounds/sf2/FluidR3_GM.sf2"))
        cache.parent.mkdir(parents=True, exist_ok=True)
        cache.write_bytes(pickle.dumps(corpus))
    loaded: Corpus = pickle.loads(cache.read_bytes())
    return loaded
