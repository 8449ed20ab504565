"""Voices in random productions, heard through the voice network, for the embedding to learn from.

Each voice is also played at other speeds, which moves its formants and makes it another person.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from . import native, studio
from .corpus import HOP, Clip, Corpus

TAKE_FRAMES = 176
LEAST_VOICED_FRAMES = 64
SET_SHARES = {
    "speech": 0.36,
    "stems": 0.22,
    "ssvd": 0.14,
    "mir1k": 0.07,
    "nus": 0.04,
    "ravdess": 0.04,
    "medley": 0.05,
    "separated": 0.08,
}
SPEECH_SHIFTS = (-1.0, 1.0)
SINGING_SHIFTS = (-3.2, -1.6, 0.0, 1.6, 3.2)
# Every so many voices of these sets are kept from the networks, to calibrate them.
HELD_OUT_EVERY = {"mir1k": 3, "nus": 3, "ravdess": 3, "stems": 6}

Identity = tuple[str, str, float]  # set, singer, shift in semitones


@dataclass
class Take:
    identity: Identity
    is_unnamed: bool  # so any other unnamed song of its set may be by the same person
    voiced: native.Voiced


def learned(sounds: Corpus) -> dict[str, dict[str, list[Clip]]]:
    """The voices to learn from, by set and singer. An artist with several songs is held out."""
    counts = Counter(song.singer for song in sounds.songs["heard"])
    separated = [clip for clip in sounds.made["separated"] if counts[clip.singer] == 1]
    voices: dict[str, dict[str, list[Clip]]] = defaultdict(dict)
    for name in SET_SHARES:
        clips = separated if name == "separated" else sounds.voices[name]
        for index, singer in enumerate(sorted({clip.singer for clip in clips})):
            if name not in HELD_OUT_EVERY or index % HELD_OUT_EVERY[name] != 1:
                voices[name][singer] = [clip for clip in clips if clip.singer == singer]
    return voices


def harmony(sounds: Corpus, length: int, rng: Generator) -> studio.Floats:
    """Somebody else, singing softly behind."""
    clip = studio.choose(sounds.voices, {"stems": 0.6, "ssvd": 0.4}, rng)
    voice = studio.excerpt(clip, length, 2 ** (rng.uniform(-3, 3) / 12), rng)
    return studio.gain(rng.uniform(-18, -8)) * studio.unit(studio.colour(voice, 3, -3, rng))


def produce(
    sounds: Corpus, voice: studio.Floats, spread_db: float, rng: Generator
) -> studio.Floats:
    """The voice through its own equaliser, room and codec, and mostly over a band."""
    voice = studio.treated(voice, spread_db, rng)
    backing, narrow_share = np.zeros_like(voice), 0.45
    if rng.random() < 0.7:
        backing = studio.band(sounds, len(voice), rng) / studio.gain(rng.normal(2, 4))
        narrow_share = 0.04
        if rng.random() < 0.12:
            backing += harmony(sounds, len(voice), rng)
    elif rng.random() < 0.3:
        backing = studio.gain(rng.uniform(-35, -15)) * studio.colour(
            studio.noise(len(voice), rng), 5, None, rng
        )
    return studio.master(voice, backing, rng, narrow_share)[1]


def shard(sounds: Corpus, ear: native.Ear, number: int, size: int) -> list[Take]:
    rng, voices = np.random.default_rng(number), learned(sounds)
    shares = np.array([SET_SHARES[name] for name in voices])
    others = defaultdict(list)
    for clip in sounds.made["chanted"] + sounds.made["other_key"]:
        others[clip.singer].append(clip)
    takes: list[Take] = []
    while len(takes) < size:
        name = str(rng.choice(list(voices), p=shares / shares.sum()))
        singer = list(voices[name])[rng.integers(len(voices[name]))]
        shift = float(rng.choice(SPEECH_SHIFTS if name == "speech" else SINGING_SHIFTS))
        clips = voices[name][singer]
        if rng.random() < (0.6 if name == "speech" else 0.3):
            clips = others[singer] or clips
        clip = clips[rng.integers(len(clips))]
        voice = studio.excerpt(clip, TAKE_FRAMES * HOP, 2 ** (shift / 12), rng)
        if studio.power(voice) < 0.2:
            continue
        if rng.random() < 0.03:
            voice = studio.hummed(voice, rng)
        voiced = ear.hear(produce(sounds, voice, 2, rng))
        if len(voiced) >= LEAST_VOICED_FRAMES:
            is_unnamed = name != "speech" and clip.singer == clip.song
            takes.append(Take((name, singer, shift), is_unnamed, voiced))
    return takes
