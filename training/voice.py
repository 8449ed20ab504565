"""Train the voice network: pitch, voicing and a mask for each 20 ms frame."""

from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from . import corpus, fit, native, studio, transpose, vectors
from .corpus import HOP, RATE, Corpus
from .graph import CEILING, Graph, Kind, Layer
from .pruning import Pruner

BATCH = 20
FRAMES = 128
VOICE_SHARES = {
    "mir1k": 0.23,
    "stems": 0.33,
    "ssvd": 0.24,
    "nus": 0.07,
    "ravdess": 0.04,
    "speech": 0.09,
}
PLAIN_SHARES = {"steady": 0.6, "synthetic": 0.4}
LOWEST_MIDI = 34
SEMITONES = 56
PITCH_BINS = 4 * SEMITONES
GROUPS = 32  # of eight bands each
TRUNK = 160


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
    "local1": 0.8,
    "local2": 0.48,
    "scene1": 0.6,
    **dict.fromkeys(["scene2", "scene3", "scene5"], 0.35),
    "scene4": 0.22,
    "hint": 0.5,
    "series1": 0.8,
    "series2": 0.45,
    "series3": 0.38,
    "series4": 0.5,
    **dict.fromkeys(["line1", "line2", "line3", "line4"], 0.6),
    "envelope": 0.4,
    "sieve2": 0.36,
    "sieve3": 0.22,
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


def take(sounds: Corpus, rng: Generator) -> studio.Take:
    length = FRAMES * HOP
    chance = rng.random()
    if chance < 0.08:
        lead = studio.choose(sounds.bands, {"lead": 1}, rng)
        if chance < 0.015:
            backing = studio.unit(studio.oddity(length, rng))
        elif chance < 0.03:
            backing = studio.treated(studio.excerpt(lead, length, 1, rng)[0], 4, rng)
        else:
            backing = studio.band(sounds, length, rng)
        return studio.master(0 * backing, backing, np.zeros(FRAMES, np.float32), rng)
    plain = rng.random() < (0.35 if chance < 0.25 else 0.02)
    clip = studio.choose(sounds.voices, PLAIN_SHARES if plain else VOICE_SHARES, rng)
    voice, pitch_hz = studio.excerpt(clip, length, 2 ** (rng.triangular(-7, 0, 5) / 12), rng)
    if chance < 0.25 and rng.random() < 0.15:
        voice = studio.hummed(voice, rng)
    voice = studio.treated(voice, 4, rng)
    if chance < 0.19:
        return studio.master(voice, 0 * voice, pitch_hz, rng)
    sar_db = rng.uniform(3, 25) if chance < 0.26 else rng.normal(-1, 3.5)
    return studio.master(
        voice, studio.band(sounds, length, rng) / studio.gain(sar_db), pitch_hz, rng
    )


def batch(sounds: Corpus, rng: Generator) -> dict[str, Tensor]:
    """Features and targets. Three sums for each band give any mask's exact error."""
    takes = [take(sounds, rng) for _ in range(BATCH)]
    mixtures = [native.spectra(t.mixture) for t in takes]
    features = [native.voice_features(spectra) for spectra in mixtures]
    mixture = torch.stack(mixtures)
    voice = torch.stack([native.spectra(t.voice) for t in takes])
    products = torch.stack([mixture * mixture, mixture * voice, voice * voice])
    sums = native.band_sums(products[..., 0] + products[..., 1])
    return {
        "bands": torch.stack([bands for bands, _ in features]),
        "harmonics": torch.stack([harmonics for _, harmonics in features]),
        "sums": sums / (sums[0].sum((1, 2), keepdim=True) + 1e-9),
        "pitch_hz": torch.from_numpy(np.stack([t.pitch_hz for t in takes])),
    }


def pitch_losses(values: dict[str, Tensor], pitch_hz: Tensor) -> dict[str, Tensor]:
    voiced, known = pitch_hz > 0, ~pitch_hz.isnan()
    centre = 4 * (69 + 12 * torch.log2(pitch_hz[voiced] / 440) - LOWEST_MIDI)
    bins = torch.arange(PITCH_BINS, device=centre.device)
    target = (-0.5 * ((bins - centre[:, None]) / 0.8) ** 2).softmax(1)
    voicing = values["voicing"][..., 0]
    return {
        "pitch": 0.6 * functional.cross_entropy(values["pitch"][voiced], target),
        "voicing": 1.5
        * functional.binary_cross_entropy_with_logits(voicing[known], voiced[known].float()),
    }


def mask_losses(mask: Tensor, sums: Tensor) -> dict[str, Tensor]:
    """The log of the waveform's error, and of the error in compressed magnitudes.

    The second keeps the weak upper harmonics, which carry the singer's identity.
    """
    mixture, cross, voice = sums
    error = (mask * (mask * mixture - 2 * cross) + voice).sum((1, 2))
    loudness = (mixture + 1e-12) ** 0.25
    wanted = (voice / (mixture + 1e-12)).clamp(max=1) ** 0.25
    miss = (((mask + 1e-4).sqrt() - wanted) * loudness).square().sum((1, 2))
    return {
        "waveform": (error + 0.01).log().mean(),
        "magnitude": 0.5 * (miss / loudness.square().sum((1, 2)) + 0.01).log().mean(),
    }


def write_vectors(graph: Graph, path: Path) -> None:
    bands, harmonics = native.voice_features(native.spectra(vectors.sound(vectors.FRAMES)))
    vectors.write(graph, {"bands": bands[None], "harmonics": harmonics[None]}, path)


def main() -> None:
    options = fit.arguments(__doc__, steps=11200).parse_args()
    sounds = corpus.load(options.data, options.work / "corpus.pickle")
    sounds.voices |= transpose.plain_voices(sounds, options.work / "plain.pickle")
    torch.manual_seed(options.seed)
    graph = network()

    def losses(rng: Generator) -> dict[str, Tensor]:
        data = {name: tensor.to(options.device) for name, tensor in batch(sounds, rng).items()}
        values = graph({name: data[name] for name in ("bands", "harmonics")})
        masks = mask_losses(values["mask"].sigmoid(), data["sums"])
        return pitch_losses(values, data["pitch_hz"]) | masks

    fit.fit(graph, losses, options, graph.export, pruner=Pruner(graph, DENSITIES, options.steps))
    write_vectors(graph, options.output.with_suffix(".vectors"))


if __name__ == "__main__":
    main()
