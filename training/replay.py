"""Examples that worker processes make, kept on the device so that each can serve several steps.

A GPU learns from examples many times faster than its machine's cores can mix them.
"""

import argparse
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.utils.data import DataLoader, Dataset

from . import fit

SPAN_STEPS = 2500  # for which an example is kept, if it is used more than once

Batch = dict[str, Tensor]
Maker = Callable[[int, Generator], Batch]


@dataclass
class Fresh(Dataset[Batch]):
    make: Maker
    count: int
    seed: int

    def __getitem__(self, step: int) -> Batch:
        return self.make(self.count, np.random.default_rng([self.seed, step, 1]))


class Replay:
    def __init__(self, make: Maker, options: argparse.Namespace) -> None:
        self.size, self.count = options.batch, max(1, options.batch // options.reuse)
        self.room = self.count * (SPAN_STEPS if options.reuse > 1 else 1)
        self.device, self.made = options.device, 0
        self.kept: Batch = {}
        loader = DataLoader(
            Fresh(make, self.count, options.seed),
            batch_size=None,
            sampler=itertools.count(fit.steps_done(options)),
            num_workers=options.workers,
            pin_memory=options.device != "cpu",
            multiprocessing_context="fork",  # which shares the corpus
        )
        self.fresh: Iterator[Batch] = iter(loader)

    def batch(self, rng: Generator) -> Batch:
        for name, values in next(self.fresh).items():
            if name not in self.kept:
                self.kept[name] = values.new_empty(self.room, *values.shape[1:], device=self.device)
            self.kept[name].narrow(0, self.made % self.room, self.count).copy_(values, True)
        self.made += self.count
        held = min(self.made, self.room)
        chosen = torch.from_numpy(rng.choice(held, self.size, replace=held < self.size))
        chosen = chosen.to(self.device, non_blocking=True)
        return {name: values[chosen] for name, values in self.kept.items()}
