"""Decode the rows of the training manifests, and label each voice's pitch.

Only files named train.csv are read. Where a row has no pitch file, Praat's autocorrelation tracker
labels the clean voice.
"""

import csv
import io
from pathlib import Path

import numpy as np
import parselmouth
import soundfile
import soxr
from numpy.random import Generator
from scipy import ndimage

from ..corpus import HOP, PITCHLESS, RATE, Clip, Floats, normalised, resample_pitch

SURE_STRENGTH = 0.7  # below this, Praat's choice of octave is often wrong
ROUGH_FRAMES = 15  # loud for this long with no pitch: longer than any consonant
ROUGH_POWER = 0.3  # of the clip's mean
MUSIC_LIMIT_S = 120

Row = dict[str, str]


def rows(folder: Path) -> list[Row]:
    with (folder / "train.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def read(path: Path, limit_s: int | None = None) -> Floats:
    with soundfile.SoundFile(path) as file:
        frames = limit_s * file.samplerate if limit_s else -1
        samples = file.read(frames, dtype="float32", always_2d=True).mean(axis=1)
        resampled: Floats = soxr.resample(samples, file.samplerate, RATE)
    return resampled


def through_opus(samples: Floats, rng: Generator) -> Floats:
    """Every training voice is in Opus. If no instrument were, the codec would give voices away."""
    coded = io.BytesIO()
    quiet = samples * (0.5 / (np.abs(samples).max() + 1e-9))
    level = rng.uniform(0.88, 0.96)  # about 36 to 16 kbit/s
    soundfile.write(coded, quiet, RATE, "OPUS", format="OGG", compression_level=level)
    coded.seek(0)
    decoded: Floats = soundfile.read(coded, dtype="float32")[0]
    return decoded


def hop_times(samples: Floats) -> np.typing.NDArray[np.float64]:
    return np.arange(len(samples) // HOP + 1) * HOP / RATE


def track_pitch(samples: Floats, ceiling_hz: float) -> Floats:
    pitch = parselmouth.Sound(samples, RATE).to_pitch_ac(
        time_step=HOP / RATE,
        pitch_floor=62,
        pitch_ceiling=ceiling_hz,
        max_number_of_candidates=6,
        silence_threshold=0.025,
        octave_jump_cost=0.7,
    )
    found = pitch.selected_array
    time_s = hop_times(samples)
    hz = resample_pitch(pitch.xs(), found["frequency"], time_s)
    strength = np.interp(time_s, pitch.xs(), found["strength"])
    hz[(hz > 0) & (strength < SURE_STRENGTH)] = np.nan
    return hz


def mark_rough(samples: Floats, pitch_hz: Floats) -> None:
    """Count growls, screams and shouts as voice."""
    power = ndimage.uniform_filter1d(samples**2, 2 * HOP)[np.arange(len(pitch_hz)) * HOP - 1]
    loud = ~(pitch_hz > 0) & (power > ROUGH_POWER * np.mean(samples**2))
    pitch_hz[ndimage.binary_opening(loud, np.ones(ROUGH_FRAMES))] = PITCHLESS


def table(path: Path) -> np.typing.NDArray[np.float64]:
    return np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2)


def voice(folder: Path, row: Row) -> list[Clip]:
    samples = read(folder / row["path"])
    if row.get("pitch"):
        time_s, hz = table(folder / row["pitch"]).T
        pitch_hz = resample_pitch(time_s, hz, hop_times(samples))
    else:
        is_spoken = folder.name == "speech" and "vocalset" not in row["path"]
        pitch_hz = track_pitch(samples, 550 if is_spoken else 1300)
        mark_rough(samples, pitch_hz)
    song = row.get("song") or row["path"]
    notes = table(folder / row["notes"]) if row.get("notes") else None
    return [Clip(normalised(samples), row.get("singer") or song, song, pitch_hz, notes=notes)]


def band(path: Path) -> list[Clip]:
    return [Clip(normalised(read(path)))]


def game_music(path: Path, rng: Generator) -> list[Clip]:
    if soundfile.info(path).duration < 60:
        return []
    samples = read(path, MUSIC_LIMIT_S)
    return [Clip(normalised(through_opus(samples, rng) if rng.random() < 0.4 else samples))]


def song(folder: Path, row: Row) -> list[Clip]:
    samples = read(folder / row["path"])
    clip = Clip(normalised(samples), row["singer"], row["song"])
    if row["voice"]:
        passages = table(folder / row["voice"])
        clip.sung = np.searchsorted(passages.ravel(), hop_times(samples)) % 2 == 1
    return [clip]
