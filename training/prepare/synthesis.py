"""Synthetic singing with known notes.

SSVD's singers give each note a syllable. This adds what it lacks: humming, legato on one vowel,
slides, deep vibrato, and repeats marked only by a dip in loudness.
"""

import numpy as np
from numpy.random import Generator
from scipy.ndimage import uniform_filter1d

from ..corpus import HOP, RATE, Clip, Doubles, Floats, normalised

LENGTH_S = 8
CONTROL_RATE = 200
STEPS = np.array([0, 0, 0, 1, -1, 1, -1, 2, -2, 2, -2, 3, -3, 4, -4, 5, -5, 7, -7])
VOWELS_HZ = np.array(
    [
        [750, 1200, 2700, 3600],
        [450, 1900, 2600, 3500],
        [300, 2250, 3000, 3700],
        [470, 830, 2650, 3400],
        [330, 750, 2450, 3300],
    ]
)
BANDWIDTHS_HZ = np.array([90, 110, 170, 250])


def melody(length_s: float, centre: float, rng: Generator) -> Doubles:
    """Return rows of onset_s, offset_s and midi."""
    beat_s, legato = rng.uniform(0.25, 0.7), rng.uniform(0, 1.2)
    notes, time_s, midi = [], rng.uniform(0, 0.6), centre
    while (end_s := time_s + beat_s * rng.choice([0.5, 1, 1, 1, 2, 3])) < length_s:
        gap_s = 0 if rng.random() < legato else min(rng.uniform(0.02, 0.15), (end_s - time_s) / 3)
        notes.append((time_s, end_s - gap_s, midi))
        step = rng.choice(STEPS)
        midi += -step if abs(midi + step - centre) > 7 else step
        time_s = end_s + (rng.random() < 0.08) * rng.uniform(0.2, 0.8)
    return np.array(notes)


def smoothed(values: Doubles, width_s: float) -> Doubles:
    size = int(width_s * CONTROL_RATE) // 2 * 2 + 1
    result: Doubles = uniform_filter1d(values, size, axis=0, mode="nearest")
    return result


def controls(notes: Doubles, time_s: Doubles, rng: Generator) -> tuple[Doubles, Doubles]:
    """Return the pitch and the loudness at each time."""
    index = np.maximum(np.searchsorted(notes[:, 0], time_s, "right") - 1, 0)
    age_s = time_s - notes[index, 0]
    scoop = rng.uniform(0, 2) * (rng.random(len(notes)) < rng.uniform(-0.5, 0.5))
    midi = notes[index, 2] - scoop[index] * np.exp(-np.abs(age_s) / 0.05)
    midi = smoothed(midi, rng.choice([0.01, 0.05, 0.1, 0.18]))
    depth = max(0, rng.uniform(-0.4, 1.1)) * np.clip(age_s / rng.uniform(0.01, 0.4), 0, 1)
    depth = depth if rng.random() < 0.5 else np.full_like(depth, depth.max())
    cycle = np.sin(2 * np.pi * rng.uniform(4.5, 7) * time_s)
    midi += depth * cycle + smoothed(rng.normal(0, rng.uniform(0, 0.6), len(time_s)), 0.1)

    level = (age_s >= 0) * (time_s < notes[index, 1]) * rng.uniform(0.6, 1, len(notes))[index]
    level = smoothed(level, rng.uniform(0.01, 0.06)) * (1 + rng.uniform(0, 0.2) * depth * cycle)
    repeats = np.diff(notes[:, 2], prepend=0) == 0
    for onset_s in notes[repeats | (rng.random(len(notes)) < rng.uniform(-0.5, 1)), 0]:
        dip = np.exp(-(((time_s - onset_s + 0.01) / rng.uniform(0.02, 0.04)) ** 2))
        level *= 1 - rng.uniform(0.7, 1) * dip
    return midi, level


def sing(lowest_midi: float, highest_midi: float, rng: Generator) -> list[Clip]:
    """A tune whose centre lies in that range."""
    notes = melody(LENGTH_S, rng.uniform(lowest_midi, highest_midi), rng)
    time_s = np.arange(int(LENGTH_S * CONTROL_RATE)) / CONTROL_RATE
    midi, level = controls(notes, time_s, rng)
    pitch_hz = 440 * 2 ** ((midi - 69) / 12)
    vowels = rng.integers(len(VOWELS_HZ), size=len(notes) + 1 if rng.random() < 0.5 else 1)
    chosen = vowels[np.searchsorted(notes[:, 0], time_s) % len(vowels)]
    formants_hz = smoothed(VOWELS_HZ[chosen] * rng.uniform(0.9, 1.2), 0.06)
    resonance, tilt = rng.choice([0, 0.5, 1, 1]), rng.uniform(0.8, 2)

    hop = RATE // CONTROL_RATE
    phase = (2 * np.pi * np.cumsum(pitch_hz.repeat(hop)) / RATE % (2 * np.pi)).astype(np.float32)
    samples: Floats = np.zeros_like(phase)
    for harmonic in range(1, min(60, int(7000 / pitch_hz.min()))):
        hz = harmonic * pitch_hz[:, None]
        poles = formants_hz**2 / np.hypot(formants_hz**2 - hz**2, BANDWIDTHS_HZ * hz)
        gain = (level * poles.prod(1) ** resonance / harmonic**tilt).astype(np.float32)
        gain *= hz[:, 0] < 7500
        samples += uniform_filter1d(gain.repeat(hop), hop) * np.sin(harmonic * phase)
    labels = np.where(level > 0.1, pitch_hz, np.where(level > 0.01, np.nan, 0))[:: HOP // hop]
    return [
        Clip(normalised(samples), pitch_hz=np.append(labels, 0).astype(np.float32), notes=notes)
    ]
