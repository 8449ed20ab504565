"""What is made by hearing the corpus through a voice network: in workers, and only once.

Each part is a file under WORK/heard/NAME, where NAME is the checksum of that network's weights.
"""

import argparse
import pickle
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

import torch

from . import corpus, native, productions

T = TypeVar("T")
Maker = Callable[[corpus.Corpus, native.Ear, int], list[T]]


@cache
def studio(work: Path, models: Path) -> tuple[corpus.Corpus, native.Ear]:
    torch.set_num_threads(1)
    sounds, ear = corpus.load(work), native.Ear(models)
    productions.label(sounds, ear, work)
    return sounds, ear


def make(maker: Maker[T], work: Path, models: Path, number: int, path: Path) -> None:
    corpus.save(maker(*studio(work, models), number), path)


def parts(name: str, maker: Maker[T], count: int, options: argparse.Namespace) -> list[T]:
    """Return what `maker` gives for each number up to `count`, joined."""
    ear = native.Ear(options.models)
    folder = options.work / "heard" / ear.name
    paths = [folder / f"{name}-{number}.pickle" for number in range(count)]
    missing = {number: path for number, path in enumerate(paths) if not path.exists()}
    if missing:
        productions.label(corpus.load(options.work), ear, options.work, options.workers)
    with ProcessPoolExecutor(options.workers, get_context("spawn")) as workers:
        task = partial(make, maker, options.work, options.models)
        list(workers.map(task, missing, missing.values()))
    return [item for path in paths for item in pickle.loads(path.read_bytes())]
