"""The same voice at other pitches, by Praat's overlap-add, which keeps the formants.

Most training voices are one recording, so pitch alone would tell them apart. Speech is slowed and
set to a random tune, and singing is moved to another key.
"""

import pickle
from pathlib import Path

import numpy as np
import parselmouth
from numpy.random import Generator
from numpy.typing import NDArray
from parselmouth.praat import call

from . import notes_synthesis
from .corpus import RATE, Clip, Corpus, normalised, track_pitch

SPEECH_SETS = ("speech",)
SINGING_SETS = ("ssvd", "stems", "nus")
LONGEST_S = 14
TUNE_STEP_S = 0.04


def tune(
    seconds: float, steady: bool, rng: Generator
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Times and semitones of a random walk over notes, with glides and vibrato unless steady."""
    time_s = np.arange(0, seconds, TUNE_STEP_S)
    notes = [rng.uniform(2, 8)]
    for _ in range(int(seconds * 4) + 2):
        notes.append(float(np.clip(notes[-1] + rng.integers(-3, 4), -1, 12)))
    held = np.array(notes)[np.cumsum(rng.random(len(time_s)) < 0.13) % len(notes)]
    vibrato = rng.uniform(0, 0.4) * np.sin(2 * np.pi * rng.uniform(3.3, 4.5) * time_s)
    smooth = np.convolve(np.pad(held, 1, "edge"), [0.25, 0.5, 0.25], "valid")
    if steady:
        return time_s, smooth - 5 + rng.normal(0, 0.03, len(time_s))
    return time_s, smooth + vibrato + rng.normal(0, 0.08, len(time_s))


def transposed(clip: Clip, spoken: bool, rng: Generator, steady: bool = False) -> Clip:
    sound = parselmouth.Sound(clip.samples[: LONGEST_S * RATE].astype(np.float64), RATE)
    manipulation = call(sound, "To Manipulation", 0.02, 70, 500 if spoken else 900)
    tier = call(manipulation, "Extract pitch tier")
    if spoken:
        usual_hz = np.median(clip.pitch_hz[clip.pitch_hz > 0])
        call(tier, "Remove points between", 0, sound.duration)
        for time_s, semitones in zip(*tune(sound.duration, steady, rng), strict=True):
            call(tier, "Add point", time_s, float(usual_hz * 2 ** (semitones / 12)))
        slower = call("Create DurationTier", "slower", 0, sound.duration)
        call(slower, "Add point", 0, rng.uniform(1.2, 1.8))
        call([manipulation, slower], "Replace duration tier")
    else:
        semitones = rng.choice([-1, 1]) * rng.uniform(2, 5)
        call(tier, "Multiply frequencies", 0, sound.duration, float(2 ** (semitones / 12)))
    call([manipulation, tier], "Replace pitch tier")
    samples = call(manipulation, "Get resynthesis (overlap-add)").values[0]
    return Clip(normalised(samples.astype(np.float32)), clip.singer, clip.song)


def plain_voices(sounds: Corpus, cache: Path) -> dict[str, list[Clip]]:
    """Low voices on steady notes, and synthetic ones. Untaught, a network takes both for a band."""
    if not cache.exists():
        rng = np.random.default_rng(0)
        spoken = [c for c in sounds.voices["speech"] if np.count_nonzero(c.pitch_hz > 0) > 200]
        low = [clip for clip in spoken if 95 < np.median(clip.pitch_hz[clip.pitch_hz > 0]) < 170]
        made = {
            "steady": [transposed(clip, True, rng, steady=True) for clip in low[::3]],
            "synthetic": [Clip(normalised(notes_synthesis.sing(5, rng)[0])) for _ in range(150)],
        }
        for clip in made["steady"] + made["synthetic"]:
            clip.pitch_hz = track_pitch(clip.samples.astype(np.float32), speech=False)
        cache.write_bytes(pickle.dumps(made))
    loaded: dict[str, list[Clip]] = pickle.loads(cache.read_bytes())
    return loaded


def load(sounds: Corpus, cache: Path) -> dict[str, list[Clip]]:
    """Return a transposed copy of each clip, making them into `cache` on first use."""
    if not cache.exists():
        rng = np.random.default_rng(0)
        made = {
            name: [
                transposed(clip, name in SPEECH_SETS, rng)
                for clip in sounds.voices[name]
                if np.count_nonzero(clip.pitch_hz > 0) > 50
            ]
            for name in SPEECH_SETS + SINGING_SETS
        }
        cache.write_bytes(pickle.dumps(made))
    loaded: dict[str, list[Clip]] = pickle.loads(cache.read_bytes())
    return loaded
