"""Train the note network, behind the voice network in --models.

For each frame it says whether a note begins there, and whether one is sounding. It learns from the
train.csv rows that have notes, and from synthetic singing, alone and in random productions.
"""

import pickle
from pathlib import Path

import numpy as np
import soxr
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from . import corpus, fit, native, notes_synthesis, studio, vectors
from .corpus import HOP, RATE, Floats
from .graph import Graph, Kind, Layer
from .notes_synthesis import Doubles

GROUPS = native.MEL_BANDS // 4
BATCH = 24
CROP_FRAMES = 128
RENDITIONS = 4  # of each recording
SYNTHETIC_SHARE = 0.2
SYNTHETIC_S = 8
ONSET_SPREAD_S = 0.025

LAYERS = [
    Layer("spectrum", Kind.INPUT, (), GROUPS, 8),
    Layer("line", Kind.INPUT, (), 1, native.LINE_SIZE),
    Layer("course", Kind.INPUT, (), 1, native.COURSE_SIZE),
    Layer("local1", Kind.HIDDEN, ("spectrum",), GROUPS, 16, 3, 3, 1, 1),
    Layer("local2", Kind.RESIDUAL, ("local1",), GROUPS, 16, 3, 3, 1, 1),
    Layer("sound1", Kind.HIDDEN, ("local2", "line", "course"), 1, 96),
    Layer("sound2", Kind.RESIDUAL, ("sound1",), 1, 96, 1, 3, 1, 1),
    Layer("sound3", Kind.RESIDUAL, ("sound2",), 1, 96, 1, 3, 2, 1),
    Layer("sound4", Kind.RESIDUAL, ("sound3",), 1, 96, 1, 3, 4, 1),
    Layer("sound5", Kind.RESIDUAL, ("sound4",), 1, 96, 1, 3, 8, 1),
    Layer("sound6", Kind.RESIDUAL, ("sound5",), 1, 96, 1, 3, 1, 1),
    Layer("edges", Kind.OUTPUT, ("sound6",), 1, 2),
]

Example = tuple[Tensor, Tensor]  # cues and targets, a row for each frame


def example(samples: Floats, notes: Doubles, ear: native.Ear) -> Example:
    cues = ear.cues(samples)
    time_s = np.arange(len(cues))[:, None] * HOP / RATE
    onset = np.exp(-0.5 * ((time_s - notes[:, 0]) / ONSET_SPREAD_S) ** 2).max(1)
    depth_s = np.minimum(time_s - notes[:, 0], notes[:, 1] - time_s)
    sounding = np.clip(depth_s * RATE / HOP + 0.5, 0, 1).sum(1).clip(0, 1)
    return cues, torch.from_numpy(np.stack([onset, sounding], 1)).float()


def produced(sounds: corpus.Corpus, voice: Floats, rng: Generator) -> Floats:
    voice = studio.unit(voice[: len(voice) // HOP * HOP])
    is_dry = rng.random() < 0.45
    voice = studio.colour(voice, 4, None, rng) if is_dry else studio.treated(voice, 4, rng)
    backing = np.zeros_like(voice)
    if not is_dry and rng.random() < 0.75:
        backing = studio.band(sounds, len(voice), rng) / studio.gain(rng.normal(2, 4))
    return studio.master(voice, backing, np.zeros(0, np.float32), rng).mixture


def examples(data: Path, work: Path, ear: native.Ear, rng: Generator) -> list[Example]:
    sounds = corpus.load(data, work / "corpus.pickle")
    made = []
    for folder, row in corpus.rows(data):
        if row.get("notes"):
            voice = corpus.read(folder / row["path"])
            notes = np.loadtxt(folder / row["notes"], delimiter=",", skiprows=1)
            for speed in 2 ** (rng.uniform(-5, 4, RENDITIONS) / 12):
                played = produced(sounds, soxr.resample(voice, RATE * speed, RATE, "LQ"), rng)
                made.append(example(played, notes / speed, ear))
    recorded_s = sum(len(cues) for cues, _ in made) * HOP / RATE
    for _ in range(int(SYNTHETIC_SHARE * recorded_s / SYNTHETIC_S)):
        voice, notes = notes_synthesis.sing(SYNTHETIC_S, rng)
        made.append(example(produced(sounds, voice, rng), notes, ear))
    return made


def inputs(cues: Tensor) -> dict[str, Tensor]:
    spectrum, line, course = cues.split(
        [2 * native.MEL_BANDS, native.LINE_SIZE, native.COURSE_SIZE], 2
    )
    return {"spectrum": spectrum, "line": line, "course": course}


def masked(cues: Tensor, rng: Generator) -> Tensor:
    """Hide a few bands of half the examples."""
    for spectrum in inputs(cues)["spectrum"][: len(cues) // 2]:
        first = 8 * int(rng.integers(GROUPS))
        spectrum[:, first : first + 8 * int(rng.integers(1, 5))] = 0
    return cues


def main() -> None:
    parser = fit.arguments(__doc__, steps=1200)
    parser.add_argument("--models", type=Path, default=Path("models"))
    options = parser.parse_args()
    ear = native.Ear(options.models)
    cache = options.work / "notes.pickle"
    if not cache.exists():
        rng = np.random.default_rng(options.seed)
        cache.write_bytes(pickle.dumps(examples(options.data, options.work, ear, rng)))
    cues, targets = map(torch.cat, zip(*pickle.loads(cache.read_bytes()), strict=True))
    torch.manual_seed(options.seed)
    graph = Graph(LAYERS)

    def losses(rng: Generator) -> dict[str, Tensor]:
        frames = rng.integers(len(cues) - CROP_FRAMES, size=(BATCH, 1)) + np.arange(CROP_FRAMES)
        logits = graph(inputs(masked(cues[frames], rng).to(options.device)))["edges"]
        wanted = targets[frames].to(options.device)
        loss = functional.binary_cross_entropy_with_logits(logits, wanted, reduction="none")
        return {"onset": 2 * loss[..., 0].mean(), "sounding": loss[..., 1].mean()}

    fit.fit(graph, losses, options, graph.export)
    heard = ear.cues(vectors.sound(vectors.FRAMES))[None, : vectors.FRAMES]
    vectors.write(graph, inputs(heard), options.output.with_suffix(".vectors"))


if __name__ == "__main__":
    main()
