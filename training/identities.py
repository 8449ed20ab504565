"""Teach a network's traits to tell the takes' identities apart."""

import argparse
from collections import Counter
from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from . import heard, takes, whitening
from .native import Voiced

HEAD = 256
DROPOUT = 0.1
MARGIN = 0.15
SHARPNESS = 28
FIRST_TAKES = 3  # of each identity, which set the head
BATCH = 48
CROP_FRAMES = (64, 80, 96)

Traits = Callable[[list[Voiced], Generator], Tensor]


def add_arguments(parser: argparse.ArgumentParser, shards: int) -> None:
    parser.add_argument("--shards", type=int, default=shards, help="of takes")
    parser.add_argument("--shard-size", type=int, default=2000)


def pool(options: argparse.Namespace) -> list[takes.Take]:
    maker = partial(takes.shard, size=options.shard_size)
    return heard.parts(f"takes{options.shard_size}", maker, options.shards, options)


def crop(voiced: Voiced, count: int, rng: Generator) -> Voiced:
    """A short take repeats."""
    return voiced[(rng.integers(max(1, len(voiced) - count + 1)) + np.arange(count)) % len(voiced)]


def equalisers_db(count: int, bands: int, rng: Generator) -> Tensor:
    """Smooth random gains, as [count, 1, bands]."""
    knots = rng.normal(0, 1, (count, 1, 8)) * rng.uniform(0, 3.5, (count, 1, 1))
    return functional.interpolate(torch.tensor(knots).float(), bands, None, "linear", True)


class Head(nn.Module):
    """Softmax over the identities, with an additive margin (Wang et al., 2018)."""

    peers: Tensor

    def __init__(self, size: int, pool: list[takes.Take]) -> None:
        super().__init__()
        is_unnamed = {take.identity: take.is_unnamed for take in pool}
        identities = sorted(is_unnamed)
        numbers = {identity: number for number, identity in enumerate(identities)}
        self.pool, self.labels = pool, torch.tensor([numbers[take.identity] for take in pool])
        # Taken for different people, one singer's songs would teach us to tell songs apart.
        groups = [str((i[0], i[2]) if is_unnamed[i] else i) for i in identities]
        self.register_buffer("peers", torch.from_numpy(np.unique(groups, return_inverse=True)[1]))
        self.norm = nn.BatchNorm1d(size, eps=1e-7, affine=False)
        self.projection = nn.Parameter(0.02 * torch.randn(HEAD, size))
        self.voices = nn.Parameter(torch.randn(len(identities), HEAD) / HEAD**0.5)

    def batch(self, chosen: list[int], traits: Traits, rng: Generator) -> Tensor:
        count = int(rng.choice(CROP_FRAMES))
        return traits([crop(self.pool[i].voiced, count, rng) for i in chosen], rng)

    @torch.no_grad()
    def settle(self, traits: Traits, rng: Generator) -> None:
        """Start from what the traits already tell, so that a trained network is not upset."""
        counts: Counter[int] = Counter()
        chosen = []
        for index, label in enumerate(self.labels.tolist()):
            counts[label] += 1
            chosen += [index] * (counts[label] <= FIRST_TAKES)
        starts = range(0, len(chosen), BATCH)
        rows = torch.cat([self.batch(chosen[at : at + BATCH], traits, rng) for at in starts]).cpu()
        weight = whitening.projection(rows, self.labels[chosen], HEAD, ridge=1)
        vectors = functional.normalize((rows - rows.mean(0)) @ weight.T)
        self.voices.copy_(functional.normalize(whitening.class_means(vectors, self.labels[chosen])))
        weight *= rows.std(0)
        self.projection.copy_(weight * (0.02 / weight.std()))

    def loss(self, traits: Traits, rng: Generator) -> Tensor:
        chosen = rng.integers(len(self.pool), size=BATCH).tolist()
        values = functional.dropout(self.norm(self.batch(chosen, traits, rng)), DROPOUT)
        labels = self.labels[chosen].to(values.device)
        vectors = functional.normalize(values @ self.projection.T)
        is_own = functional.one_hot(labels, len(self.voices)).bool()
        cosines = vectors @ functional.normalize(self.voices).T - MARGIN * is_own
        is_peer = (self.peers[labels, None] == self.peers) & ~is_own
        return functional.cross_entropy(SHARPNESS * cosines.masked_fill(is_peer, -1), labels)
