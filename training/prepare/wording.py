"""Speech made into a song whose notes are known: a note for each syllable, and now and then two.

The only recordings that have notes are sung on solfège. Words have other consonants, and many of
their syllables are parted by no more than a nasal or a glide.
"""

import numpy as np
from numpy.random import Generator
from scipy import ndimage, signal

from ..corpus import HOP, RATE, Clip, Doubles, normalised
from . import synthesis, transpose

STEP_S = 0.005
VOWEL_HZ = (400, 3000)
LEAST_DIP_DB = 3
EDGE_DB = 5  # under its peak, where a vowel begins
NUCLEUS_S = 0.05  # of a vowel, which is drawn out
MELISMA_SHARE = 0.2


def vowels(clip: Clip) -> Doubles:
    """Return rows of onset_s, peak_s and offset_s."""
    samples = clip.samples[: transpose.LONGEST_S * RATE].astype(np.float64)
    band = signal.sosfiltfilt(
        signal.butter(2, VOWEL_HZ, "bandpass", fs=RATE, output="sos"), samples
    )
    power = ndimage.gaussian_filter1d(band**2, 0.011 * RATE)[:: int(STEP_S * RATE)]
    level = 10 * np.log10(power + 1e-9)
    hops = np.rint(np.arange(len(level)) * STEP_S * RATE / HOP).astype(int)
    is_voiced = clip.pitch_hz[hops.clip(max=len(clip.pitch_hz) - 1)] != 0
    least = np.quantile(level, 0.95) - 22
    peaks = signal.find_peaks(level, least, distance=0.09 / STEP_S, prominence=LEAST_DIP_DB)[0]
    peaks = [peak for peak in peaks if is_voiced[max(0, peak - 3) : peak + 4].all()]
    rows = []
    for before, peak, after in zip([0, *peaks], peaks, [*peaks[1:], len(level)], strict=False):
        first, last = before + level[before:peak].argmin(), peak + level[peak:after].argmin()
        onset, offset = peak, peak
        edge = level[peak] - min(EDGE_DB, (level[peak] - level[first]) / 2)
        while onset > first and level[onset] > edge and is_voiced[onset]:
            onset -= 1
        while offset < last and level[offset] > level[peak] - 15 and is_voiced[offset]:
            offset += 1
        rows.append((onset, peak, offset))
    return np.array(rows, float).reshape(-1, 3) * STEP_S


def worded(clip: Clip, rng: Generator) -> list[Clip]:
    if not transpose.usual_hz(clip) or "vocalset" in clip.song:
        return []
    found = vowels(clip)
    if len(found) < 6:
        return []
    spoken_s = np.arange(0, min(transpose.LONGEST_S, len(clip.samples) / RATE), STEP_S)
    slowness = np.full(len(spoken_s), rng.uniform(1, 1.3))
    beat_s, notes = rng.uniform(0.03, 0.2), []
    for _, peak_s, _ in found:
        extra_s = beat_s * rng.choice([0, 0.5, 1, 1, 2, 4, 0.5, 1, 8])
        slowness[np.abs(spoken_s - peak_s - 0.01) < NUCLEUS_S / 2] += extra_s / NUCLEUS_S
    sung_s = np.cumsum(slowness) * STEP_S
    centre = 69 + 12 * np.log2(transpose.usual_hz(clip) / 440) + rng.uniform(2, 7)
    midi = centre
    for onset_s, _, offset_s in np.interp(found, spoken_s, sung_s):
        is_split = offset_s - onset_s > 0.35 and rng.random() < MELISMA_SHARE
        edges = np.linspace(onset_s, offset_s, 2 + is_split)
        for part, span in enumerate(zip(edges, edges[1:], strict=False)):
            step = rng.choice(
                synthesis.STEPS[synthesis.STEPS != 0] if part else synthesis.STEPS[:13]
            )
            midi += -step if abs(midi + step - centre) > 5 else step
            notes.append((*span, midi))
    time_s = np.arange(0, sung_s[-1], 1 / synthesis.CONTROL_RATE)
    course = synthesis.controls(np.array(notes), time_s + 0.02, rng)[0][::3]
    points_s = np.interp(time_s[::3], sung_s, spoken_s)
    tier = np.column_stack([spoken_s, slowness])[
        np.abs(np.convolve(slowness, [1, -2, 1], "same")) > 1e-6
    ]
    samples = transpose.resynthesised(clip, points_s, 440 * 2 ** ((course - 69) / 12), tier)
    return [Clip(normalised(samples), clip.singer, clip.song, notes=np.array(notes))]
