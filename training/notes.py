"""Train the note network, behind the voice network in --models.

For each frame it says whether a note begins there, and whether one is sounding. It learns from the
train.csv rows that have notes, and from made-up singing, alone and in random productions.
"""

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from . import corpus, fit, heard, native, studio, vectors
from .corpus import HOP, RATE, Doubles, Floats
from .graph import Graph, Kind, Layer

GROUPS = native.MEL_BANDS // 4
CROP_FRAMES = 128
RENDITIONS = 16  # of each recording; with four, the network learns them by heart
MADE_EVERY = 4
MADE = ("synthetic", "wavering", "worded")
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
    return studio.master(voice, backing, rng)[1]


def examples(sounds: corpus.Corpus, ear: native.Ear, number: int) -> list[Example]:
    """Each recording once, and a share of the made-up singing."""
    rng = np.random.default_rng(number)
    clips = [clip for group in sounds.voices.values() for clip in group]
    clips += [
        clip for name in MADE for clip in sounds.made[name][number % MADE_EVERY :: MADE_EVERY]
    ]
    made = []
    for clip in clips:
        if clip.notes is not None:
            size = studio.quick_size(len(clip.samples))
            played = studio.quick_size(size * 2 ** (rng.uniform(-4, 5) / 12))
            voice = np.pad(clip.samples.astype(np.float32), (0, size - len(clip.samples)))
            sound = produced(sounds, studio.stretched(voice, played), rng)
            made.append(example(sound, clip.notes * (played / size), ear))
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
    options = fit.arguments(__doc__, steps=2400, batch=24).parse_args()
    made = heard.parts("notes", examples, RENDITIONS, options)
    cues, targets = map(torch.cat, zip(*made, strict=True))
    torch.manual_seed(options.seed)
    graph = Graph(LAYERS)

    def losses(rng: Generator) -> dict[str, Tensor]:
        frames = rng.integers(len(cues) - CROP_FRAMES, size=(options.batch, 1)) + np.arange(
            CROP_FRAMES
        )
        logits = graph(inputs(masked(cues[frames], rng).to(options.device)))["edges"]
        wanted = targets[frames].to(options.device)
        loss = functional.binary_cross_entropy_with_logits(logits, wanted, reduction="none")
        return {"onset": 2 * loss[..., 0].mean(), "sounding": loss[..., 1].mean()}

    if fit.fit(fit.graph_run(graph, losses, options, rate=0.006), options):
        cued = native.Ear(options.models).cues(vectors.sound(vectors.FRAMES))
        path = options.output.with_suffix(".vectors")
        vectors.write(graph, inputs(cued[None, : vectors.FRAMES]), path)


if __name__ == "__main__":
    main()
