"""Made-up singers, from good to very bad, whose takes are pitch files."""

import functools
import tarfile
from pathlib import Path

import mido
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

HOP_S = 0.02

Array = NDArray[np.float64]  # notes are rows of onset_s, offset_s and midi


def unpack_tunes(data: Path, work: Path) -> list[Path]:
    for archive in (data / "tunes").glob("*.tar.xz"):
        with tarfile.open(archive) as file:
            file.extractall(work / "tunes")
    return sorted((work / "tunes").glob("*/*.mid"))


@functools.cache
def melody_of(path: Path) -> Array:
    """The track named MELODY, or else the first with notes, with times in beats."""
    file = mido.MidiFile(path)
    tracks = [track for track in file.tracks if any(event.type == "note_on" for event in track)]
    track = next((track for track in tracks if track.name == "MELODY"), tracks[0])
    notes: list[list[float]] = []
    now = 0.0
    for event in track:
        now += event.time / file.ticks_per_beat
        if event.type == "note_on" and event.velocity:
            if notes and now - notes[-1][0] < 0.05:
                notes[-1][2] = max(notes[-1][2], event.note)
            else:
                notes.append([now, np.inf, event.note])
        elif event.type in ("note_on", "note_off") and notes and event.note == notes[-1][2]:
            notes[-1][1] = min(notes[-1][1], now)
    found = np.array(notes)
    found[:, 1] = np.minimum(found[:, 1], np.append(found[1:, 0], now))
    return found


def sing(tune: Array, length_s: float, rng: Generator, may_start_late: bool = True) -> Array:
    """A passage as someone of random skill sings it. `miss` is their usual error in semitones."""
    miss = min(rng.lognormal(np.log(0.5), 0.5), 1.4)
    starts_late = may_start_late and rng.random() < 0.35
    notes = tune[rng.integers(max(len(tune) - 20, 1)) * starts_late :].copy()
    steps = np.diff(notes[:, 0], append=notes[-1, 1])
    scale = 0.28 * 3 ** rng.beta(1.2, 2) / np.exp(np.log(steps[:30]).mean())
    steps_s = np.minimum(steps * scale, 2.5) * rng.lognormal(0, 0.06 + 0.2 * miss, len(notes))
    steps_s += (rng.random(len(notes)) < 0.1 * miss) * rng.exponential(0.4, len(notes))
    held = np.clip((notes[:, 1] - notes[:, 0]) / steps, 0.5, 1)
    pitch = (notes[:, 2] - notes[:20, 2].mean()) * (1 - miss * rng.uniform(-0.05, 0.4))
    pitch += rng.uniform(50, 65) + rng.normal(0, 0.8 * miss, len(notes))
    pitch += np.cumsum(rng.normal(0, 0.2 * miss, len(notes)))
    pitch += (rng.random(len(notes)) < 0.12 * miss) * rng.normal(0, 3, len(notes))
    kept = np.append(True, rng.random(len(notes) - 1) > 0.1 * miss)
    onsets_s = rng.uniform(0.2, 1) + np.cumsum(steps_s) - steps_s
    is_detached = rng.random(len(notes)) < rng.uniform(0.5, 1)
    offsets_s = onsets_s + np.maximum(held * steps_s - 0.07 * is_detached, 0.09)
    sung = np.column_stack([onsets_s, offsets_s, np.clip(pitch, 38, 86)])
    return with_approaches(sung[kept & (onsets_s < length_s)], miss, rng)


def with_approaches(notes: Array, miss: float, rng: Generator) -> Array:
    """Unsure singers start a long note somewhere else, mostly below, and then move to it."""
    lengths_s = notes[:, 1] - notes[:, 0]
    has_one = (lengths_s > 0.4) & (rng.random(len(notes)) < miss * rng.uniform(-0.3, 0.9))
    approaches = notes[has_one]
    count = len(approaches)
    waits_s = np.minimum(rng.uniform(0.12, 0.4, count), lengths_s[has_one] / 2)
    notes[has_one, 0] = approaches[:, 1] = approaches[:, 0] + waits_s
    approaches[:, 2] -= rng.normal(1.5 + miss, 1.2, count)
    both = np.vstack([notes, approaches])
    return both[both[:, 0].argsort()]


def write_take(path: Path, notes: Array, rng: Generator) -> Path:
    """With scoops, a wavering pitch and now and then the wrong octave."""
    time_s = np.arange(0, notes[-1, 1] + 0.1, HOP_S)
    midi = np.zeros_like(time_s)
    scoop = rng.uniform(0, 2)
    for onset_s, offset_s, pitch in notes:
        inside = (time_s >= onset_s) & (time_s < offset_s)
        course = -scoop * rng.exponential() * np.exp((onset_s - time_s[inside]) / 0.06)
        midi[inside] = pitch + course + 12 * rng.choice([0, -1, 1], p=[0.985, 0.01, 0.005])
    waver = np.convolve(rng.normal(0, rng.uniform(0.2, 0.8), len(midi)), np.hanning(9) / 4, "same")
    hz = np.where(midi > 0, 440 * 2 ** ((midi + waver - 69) / 12), 0)
    np.savetxt(path, np.column_stack([time_s, hz]), "%.2f", ",", header="time_s,hz", comments="")
    return path
