"""Teach a network's traits to tell the takes' identities apart."""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from . import heard, takes, whitening

HEAD = 256
DROPOUT = 0.1
MARGIN = 0.15
SHARPNESS = 28
FIRST_TAKES = 5  # of each identity, which set the head
SETTLING_BATCH = 192
CROP_FRAMES = (64, 80, 96)


@dataclass
class Crops:
    """As [take, frame, value]."""

    timbres: Tensor
    spectra: Tensor


Indices = NDArray[np.int64]
Traits = Callable[[Crops, Generator], Tensor]


def add_arguments(parser: argparse.ArgumentParser, shards: int) -> None:
    parser.add_argument("--shards", type=int, default=shards, help="of takes")
    parser.add_argument("--shard-size", type=int, default=2000)


class Pool:
    """Every take's frames, on the device."""

    def __init__(self, options: argparse.Namespace) -> None:
        maker = partial(takes.shard, size=options.shard_size)
        found = heard.parts(f"takes{options.shard_size}", maker, options.shards, options)
        self.lengths = np.array([len(take.voiced) for take in found])
        self.starts = self.lengths.cumsum() - self.lengths
        self.timbres, self.spectra = (
            torch.from_numpy(np.concatenate(parts)).to(options.device)
            for parts in zip(*((t.voiced.timbres, t.voiced.spectra) for t in found), strict=True)
        )
        is_unnamed = {take.identity: take.is_unnamed for take in found}
        numbers = {identity: number for number, identity in enumerate(sorted(is_unnamed))}
        self.labels = np.array([numbers[take.identity] for take in found])
        # Taken for different people, one singer's songs would teach us to tell songs apart.
        groups = [str((i[0], i[2]) if is_unnamed[i] else i) for i in numbers]
        self.peers = np.unique(groups, return_inverse=True)[1]

    def crops(self, chosen: Indices, count: int, rng: Generator) -> Crops:
        """A short take repeats."""
        lengths = self.lengths[chosen, None]
        offsets = (rng.integers(np.maximum(1, lengths - count + 1)) + np.arange(count)) % lengths
        frames = beside(self.timbres, self.starts[chosen, None] + offsets)
        return Crops(self.timbres[frames], self.spectra[frames].float())

    @torch.no_grad()
    def rows(self, traits: Traits, rng: Generator) -> tuple[Tensor, Tensor]:
        """Return the traits and the labels of a few takes of each identity."""
        order = np.argsort(self.labels, kind="stable")
        ranks = np.arange(len(order)) - np.searchsorted(self.labels[order], self.labels[order])
        chosen = order[ranks < FIRST_TAKES]
        parts = np.array_split(chosen, -(-len(chosen) // SETTLING_BATCH))
        rows = torch.cat([traits(self.crops(part, CROP_FRAMES[-1], rng), rng) for part in parts])
        return rows, beside(rows, self.labels[chosen])


def beside(tensor: Tensor, array: NDArray[np.generic]) -> Tensor:
    """On the tensor's device, without waiting for it."""
    return torch.from_numpy(array).to(tensor.device, non_blocking=True)


def equalisers_db(like: Tensor, bands: int, rng: Generator) -> Tensor:
    """Smooth random gains for each take, as [take, 1, bands]."""
    knots = rng.normal(0, 1, (len(like), 1, 8)) * rng.uniform(0, 3.5, (len(like), 1, 1))
    return functional.interpolate(beside(like, knots).float(), bands, None, "linear", True)


class Head(nn.Module):
    """Softmax over the identities, with an additive margin (Wang et al., 2018)."""

    peers: Tensor

    def __init__(self, size: int, pool: Pool) -> None:
        super().__init__()
        self.pool = pool
        self.register_buffer("peers", torch.from_numpy(pool.peers))
        self.norm = nn.BatchNorm1d(size, eps=1e-7, affine=False)
        self.projection = nn.Parameter(0.02 * torch.randn(HEAD, size))
        self.voices = nn.Parameter(torch.randn(len(pool.peers), HEAD) / HEAD**0.5)

    @torch.no_grad()
    def settle(self, traits: Traits, rng: Generator) -> None:
        """Start from what the traits already tell, so that a trained network is not upset."""
        rows, labels = self.pool.rows(traits, rng)
        weight = whitening.projection(rows, labels, HEAD, ridge=1)
        vectors = functional.normalize((rows - rows.mean(0)) @ weight.T)
        self.voices.copy_(functional.normalize(whitening.class_means(vectors, labels)))
        weight *= rows.std(0)
        self.projection.copy_(weight * (0.02 / weight.std()))

    def loss(self, traits: Traits, count: int, rng: Generator) -> Tensor:
        chosen = rng.integers(len(self.pool.labels), size=count)
        crops = self.pool.crops(chosen, int(rng.choice(CROP_FRAMES)), rng)
        labels = beside(self.peers, self.pool.labels[chosen])
        values = functional.dropout(self.norm(traits(crops, rng)), DROPOUT)
        vectors = functional.normalize(values @ self.projection.T)
        is_own = labels[:, None] == torch.arange(len(self.voices), device=labels.device)
        cosines = vectors @ functional.normalize(self.voices).T - MARGIN * is_own
        is_peer = (self.peers[labels, None] == self.peers) & ~is_own
        return functional.cross_entropy(SHARPNESS * cosines.masked_fill(is_peer, -1), labels)
