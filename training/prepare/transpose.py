"""The same voice at other pitches, by Praat's overlap-add, which keeps the formants.

This gives the voice network the sopranos, low basses and harmonies that the recordings lack. It
also keeps the embedding from telling voices apart by pitch alone, as most are one recording.
"""

import numpy as np
import parselmouth
import soxr
from numpy.random import Generator
from parselmouth.praat import call
from scipy import ndimage

from ..corpus import HOP, RATE, Clip, Doubles, Floats, normalised
from .recordings import track_pitch

LONGEST_S = 14
TUNE_STEP_S = 0.03
# Praat puts each period at a whole sample, which makes a high voice rough at a low rate.
HIGH_RATE = 3 * RATE
HARMONY_SEMITONES = (-12, -9, -8, -7, -5, -4, -3, 3, 3, 4, 4, 5, 7, 9, 12)


def usual_hz(clip: Clip) -> float:
    """0 where there is too little voice to tell."""
    sung = clip.pitch_hz[: LONGEST_S * RATE // HOP]
    return float(np.median(sung[sung > 0])) if np.count_nonzero(sung > 0) > 80 else 0


def resynthesised(
    clip: Clip,
    time_s: Doubles,
    pitch_hz: Doubles,
    slowness: Doubles | None = None,
    rate: int = RATE,
) -> Floats:
    """`slowness` has rows of a time and how many times slower the sound is played there."""
    samples = soxr.resample(clip.samples[: LONGEST_S * RATE].astype(np.float64), RATE, rate)
    sound = parselmouth.Sound(samples, rate)
    usual = usual_hz(clip)
    manipulation = call(sound, "To Manipulation", 0.02, max(65, usual / 2.2), usual * 2.5)
    tier = call("Create PitchTier", "pitch", 0, sound.duration)
    for point in zip(time_s, pitch_hz, strict=True):
        call(tier, "Add point", *map(float, point))
    call([manipulation, tier], "Replace pitch tier")
    if slowness is not None:
        slower = call("Create DurationTier", "slower", 0, sound.duration)
        for point in slowness:
            call(slower, "Add point", *map(float, point))
        call([manipulation, slower], "Replace duration tier")
    made = call(manipulation, "Get resynthesis (overlap-add)").values[0]
    resampled: Floats = soxr.resample(made.astype(np.float32), rate, RATE)
    return resampled


def moved(clip: Clip, semitones: float | Doubles, rate: int = RATE) -> Clip:
    """In another key. `semitones` may have a value for each hop."""
    pitch_hz = (clip.pitch_hz * 2 ** (semitones / 12))[: LONGEST_S * RATE // HOP + 1]
    hops = np.flatnonzero(pitch_hz > 0)
    samples = resynthesised(clip, hops * HOP / RATE, pitch_hz[hops].astype(float), rate=rate)
    return Clip(normalised(samples), clip.singer, clip.song, pitch_hz.astype(np.float32))


def other_key(clip: Clip, rng: Generator) -> list[Clip]:
    """With the original as its harmony."""
    if not usual_hz(clip):
        return []
    semitones = float(rng.choice(HARMONY_SEMITONES[3:-2]))
    copy = moved(clip, semitones)
    copy.harmony = np.resize(clip.samples, len(copy.samples))
    return [copy]


def harmonised(clip: Clip, rng: Generator) -> list[Clip]:
    if not usual_hz(clip):
        return []
    copy = moved(clip, float(rng.choice(HARMONY_SEMITONES)) + rng.normal(0, 0.08))
    samples = np.resize(clip.samples, len(copy.samples))
    pitch_hz = clip.pitch_hz[: len(copy.pitch_hz)]
    return [Clip(samples, clip.singer, clip.song, pitch_hz, harmony=copy.samples)]


def soprano(clip: Clip, rng: Generator) -> list[Clip]:
    """A woman's voice moved up, mostly with a classical singer's wide vibrato."""
    if usual_hz(clip) < 260:
        return []
    cycles = np.cumsum(rng.normal(rng.uniform(4.8, 6.8), 0.8, len(clip.pitch_hz))) * HOP / RATE
    vibrato = max(0, rng.uniform(-0.4, 1.2)) * np.sin(2 * np.pi * cycles)
    semitones = min(15, 12 * np.log2(rng.uniform(520, 1150) / usual_hz(clip)))
    return [moved(clip, semitones + vibrato, HIGH_RATE)]


def tuned(clip: Clip, rng: Generator) -> list[Clip]:
    """Pulled onto level notes, as a pitch corrector leaves a voice."""
    if not usual_hz(clip):
        return []
    midi = 12 * np.log2(np.where(clip.pitch_hz > 0, clip.pitch_hz, usual_hz(clip)), dtype=float)
    levels = ndimage.uniform_filter1d(ndimage.median_filter(midi, 11).round(), 2)
    return [moved(clip, rng.uniform(0.75, 1) * (levels - midi).clip(-2, 2), HIGH_RATE)]


def wavering(clip: Clip, rng: Generator) -> list[Clip]:
    """A passage with its notes, under a wide vibrato that also sways the loudness."""
    assert clip.notes is not None
    hops = LONGEST_S * RATE // HOP
    first = int(rng.integers(max(1, len(clip.pitch_hz) - hops)))
    samples = clip.samples[first * HOP : (first + hops) * HOP]
    part = Clip(samples, clip.singer, clip.song, clip.pitch_hz[first : first + hops + 1])
    if not usual_hz(part):
        return []
    cycles = np.cumsum(rng.normal(rng.uniform(4.3, 6.8), 0.8, len(part.pitch_hz))) * HOP / RATE
    copy = moved(part, rng.uniform(-3, 4) + rng.uniform(0.4, 1.4) * np.sin(2 * np.pi * cycles))
    turns = np.interp(np.arange(len(copy.samples)) / HOP, np.arange(len(cycles)), cycles)
    sway = 1 + rng.uniform(0, 0.45) * np.sin(2 * np.pi * (turns + rng.random()))
    copy.samples = normalised((copy.samples * sway).astype(np.float32))
    copy.notes = clip.notes - np.array([1, 1, 0]) * (first * HOP / RATE)
    return [copy]


def bass(clip: Clip, rng: Generator) -> list[Clip]:
    """Praat goes no lower than 50 Hz. Slowing these down reaches the rest."""
    if not 0 < usual_hz(clip) < 190:
        return []
    copy = moved(clip, 12 * np.log2(rng.uniform(62, 90) / usual_hz(clip)))
    copy.pitch_hz[(copy.pitch_hz > 0) & (copy.pitch_hz < 51)] = np.nan
    return [copy]


def tune(seconds: float, is_steady: bool, rng: Generator) -> tuple[Doubles, Doubles]:
    """Times and semitones of a random walk over notes, with glides and vibrato unless steady."""
    time_s = np.arange(0, seconds, TUNE_STEP_S)
    notes = [rng.uniform(2, 8)]
    for _ in range(int(seconds * 4) + 2):
        notes.append(float(np.clip(notes[-1] + rng.integers(-3, 4), -1, 12)))
    held = np.array(notes)[np.cumsum(rng.random(len(time_s)) < 0.1) % len(notes)]
    vibrato = rng.uniform(0, 0.4) * np.sin(2 * np.pi * rng.uniform(3.3, 4.5) * time_s)
    smooth = np.convolve(np.pad(held, 1, "edge"), [0.25, 0.5, 0.25], "valid")
    if is_steady:
        return time_s, smooth - 5 + rng.normal(0, 0.03, len(time_s))
    return time_s, smooth + vibrato + rng.normal(0, 0.08, len(time_s))


def chanted(clip: Clip, rng: Generator, is_steady: bool = False) -> list[Clip]:
    """Speech, slowed and set to a random tune."""
    if not usual_hz(clip):
        return []
    time_s, semitones = tune(min(LONGEST_S, len(clip.samples) / RATE), is_steady, rng)
    pitch_hz = usual_hz(clip) * 2 ** (semitones / 12)
    samples = resynthesised(clip, time_s, pitch_hz, np.array([[0, rng.uniform(1.2, 1.8)]]))
    return [Clip(normalised(samples), clip.singer, clip.song, track_pitch(samples, 900))]


def steady(clip: Clip, rng: Generator) -> list[Clip]:
    """A low voice on steady notes, which an untaught network takes for a band."""
    return chanted(clip, rng, is_steady=True) if 95 < usual_hz(clip) < 170 else []
