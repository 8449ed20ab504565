"""Voices in random productions, heard through the voice network, for the embedding to learn from.

Each voice is also played at other speeds, which moves its formants and makes it another person.
"""

import pickle
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from . import native, studio
from .corpus import HOP, Clip, Corpus

SHARD_TAKES = 2000
TAKE_FRAMES = 200
LEAST_VOICED_FRAMES = 50
SET_SHARES = {
    "speech": 0.56,
    "stems": 0.16,
    "ssvd": 0.13,
    "mir1k": 0.07,
    "nus": 0.04,
    "ravdess": 0.04,
}
SPEECH_SHIFTS = (-2.0, 0.0, 2.0)
SINGING_SHIFTS = (-3.2, -1.6, 0.0, 1.6, 3.2)
# Every so many voices of these sets are kept from the embedding, to calibrate it.
HELD_OUT_EVERY = {"mir1k": 3, "nus": 3, "ravdess": 3, "stems": 6}

Identity = tuple[str, str, float]  # set, singer, shift in semitones
Voices = dict[str, dict[str, list[Clip]]]  # by set, then by singer


@dataclass
class Take:
    identity: Identity
    timbres: NDArray[np.uint8]  # of its voiced frames


def split(sounds: Corpus) -> tuple[Voices, Voices]:
    """Return the voices to learn from, and those to calibrate on."""
    learned: Voices = defaultdict(dict)
    held_out: Voices = defaultdict(dict)
    for name, clips in sounds.voices.items():
        for index, singer in enumerate(sorted({clip.singer for clip in clips})):
            held = name in HELD_OUT_EVERY and index % HELD_OUT_EVERY[name] == 1
            (held_out if held else learned)[name][singer] = [c for c in clips if c.singer == singer]
    return learned, held_out


def identities(sounds: Corpus) -> list[Identity]:
    return [
        (name, singer, shift)
        for name, singers in split(sounds)[0].items()
        for singer in singers
        for shift in shifts(name)
    ]


def shifts(name: str) -> tuple[float, ...]:
    return SPEECH_SHIFTS if name == "speech" else SINGING_SHIFTS


def harmony(sounds: Corpus, length: int, rng: Generator) -> studio.Floats:
    """Somebody else, singing softly behind."""
    clip = studio.choose(sounds.voices, {"stems": 0.6, "ssvd": 0.4}, rng)
    voice, _ = studio.excerpt(clip, length, 2 ** (rng.uniform(-3, 3) / 12), rng)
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
    return studio.master(voice, backing, np.zeros(0, np.float32), rng, narrow_share).mixture


def shard(
    sounds: Corpus, transposed: dict[str, list[Clip]], ear: native.Ear, rng: Generator
) -> list[Take]:
    learned, _ = split(sounds)
    others = defaultdict(list)
    for name, clips in transposed.items():
        for clip in clips:
            others[name, clip.singer].append(clip)
    takes: list[Take] = []
    while len(takes) < SHARD_TAKES:
        name = str(rng.choice(list(SET_SHARES), p=list(SET_SHARES.values())))
        singer = list(learned[name])[rng.integers(len(learned[name]))]
        shift = float(rng.choice(shifts(name)))
        clips = learned[name][singer]
        if rng.random() < (0.5 if name == "speech" else 0.3):
            clips = others[name, singer] or clips
        clip = clips[rng.integers(len(clips))]
        voice, _ = studio.excerpt(clip, TAKE_FRAMES * HOP, 2 ** (shift / 12), rng)
        if studio.power(voice) < 0.2:
            continue
        if rng.random() < 0.04:
            voice = studio.hummed(voice, rng)
        timbres, pitch_hz = ear.hear(produce(sounds, voice, 2, rng))
        if (pitch_hz > 0).sum() >= LEAST_VOICED_FRAMES:
            takes.append(Take((name, singer, shift), timbres[pitch_hz > 0].numpy()))
    return takes


def load(
    sounds: Corpus, transposed: dict[str, list[Clip]], models: Path, work: Path, shards: range
) -> list[Take]:
    """Return the takes of these shards, making into `work` those that are not there."""
    ear = native.Ear(models)
    takes: list[Take] = []
    for index in shards:
        path = work / f"takes-{index:03}.pickle"
        if not path.exists():
            partial = path.with_suffix(".partial")
            made = shard(sounds, transposed, ear, np.random.default_rng(index))
            partial.write_bytes(pickle.dumps(made))
            partial.replace(path)
        takes += pickle.loads(path.read_bytes())
    return takes
