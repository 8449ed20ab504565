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
FLATTENING = 0.45
PASSAGE_S = 6
PASSAGES_A_SONG = 5
SONGS_A_SINGER = 4
SHIFTS = (-1.0, 0.0, 1.0, 2.0, -2.0, -0.5)
MANY_VOICES = 20  # a set of more has enough held-out ones to be each other's impostors
# The real test is a singer's other song. NUS has one song, RAVDESS's people share words and tunes,
# and the stems are labelled by act.
SET_WEIGHTS = {"mir1k": 2.0, "stems": 1.0, "nus": 0.5, "ravdess": 0.4}
COSINE_LIMIT = 0.99
USUAL_CLARITY_GAP = 0.25  # between two recordings of one kind
TRIALS = 20000
STEP_S = 2 * HOP / RATE

# From [frames, timbre] to vectors [steps, size] and clarities [steps].
Outputs = Callable[[Tensor], tuple[Tensor, Tensor]]


def discriminant(traits: Tensor, labels: Tensor, size: int) -> Tensor:
    """Return a projection that whitens what varies within a voice (WCCN).

    It keeps more of an unseen singer than the classifier's own head does.
    """
    traits = traits.double()
    counts = labels.bincount()
    means = traits.new_zeros(len(counts), traits.shape[1]).index_add(0, labels, traits)
    within = traits - (means / counts[:, None])[labels]
    spread = within.std(0) + 0.1 * within.std(0).mean()
    values, vectors = torch.linalg.eigh((within / spread).T.cov())
    whitening = vectors / (values + RIDGE * values.mean()).sqrt() / spread[:, None]
    values, vectors = torch.linalg.eigh((traits @ whitening).T.cov())
    projection = whitening @ (vectors / values**FLATTENING)[:, -size:]
    weight: Tensor = projection.T.float()
    return weight


@dataclass
class Song:
    source: str
    singer: str
    shift: float
    held_out: bool
    timbres: Tensor


def sung(clips: list[Clip], shift: float, sounds: Corpus, rng: Generator) -> studio.Floats:
    """Some passages of one song: as recorded, over a band, or in a whole production."""
    chosen = [clips[i] for i in rng.permutation(len(clips))[:PASSAGES_A_SONG]]
    speed = 2 ** (shift / 12)
    voice = np.concatenate([studio.excerpt(c, PASSAGE_S * RATE, speed, rng)[0] for c in chosen])
    # The songs of one shift are compared, and most collections are of one kind.
    kind = SHIFTS.index(shift) % 3 if rng.random() < 0.8 else rng.integers(3)
    if kind == 2:
        return takes.produce(sounds, voice, 2, rng)
    return voice + studio.band(sounds, len(voice), rng) if kind else voice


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


def some_of(parts: list[list[Clip]], count: int, rng: Generator) -> list[list[Clip]]:
    return [parts[i] for i in rng.permutation(len(parts))[:count]]


def songs(sounds: Corpus, ear: native.Ear, rng: Generator) -> list[Song]:
    """The held-out voices' songs, and a few by the others of their sets, as impostors."""
    learned, held_out = takes.split(sounds)
    found = []
    for source in held_out:
        for singer, clips in (learned[source] | held_out[source]).items():
            is_held = singer in held_out[source]
            # An unnamed song may be by anyone, whether learned or held out.
            if singer == clips[0].song or (not is_held and len(learned[source]) > MANY_VOICES):
                continue
            for shift in SHIFTS:
                for parts in some_of(parts_of(clips), SONGS_A_SINGER if is_held else 2, rng):
                    timbres, pitch_hz = ear.hear(sung(parts, shift, sounds, rng))
                    if (pitch_hz > 0).sum() >= 2 * takes.LEAST_VOICED_FRAMES:
                        found.append(Song(source, singer, shift, is_held, timbres[pitch_hz > 0]))
    return found


def trials(all_songs: list[Song], outputs: Outputs, rng: Generator) -> Tensor:
    """Return rows of cosine, shortness, each side's clarity, and whether one singer is on both.

    One side is a held-out voice's songs. The other is a stretch of another song from the same set,
    so that impostors often share the microphone.
    """
    heard = [outputs(song.timbres) for song in all_songs]
    sums = [torch.column_stack([v, c, torch.ones_like(c)]).cumsum(0) for v, c in heard]

    def stretch(index: int) -> Tensor:
        """The sums of its vectors and its clarities, and its number of steps."""
        steps = min(int(np.exp(rng.uniform(0, np.log(60))) / STEP_S), len(sums[index]) - 1)
        first = int(rng.integers(len(sums[index]) - steps))
        return sums[index][first + steps] - sums[index][first]

    counts = Counter(song.source for song in all_songs)
    chances = np.array([SET_WEIGHTS[song.source] / counts[song.source] for song in all_songs])
    rows: list[tuple[float, ...]] = []
    while len(rows) < TRIALS:
        tested = int(rng.choice(len(all_songs), p=chances / chances.sum()))
        song, same = all_songs[tested], len(rows) % 2 == 0
        others = [
            i
            for i, other in enumerate(all_songs)
            if i != tested and other.held_out and (other.singer == song.singer) == same
            if (other.source, other.shift) == (song.source, song.shift)
        ]
        if others:
            singer = all_songs[rng.choice(others)].singer
            own = rng.permutation([i for i in others if all_songs[i].singer == singer])
            parts = [stretch(i) for i in own[: rng.integers(1, SONGS_A_SINGER)]]
            sides = torch.stack([stretch(tested), torch.stack(parts).sum(0)])
            vectors, clarities, steps = sides[:, :-2], sides[:, -2], sides[:, -1]
            cosine = functional.cosine_similarity(vectors[0], vectors[1], 0)
            shortness = (1 + steps * STEP_S).rsqrt().mean()
            rows.append((float(cosine), float(shortness), *(clarities / steps).tolist(), same))
    return torch.tensor(rows)


def evidence_terms(rows: Tensor) -> Tensor:
    """For src/singer/scorer.c: a logistic regression's weights, and strangers' mean cosine."""
    cosine, shortness, first, second, truth = rows.double().T
    clarity, gap = (first + second) / 2, ((first - second).abs() - USUAL_CLARITY_GAP).relu()
    likeness = cosine.clamp(-COSINE_LIMIT, COSINE_LIMIT).atanh()
    terms = torch.stack([likeness, torch.ones_like(cosine), shortness, clarity, gap], 1)
    weights = terms.new_zeros(terms.shape[1])
    for _ in range(30):
        chance = (terms @ weights).sigmoid()
        curvature = terms.T @ (terms * (chance * (1 - chance))[:, None])
        weights += torch.linalg.solve(curvature, terms.T @ (truth - chance))
    return torch.cat([weights, cosine[truth == 0].mean(0, keepdim=True)]).float()
