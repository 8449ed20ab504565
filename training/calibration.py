"""Choose the cohort, and fit what turns a cosine into evidence in src/singer/scorer.c."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from .renditions import Rendition

STEPS_A_SECOND = 25
# As in src/singer/scorer.c and embedding.c.
COHORT_SIZE = 1280
COHORT_RECORDS = 448  # the first members, which are real productions
NEIGHBOURS = 96
CENTRING = 1.2
COSINE_LIMIT = 0.99
AMPLE_RECORDING_S = 20

# The real test is a singer's other song. NUS has one song, RAVDESS's people share words and tunes,
# and the stems are labelled by act.
SET_SHARES = {"artists": 0.4, "mir1k": 0.24, "stems": 0.13, "nus": 0.16, "ravdess": 0.07}
TRIALS = 8000
TRUE_SHARE = 0.25
SAME_FORM_SHARE = 0.6
STRANGE_ROOM_SHARE = 0.6  # of the trials, in which the cohort has nobody from the same set
ACTS = ("artists", "stems")  # sets in which two songs of one label may have two singers
OTHER_SINGER_SHARE = 0.3
RIDGE = 2e-6


@dataclass
class Song:
    """A rendition, with a row of values and of qualities for each second."""

    source: str
    singer: str
    song: str
    shift: float
    form: str
    is_learned: bool
    values: Tensor
    qualities: Tensor

    @staticmethod
    def of(made: Rendition, values: Tensor, qualities: Tensor) -> "Song":
        labels = made.source, made.singer, made.song, made.shift, made.form, made.is_learned
        return Song(*labels, values, qualities)

    def with_values(self, values: Tensor) -> "Song":
        return replace(self, values=values)


def cohort(songs: list[Song], rng: Generator) -> list[int]:
    kinds = [
        [i for i, s in enumerate(songs) if (s.form == "real") == real] for real in (True, False)
    ]
    counts = COHORT_RECORDS, COHORT_SIZE - COHORT_RECORDS
    chosen = [np.resize(rng.permutation(kind), n) for kind, n in zip(kinds, counts, strict=True)]
    return [int(index) for index in np.concatenate(chosen)]


def side(songs: list[Song], is_whole: bool, rng: Generator) -> Tensor:
    """An embedding as C sums it: its values, its qualities' sums, and its seconds."""
    parts = []
    for song in songs:
        count = len(song.values)
        length = count if is_whole else min(count, round(np.exp(rng.uniform(0.4, np.log(60)))))
        span = slice(first := int(rng.integers(count - length + 1)), first + length)
        values = functional.normalize(song.values[span].sum(0), dim=0)
        values *= length / (length + AMPLE_RECORDING_S)
        parts.append(torch.cat([values, song.qualities[span].sum(0), torch.tensor([length])]))
    return torch.stack(parts).sum(0)


def pairs(songs: list[Song], unseen: set[str], rng: Generator) -> list[tuple[list[Song], Song]]:
    """Some songs of an unseen singer, and another song from the same set, so that strangers often
    share the room."""
    by_room: dict[tuple[str, float], list[Song]] = defaultdict(list)
    for song in songs:
        by_room[song.source, song.shift].append(song)
    found: list[tuple[list[Song], Song]] = []
    for source, share in SET_SHARES.items():
        firsts = [song for song in songs if song.source == source and song.singer in unseen]
        for _ in range(int(share * TRIALS) if firsts else 0):
            first = firsts[rng.integers(len(firsts))]
            room = by_room[source, first.shift]
            is_true, is_alike = rng.random(2) < (TRUE_SHARE, SAME_FORM_SHARE)
            tests = [s for s in room if (s.singer == first.singer) == is_true]
            tests = [s for s in tests if not is_true or s.song != first.song]
            tests = [s for s in tests if s.form == first.form or not is_alike]
            if tests:
                test = tests[rng.integers(len(tests))]
                own = [s for s in room if (s.singer, s.form) == (first.singer, first.form)]
                own = [s for s in own if not is_true or s.song != test.song]
                found.append(
                    ([own[i] for i in rng.permutation(len(own))[: rng.integers(1, 5)]], test)
                )
    return found


def profiles(
    sides: Tensor, members: Tensor, is_barred: Tensor | None = None
) -> tuple[Tensor, Tensor]:
    """Return the centred directions, and the shortness, clarity, brightness and production."""
    units, seconds = functional.normalize(sides[:, :-3]), sides[:, -1:]
    cosines = units @ members.T
    nearest = (cosines if is_barred is None else cosines.masked_fill(is_barred, -1)).topk(
        NEIGHBOURS
    )
    centres = functional.embedding_bag(nearest.indices, members)
    production = (nearest.indices < COHORT_RECORDS).float().mean(1, keepdim=True)
    facts = (1 + seconds).rsqrt(), sides[:, -3:-1] / seconds, production
    return functional.normalize(units - CENTRING * centres), torch.cat(facts, 1)


def conditions(first: Tensor, second: Tensor) -> Tensor:
    """What the slope and the offset depend on."""
    gaps = (first - second).abs()[..., 1:3]
    return torch.cat([torch.ones_like(gaps[..., :1]), (first + second) / 2, gaps], -1)


def trials(songs: list[Song], members: list[int], unseen: set[str], rng: Generator) -> Tensor:
    """Return rows of the cosine, the conditions, whether a network learned the enrolled voice,
    whether its label is an act, and whether both sides have one label."""
    chosen = pairs(songs, unseen, rng)
    units = functional.normalize(torch.stack([songs[index].values.sum(0) for index in members]))
    singers = np.array([songs[index].singer for index in members])
    sources = np.array([songs[index].source for index in members])
    barred = []
    for own, test in chosen:
        is_strange = test.form != "real" and rng.random() < STRANGE_ROOM_SHARE
        is_either = (singers == test.singer) | (singers == own[0].singer)
        barred.append(is_either | (sources == test.source) & is_strange)
    is_barred = torch.from_numpy(np.stack(barred))
    enrolled = torch.stack([side(own, rng.random() < 0.7, rng) for own, _ in chosen])
    tested = torch.stack([side([test], False, rng) for _, test in chosen])
    (first, first_facts), (second, second_facts) = (
        profiles(s, units, is_barred) for s in (enrolled, tested)
    )
    labels = [
        (own[0].is_learned, test.source in ACTS, own[0].singer == test.singer)
        for own, test in chosen
    ]
    columns = (first * second).sum(1), conditions(first_facts, second_facts), torch.tensor(labels)
    return torch.column_stack(columns)


def terms(rows: Tensor, songs: list[Song]) -> Tensor:
    """A logistic regression's slopes and offsets, and then the doubt that remains of any answer.

    Voices that a network learned are told apart more easily, so they have a slope and an offset of
    their own, which are not kept. The doubt is Laplace's: the chance that the next singer is unlike
    all those in the trials.
    """
    likeness = rows[:, :1].double().clamp(-COSINE_LIMIT, COSINE_LIMIT).atanh()
    given, learned, is_act, truth = rows[:, 1:-3], rows[:, -3:-2], rows[:, -2], rows[:, -1].double()
    columns = torch.cat([given * likeness, given, learned * likeness, learned], 1)
    weights = columns.new_zeros(columns.shape[1], requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=400, line_search_fn="strong_wolfe")
    is_free = torch.arange(len(weights)) % given.shape[1] == 0

    @torch.enable_grad()  # type: ignore[no-untyped-call,untyped-decorator]
    def loss() -> Tensor:
        optimiser.zero_grad()
        evidence = columns @ weights
        of_act = ((1 - OTHER_SINGER_SHARE) * evidence.exp() + OTHER_SINGER_SHARE).log()
        odds = torch.where(is_act > 0, of_act, evidence) + truth.mean().logit()
        miss = functional.binary_cross_entropy_with_logits(odds, truth)
        total = miss + RIDGE * weights[:-2][~is_free[:-2]].square().sum()
        total.backward()  # type: ignore[no-untyped-call]
        return total

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    people = len({song.singer for song in songs if song.source in SET_SHARES})
    return torch.cat([weights.detach()[:-2], torch.tensor([1 / (people + 2)])]).float()
