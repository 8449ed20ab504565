"""Train the voice network: pitch, voicing and a mask for each 20 ms frame."""

from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from . import corpus, fit, mixes, native, productions, vectors
from .corpus import RATE, Corpus
from .graph import CEILING, Graph, Kind, Layer
from .native import LOWEST_MIDI, PITCH_BINS, SEMITONES
from .pruning import Pruner
from .replay import Batch, Replay

FRAMES = 288  # twice as far as the network looks back
PASSAGE_FRAMES = 36  # a sung passage has a pitch at least this often
GROUPS = 32  # of eight bands each
TRUNK = 256


def square(name: str, source: str, positions: int, channels: int, dilation: int) -> Layer:
    return Layer(name, Kind.RESIDUAL, (source,), positions, channels, 3, 3, dilation, 1)


def trunk(name: str, source: str, dilation: int, ahead: int) -> Layer:
    return Layer(name, Kind.RESIDUAL, (source,), 1, TRUNK, 1, 3, dilation, ahead)


LAYERS = [
    Layer("bands", Kind.INPUT, (), GROUPS, 16),
    Layer("harmonics", Kind.INPUT, (), SEMITONES, 72),
    # The spectrum's local patterns, then the whole frame among its neighbours.
    Layer("local1", Kind.HIDDEN, ("bands",), GROUPS, 32, 3, 3, 1, 1),
    square("local2", "local1", GROUPS, 32, 1),
    Layer("scene1", Kind.HIDDEN, ("local2",), 1, TRUNK),
    trunk("scene2", "scene1", 1, 1),
    trunk("scene3", "scene2", 3, 1),
    trunk("scene4", "scene3", 6, 0),
    trunk("scene5", "scene4", 15, 0),
    # The same filters at every semitone, told by the scene where a voice may be.
    Layer("hint", Kind.HIDDEN, ("scene5",), 1, SEMITONES * 8),
    Layer("series1", Kind.HIDDEN, ("harmonics", "hint"), SEMITONES, 32),
    square("series2", "series1", SEMITONES, 32, 1),
    square("series3", "series2", SEMITONES, 32, 2),
    Layer("series4", Kind.RESIDUAL, ("series3",), SEMITONES, 32, 1, 3, 4, 0),
    Layer("pitch", Kind.OUTPUT, ("series4",), SEMITONES, 4),
    Layer("posterior", Kind.SOFTMAX, ("pitch",), 1, PITCH_BINS),
    Layer("strongest", Kind.MAXIMUM, ("series4",), SEMITONES, 32),
    Layer("line1", Kind.HIDDEN, ("scene5", "posterior", "strongest"), 1, TRUNK),
    trunk("line2", "line1", 2, 1),
    trunk("line3", "line2", 4, 1),
    trunk("line4", "line3", 9, 0),
    Layer("voicing", Kind.OUTPUT, ("line4",), 1, 1),
    # The mask, from the spectrum beside the pitch's harmonics and the voice's envelope.
    Layer("comb", Kind.HIDDEN, ("posterior",), 1, GROUPS * 8),
    Layer("envelope", Kind.HIDDEN, ("line4",), 1, GROUPS * 8),
    Layer("sieve1", Kind.HIDDEN, ("local2", "bands", "comb", "envelope"), GROUPS, 48),
    square("sieve2", "sieve1", GROUPS, 48, 1),
    square("sieve3", "sieve2", GROUPS, 48, 2),
    Layer("mask", Kind.OUTPUT, ("sieve3",), GROUPS, 8),
]


# The shares of their weights that layers keep: less where a layer is costly, or is missed little.
DENSITIES = {
    "local2": 0.7,
    "scene1": 0.55,
    **dict.fromkeys(["scene2", "scene3", "scene4", "scene5"], 0.35),
    "hint": 0.45,
    "series2": 0.6,
    "series3": 0.55,
    "series4": 0.7,
    "line1": 0.6,
    **dict.fromkeys(["line2", "line3", "line4"], 0.35),
    "envelope": 0.5,
    "sieve2": 0.65,
    "sieve3": 0.5,
}


def network() -> Graph:
    """Return the network, with its comb layer fixed to each pitch's harmonics."""
    graph = Graph(LAYERS)
    pitch_hz = 440 * 2 ** ((LOWEST_MIDI + torch.arange(PITCH_BINS) / 4 - 69) / 12)
    hz = torch.arange(native.BINS)[:, None] * RATE / native.WINDOW
    miss_hz = hz - (hz / pitch_hz).round().clamp(min=1) * pitch_hz
    teeth = torch.exp(-0.5 * (miss_hz / (16 + 0.004 * hz)) ** 2)
    widths = native.band_sums(torch.ones(native.BINS))
    comb = graph.convolutions["comb"]
    comb.conv.weight.data[:, :, 0, 0] = (native.band_sums(teeth.T) / widths).T * (4 / CEILING)
    comb.requires_grad_(False)
    assert comb.norm
    comb.norm.train = lambda mode=True: comb.norm  # type: ignore[method-assign,assignment]
    comb.norm.training = False
    return graph


def batch(sounds: Corpus, count: int, rng: Generator) -> Batch:
    """Features and targets. Three sums for each band give any mask's exact error."""
    takes = [mixes.example(sounds, FRAMES, rng) for _ in range(count)]
    mixtures = [native.spectra(t.mixture) for t in takes]
    features = [native.voice_features(spectra) for spectra in mixtures]
    mixture = torch.stack(mixtures)
    voice = torch.stack([native.spectra(t.voice) for t in takes])
    pairs = (mixture, mixture), (mixture, voice), (voice, voice)
    sums = torch.stack([native.band_products(*pair) for pair in pairs], 1)
    return {
        "bands": torch.stack([bands for bands, _ in features]),
        "harmonics": torch.stack([harmonics for _, harmonics in features]),
        "sums": sums / (sums[:, :1].sum((2, 3), keepdim=True) + 1e-9),
        "pitch_hz": torch.from_numpy(np.stack([t.pitch_hz for t in takes])),
        "sung": torch.from_numpy(np.stack([t.sung for t in takes])),
        "trust": torch.tensor([t.trust for t in takes], dtype=torch.float32),
    }


def pitch_losses(values: dict[str, Tensor], pitch_hz: Tensor, sung: Tensor) -> dict[str, Tensor]:
    centre = 4 * (69 + 12 * torch.log2(pitch_hz / 440) - LOWEST_MIDI)
    pitched = (centre >= 0) & (centre < PITCH_BINS)
    bins = torch.arange(PITCH_BINS, device=centre.device)
    target = (-0.5 * ((bins - centre.where(pitched, 0)[..., None]) / 0.8) ** 2).softmax(2)
    pitch_misses = -(target * values["pitch"].log_softmax(2)).sum(2)
    voicing, known = values["voicing"][..., 0], ~pitch_hz.isnan()
    voicing_misses = functional.softplus(voicing.where(pitch_hz == 0, -voicing))
    peaks = voicing.unflatten(1, (-1, PASSAGE_FRAMES)).amax(2)
    passages = sung.unflatten(1, (-1, PASSAGE_FRAMES)).all(2)
    return {
        "pitch": 0.6 * (pitch_misses * pitched).sum() / pitched.sum().clamp(min=1),
        "voicing": 2 * (voicing_misses * known).sum() / known.sum().clamp(min=1),
        "passages": (functional.softplus(-peaks) * passages).mean(),
    }


def mask_losses(mask: Tensor, sums: Tensor, trust: Tensor) -> dict[str, Tensor]:
    """The log of the waveform's error, and of the error in compressed magnitudes.

    The second keeps the weak upper harmonics, which carry the singer's identity.
    """
    mixture, cross, voice = sums.unbind(1)
    error = (mask * (mask * mixture - 2 * cross) + voice).sum((1, 2))
    loudness = (mixture + 1e-12) ** 0.25
    wanted = (voice / (mixture + 1e-12)).clamp(max=1) ** 0.25
    miss = (((mask + 1e-4).sqrt() - wanted) * loudness).square().sum((1, 2))
    return {
        "waveform": (trust * (error + 0.01).log()).mean(),
        "magnitude": 0.5 * (trust * (miss / loudness.square().sum((1, 2)) + 0.01).log()).mean(),
    }


def write_vectors(graph: Graph, path: Path) -> None:
    bands, harmonics = native.voice_features(native.spectra(vectors.sound(vectors.FRAMES)))
    vectors.write(graph, {"bands": bands[None], "harmonics": harmonics[None]}, path)


def losses(graph: Graph, data: Batch) -> dict[str, Tensor]:
    values = graph({name: data[name] for name in ("bands", "harmonics")})
    masks = mask_losses(values["mask"].sigmoid(), data["sums"], data["trust"])
    return pitch_losses(values, data["pitch_hz"], data["sung"]) | masks


def main() -> None:
    parser = fit.arguments(__doc__, steps=6400, batch=9)
    parser.add_argument("--reuse", type=int, default=1, help="steps that an example serves")
    options = parser.parse_args()
    sounds = corpus.load(options.work)
    productions.label(sounds, native.Ear(options.models), options.work, options.workers)
    torch.manual_seed(options.seed)
    graph, examples = network(), Replay(partial(batch, sounds), options)
    # Unfused, these narrow layers leave a GPU waiting on its memory.
    fused = torch.compile(losses, disable=options.device == "cpu")

    def step(rng: Generator) -> dict[str, Tensor]:
        with fit.quick_precision(options):
            return fused(graph, examples.batch(rng))

    run = fit.graph_run(graph, step, options, rate=0.008, decay=0.03)
    run.pruner = Pruner(graph, DENSITIES, options.steps)
    if fit.fit(run, options):
        print(f"{graph.multiply_adds():,} multiply-adds a frame")
        write_vectors(graph, options.output.with_suffix(".vectors"))


if __name__ == "__main__":
    main()
