"""What Resemblyzer (Apache 2.0), a speaker model that heard thousands of people, makes of the clean
training voices: a vector for each to distil, and which unnamed songs are by one person.
"""

import pickle
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soxr
import torch
from resemblyzer import VoiceEncoder, normalize_volume, wav_to_mel_spectrogram
from scipy.cluster import hierarchy
from torch import Tensor
from torch.nn import functional

from . import takes
from .corpus import HOP, RATE, Clip, Corpus, Floats

SIZE = 96
# Up to 0.12, no two of MIR-1K's training singers are joined.
SAME_PERSON_DISTANCE = 0.1
WINDOW_FRAMES = 160
WINDOW_STEP_S = 2


@dataclass
class Lesson:
    vectors: dict[takes.Identity, Tensor]
    people: dict[tuple[str, str], str]  # from a set and an unnamed song; model-labelled

    def person(self, identity: takes.Identity) -> takes.Identity:
        """Taken for different people, one singer's songs would teach us to tell songs apart."""
        name, singer, shift = identity
        return name, self.people.get((name, singer), singer), shift


def without_pauses(clips: list[Clip], longest_s: int) -> Floats:
    parts = []
    for clip in clips:
        frames = clip.samples[: len(clip.samples) // HOP * HOP].reshape(-1, HOP)
        near_voice = np.convolve(clip.pitch_hz != 0, np.ones(9), "same")[: len(frames)] > 0
        parts.append(frames[near_voice].ravel())
    return np.concatenate(parts)[: longest_s * RATE].astype(np.float32)


@torch.no_grad()
def vector(encoder: VoiceEncoder, samples: Floats) -> Tensor:
    mels = wav_to_mel_spectrogram(normalize_volume(samples, -26))
    count = len(samples) // (WINDOW_STEP_S * RATE) + 1
    starts = np.linspace(0, max(0, len(mels) - WINDOW_FRAMES), count).astype(int)
    windows = np.stack([mels[start : start + WINDOW_FRAMES] for start in starts])
    return functional.normalize(encoder(torch.from_numpy(windows)).mean(0), dim=0)


def vectors(encoder: VoiceEncoder, sounds: Corpus) -> dict[takes.Identity, Tensor]:
    found = {}
    for name, singers in takes.split(sounds)[0].items():
        for singer, clips in singers.items():
            samples = without_pauses(clips, 7 if name == "speech" else 16)
            for shift in takes.shifts(name):
                played = soxr.resample(samples, RATE * 2 ** (shift / 12), RATE, "LQ")
                found[name, singer, shift] = vector(encoder, played)
    # Half whitened, or pitch alone would account for most of each vector.
    rows = torch.stack(list(found.values()))
    rows -= rows.mean(0)
    variances, axes = torch.linalg.eigh(rows.T.cov())
    rows = functional.normalize(rows @ axes[:, -SIZE:] / variances[-SIZE:] ** 0.25)
    return dict(zip(found, rows, strict=True))


def people(encoder: VoiceEncoder, sounds: Corpus) -> dict[tuple[str, str], str]:
    found: dict[tuple[str, str], str] = {}
    for name, clips in sounds.voices.items():
        songs = defaultdict(list)
        for clip in clips:
            if clip.singer == clip.song:
                songs[clip.song].append(clip)
        if len(songs) > 1:
            rows = [vector(encoder, without_pauses(parts, 60)) for parts in songs.values()]
            tree = hierarchy.linkage(torch.stack(rows).numpy(), "average", "cosine")
            groups = hierarchy.fcluster(tree, SAME_PERSON_DISTANCE, "distance")
            found |= {(name, s): f"person {g}" for s, g in zip(songs, groups, strict=True)}
    return found


def load(sounds: Corpus, cache: Path) -> Lesson:
    if not cache.exists():
        encoder = VoiceEncoder("cpu", verbose=False)
        cache.write_bytes(pickle.dumps(Lesson(vectors(encoder, sounds), people(encoder, sounds))))
    lesson: Lesson = pickle.loads(cache.read_bytes())
    return lesson
