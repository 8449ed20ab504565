"""What the voice network learns from: a new random mix for each example."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from . import studio
from .corpus import HOP, Clip, Corpus, Floats

VOICE_SHARES = {
    "mir1k": 0.21,
    "stems": 0.33,
    "medley": 0.09,
    "ssvd": 0.2,
    "nus": 0.06,
    "ravdess": 0.03,
    "speech": 0.08,
}
MADE_SHARES = {
    "harmonised": 0.26,
    "other_key": 0.06,
    "soprano": 0.2,
    "tuned": 0.12,
    "bass": 0.06,
    "chanted": 0.07,
    "steady": 0.07,
    "synthetic": 0.12,
    "extreme": 0.04,
}
MADE_SHARE = 0.36
PLAIN_SHARES = {"steady": 0.4, "synthetic": 0.4, "extreme": 0.2}
PLAIN_SHARE = 0.15  # of solo voices, which have no band to give them away


@dataclass
class Example:
    voice: Floats
    mixture: Floats
    pitch_hz: Floats
    sung: NDArray[np.bool_]  # frames that are known to lie in a sung passage
    trust: float = 1  # in `voice`


def mastered(voice: Floats, backing: Floats, pitch_hz: Floats, rng: Generator) -> Example:
    return Example(*studio.master(voice, backing, rng), pitch_hz, np.zeros(len(pitch_hz), bool))


def voiceless(sound: Floats, rng: Generator) -> Example:
    example = mastered(0 * sound, sound, np.zeros(len(sound) // HOP, np.float32), rng)
    example.trust = 0.5
    return example


def any_voice(sounds: Corpus, rng: Generator) -> Clip:
    if rng.random() < MADE_SHARE:
        return studio.choose(sounds.made, MADE_SHARES, rng)
    return studio.choose(sounds.voices, VOICE_SHARES, rng)


def singing(clip: Clip, length: int, rng: Generator) -> tuple[Floats, Floats]:
    """Return the voice with any harmony, and the lead's pitch. Some are as quick as a child's."""
    semitones = rng.uniform(-9, 10) if rng.random() < 0.12 else rng.triangular(-6, 0, 5)
    cut = studio.Cut(clip, length, 2 ** (semitones / 12), rng)
    voice = cut.sound(clip.samples)
    if clip.harmony is not None and rng.random() < 0.7:
        second = np.roll(cut.sound(clip.harmony), rng.integers(-300, 300))
        voice += studio.gain(rng.uniform(-13, -3)) * second
    return studio.treated(voice, 4, rng), cut.pitch(clip.pitch_hz)


def solo(sounds: Corpus, length: int, rng: Generator) -> Example:
    is_plain = rng.random() < PLAIN_SHARE
    clip = studio.choose(sounds.made, PLAIN_SHARES, rng) if is_plain else any_voice(sounds, rng)
    voice, pitch_hz = singing(clip, length, rng)
    if rng.random() < 0.15:
        voice = studio.hummed(voice, rng)
    return mastered(voice, 0 * voice, pitch_hz, rng)


def accompanied(sounds: Corpus, length: int, rng: Generator) -> Example:
    voice, pitch_hz = singing(any_voice(sounds, rng), length, rng)
    sar_db = rng.uniform(3, 25) if rng.random() < 0.09 else rng.normal(-1.5, 3.5)
    return mastered(voice, studio.band(sounds, length, rng) / studio.gain(sar_db), pitch_hz, rng)


def production(sounds: Corpus, length: int, rng: Generator) -> Example:
    """A real song, made harder than it was for the network that labelled it."""
    clip = studio.choose(sounds.songs, {"labelled": 0.65, "guessed": 0.35}, rng)
    cut = studio.Cut(clip, length, 2 ** (rng.triangular(-4, 0, 4) / 12), rng)
    song = studio.unit(studio.colour(cut.sound(clip.samples), 4, None, rng))
    if rng.random() < 0.4:
        song += studio.gain(rng.uniform(-14, -4)) * studio.band(sounds, length, rng)
    example = mastered(0 * song, song, cut.pitch(clip.pitch_hz), rng)
    example.trust = 0
    if clip.sung is not None:
        example.sung = clip.sung[cut.hops.astype(int)]
    return example


def remix(sounds: Corpus, length: int, rng: Generator) -> Example:
    """The voice that was separated from a real song, over another band."""
    voice, pitch_hz = singing(studio.choose(sounds.made, {"separated": 1}, rng), length, rng)
    backing = studio.band(sounds, length, rng) / studio.gain(rng.normal(-2, 3))
    example = mastered(voice, backing, pitch_hz, rng)
    example.trust = 0.7
    return example


def lone_instrument(sounds: Corpus, length: int, rng: Generator) -> Example:
    return voiceless(studio.lead(sounds, length, rng), rng)


def instrumental(sounds: Corpus, length: int, rng: Generator) -> Example:
    sound = studio.band(sounds, length, rng)
    if rng.random() < 0.5:
        sound += studio.gain(rng.uniform(-2, 10)) * studio.lead(sounds, length, rng)
    return voiceless(sound, rng)


def oddity(_: Corpus, length: int, rng: Generator) -> Example:
    return voiceless(studio.unit(studio.oddity(length, rng)), rng)


KINDS: dict[Callable[[Corpus, int, Generator], Example], float] = {
    accompanied: 0.59,
    solo: 0.1,
    production: 0.1,
    remix: 0.07,
    lone_instrument: 0.08,
    instrumental: 0.05,
    oddity: 0.01,
}


def example(sounds: Corpus, frame_count: int, rng: Generator) -> Example:
    make = list(KINDS)[rng.choice(len(KINDS), p=list(KINDS.values()))]
    return make(sounds, frame_count * HOP, rng)
