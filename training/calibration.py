"""Finish a trained embedding: fit its last layer, and turn its cosines into evidence."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from . import native, studio, takes
from .corpus import HOP, RATE, Clip, Corpus

RIDGE = 0.2
# Shrinks the few directions, such as low against high voices, that would rule the cosine.
FLATTENING = 0.15
PASSAGE_S = 6
PASSAGES_A_SONG = 5
SONGS_A_SINGER = 4
SHIFTS = (-1.6, 0.0, 1.6)
MANY_VOICES = 20  # a set of more has enough held-out ones to be each other's impostors
ACT_SETS = {"stems"}  # labelled by act, and so no proof that two songs have one singer
COSINE_LIMIT = 0.99
TRIALS = 20000
STEP_S = 2 * HOP / RATE

Vectors = Callable[[Tensor], Tensor]  # from [frames, timbre] to [steps, size]


def discriminant(traits: Tensor, labels: Tensor, size: int) -> tuple[Tensor, Tensor]:
    """Return a projection and bias that whiten what varies within a voice (WCCN).

    It keeps more of an unseen singer than the classifier's own head does.
    """
    traits = traits.double()
    labels = labels.unique(return_inverse=True)[1]
    counts = labels.bincount()
    means = traits.new_zeros(len(counts), traits.shape[1]).index_add(0, labels, traits)
    within = traits - (means / counts[:, None])[labels]
    spread = within.std(0) + 0.1 * within.std(0).mean()
    values, vectors = torch.linalg.eigh((within / spread).T.cov())
    whitening = vectors / (values + RIDGE * values.mean()).sqrt() / spread[:, None]
    values, vectors = torch.linalg.eigh((traits @ whitening).T.cov())
    projection = whitening @ (vectors / values**FLATTENING)[:, -size:]
    return projection.T.float(), (-traits.mean(0) @ projection).float()


@dataclass
class Song:
    source: str
    singer: str
    shift: float
    held_out: bool
    timbres: Tensor


def sung(clips: list[Clip], shift: float, sounds: Corpus, rng: Generator) -> studio.Floats:
    """Some passages of one song. Each shift has its own treatment, so a trial's sides share one."""
    chosen = [clips[i] for i in rng.permutation(len(clips))[:PASSAGES_A_SONG]]
    speed = 2 ** (shift / 12)
    voice = np.concatenate([studio.excerpt(c, PASSAGE_S * RATE, speed, rng)[0] for c in chosen])
    if shift > 0:
        return takes.produce(sounds, voice, 2, rng)
    return voice + studio.band(sounds, len(voice), rng) if shift == 0 else voice


def parts_of(clips: list[Clip]) -> list[list[Clip]]:
    """A singer's songs or, where there is only one, a few parts of it."""
    by_song = defaultdict(list)
    for clip in clips:
        if not clip.song.startswith("speech"):
            by_song[clip.song].append(clip)
    if len(by_song) > 1:
        return list(by_song.values())
    count = min(len(clips), 3)
    return [clips[len(clips) * i // count : len(clips) * (i + 1) // count] for i in range(count)]


def songs(sounds: Corpus, ear: native.Ear, rng: Generator) -> list[Song]:
    """The held-out voices' songs, and a few by the others of their sets, as impostors."""
    learned, held_out = takes.split(sounds)
    found = []
    for source in held_out:
        for singer, clips in (learned[source] | held_out[source]).items():
            is_held = singer in held_out[source]
            if not is_held and len(learned[source]) > MANY_VOICES:
                continue
            for shift in SHIFTS:
                for parts in parts_of(clips)[: SONGS_A_SINGER if is_held else 2]:
                    timbres, pitch_hz = ear.hear(sung(parts, shift, sounds, rng))
                    if (pitch_hz > 0).sum() >= 2 * takes.LEAST_VOICED_FRAMES:
                        found.append(Song(source, singer, shift, is_held, timbres[pitch_hz > 0]))
    return found


def trials(all_songs: list[Song], vectors: Vectors, rng: Generator) -> Tensor:
    """Return rows of cosine, shortness and truth, half of them with one singer on both sides.

    One side is a held-out voice's songs. The other is a stretch of another song from the same set,
    so that impostors often share the microphone.
    """
    sums = [vectors(song.timbres).cumsum(0) for song in all_songs]

    def stretch(index: int) -> tuple[Tensor, float]:
        steps = min(int(np.exp(rng.uniform(0, np.log(60))) / STEP_S), len(sums[index]) - 1)
        first = int(rng.integers(len(sums[index]) - steps))
        return sums[index][first + steps] - sums[index][first], steps * STEP_S

    counts = Counter(song.source for song in all_songs)
    chances = np.array([1 / counts[song.source] for song in all_songs])
    rows: list[tuple[float, float, bool]] = []
    while len(rows) < TRIALS:
        tested = int(rng.choice(len(all_songs), p=chances / chances.sum()))
        song, same = all_songs[tested], len(rows) % 2 == 0
        others = [
            i
            for i, other in enumerate(all_songs)
            if i != tested and other.held_out and (other.singer == song.singer) == same
            if (other.source, other.shift) == (song.source, song.shift)
        ]
        if others and not (same and song.source in ACT_SETS):
            singer = all_songs[rng.choice(others)].singer
            own = rng.permutation([i for i in others if all_songs[i].singer == singer])
            parts = [stretch(i) for i in own[: rng.integers(1, SONGS_A_SINGER)]]
            enrolled, enrolled_s = (
                torch.stack([v for v, _ in parts]).sum(0),
                sum(s for _, s in parts),
            )
            query, query_s = stretch(tested)
            shortness = ((1 + query_s) ** -0.5 + (1 + enrolled_s) ** -0.5) / 2
            rows.append((float(functional.cosine_similarity(query, enrolled, 0)), shortness, same))
    return torch.tensor(rows)


def evidence_terms(rows: Tensor) -> Tensor:
    """Fit, by logistic regression, the three numbers that src/singer/scorer.c takes."""
    cosine, shortness, truth = rows.double().T
    likeness = cosine.clamp(-COSINE_LIMIT, COSINE_LIMIT).atanh()
    terms = torch.stack([likeness, torch.ones_like(cosine), shortness], 1)
    weights = terms.new_zeros(3)
    for _ in range(30):
        chance = (terms @ weights).sigmoid()
        curvature = terms.T @ (terms * (chance * (1 - chance))[:, None])
        weights += torch.linalg.solve(curvature, terms.T @ (truth - chance))
    return weights.float()
