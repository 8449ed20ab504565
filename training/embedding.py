"""Train the embedding network, behind the voice network in --models, and calibrate it.

The network gives a vector for each two voiced frames. A recording's embedding is their mean, so
the embedding of any stretch can be summed from its parts.
"""

from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from . import calibration, corpus, fit, native, takes, transpose, vectors
from .graph import Graph, Kind, Layer

SIZE = 256
TRAITS = 512
HEAD = 192
BATCH = 64
CROP_FRAMES = 80
GROUPS = native.MEL_BANDS // 4
MARGIN = 0.15
SHARPNESS = 28
LEVEL_STEP_DB = 0.6
WHITENING_TAKES = 12000
WHITENING_FRAMES = 110

LAYERS = [
    Layer("spectrum1", Kind.INPUT, (), GROUPS, 8),
    Layer("line1", Kind.INPUT, (), 1, native.LINE_SIZE),
    Layer("spectrum2", Kind.INPUT, (), GROUPS, 8),
    Layer("line2", Kind.INPUT, (), 1, native.LINE_SIZE),
    Layer("local1", Kind.HIDDEN, ("spectrum1", "spectrum2"), GROUPS, 32, 3, 3, 1, 1),
    Layer("local2", Kind.RESIDUAL, ("local1",), GROUPS, 32, 3, 3, 1, 1),
    Layer("local3", Kind.RESIDUAL, ("local2",), GROUPS, 32, 3, 3, 1, 1),
    Layer("sound1", Kind.HIDDEN, ("local3", "line1", "line2"), 1, 192),
    Layer("sound2", Kind.RESIDUAL, ("sound1",), 1, 192, 1, 3, 1, 1),
    Layer("sound3", Kind.RESIDUAL, ("sound2",), 1, 192, 1, 3, 2, 1),
    Layer("sound4", Kind.RESIDUAL, ("sound3",), 1, 192, 1, 3, 4, 1),
    Layer("traits", Kind.HIDDEN, ("sound4", "sound2"), 1, TRAITS),
    Layer("embedding", Kind.OUTPUT, ("traits",), 1, SIZE),
]


def inputs(timbres: Tensor) -> dict[str, Tensor]:
    """Deal [batch, frames, timbre] into the network's inputs, two frames a step."""
    pairs = timbres[:, : timbres.shape[1] // 2 * 2].unflatten(1, (-1, 2))
    spectra, lines = pairs.split([2 * native.MEL_BANDS, native.LINE_SIZE], 3)
    return {
        f"{name}{turn + 1}": part[:, :, turn]
        for name, part in (("spectrum", spectra), ("line", lines))
        for turn in range(2)
    }


def mean_of(graph: Graph, timbres: Tensor, layer: str) -> Tensor:
    values: Tensor = graph(inputs(timbres), layer)[layer]
    return values.mean(1)


def crop(take: takes.Take, rng: Generator) -> Tensor:
    """Two random stretches, joined, so that a take is seldom seen the same way twice."""
    starts = rng.integers(len(take.timbres), size=(2, 1))
    frames = (starts + np.arange(CROP_FRAMES // 2)).ravel() % len(take.timbres)
    return torch.from_numpy(take.timbres[frames])


def recoloured(timbres: Tensor, rng: Generator) -> Tensor:
    """Give each example a new equaliser, and hide a few of its bands."""
    timbres = timbres.float()
    spectra = timbres[..., : 2 * native.MEL_BANDS].unflatten(2, (GROUPS, 2, 4))
    knots_db = rng.normal(0, 1, (len(timbres), 1, 8)) * rng.uniform(0, 4, (len(timbres), 1, 1))
    curve_db = functional.interpolate(
        torch.from_numpy(knots_db).float(), native.MEL_BANDS, mode="linear", align_corners=True
    )
    levels = spectra[:, :, :, 0].flatten(2)
    shares = (levels * (LEVEL_STEP_DB * np.log(10) / 10)).softmax(2)
    louder_db = 10 * (shares * 10 ** (curve_db / 10)).sum(2, keepdim=True).log10()
    moved = torch.where(levels > 0, levels + (curve_db - louder_db) / LEVEL_STEP_DB, 0)
    spectra[:, :, :, 0] = moved.clamp(0, 127).unflatten(2, (GROUPS, 4))
    for example in spectra[: len(spectra) // 2]:
        first = int(rng.integers(GROUPS))
        example[:, first : first + int(rng.integers(1, 3))] = 0
    return timbres


class Classifier(nn.Module):
    """Softmax over the training voices, with an additive margin (Wang et al., 2018)."""

    def __init__(self, count: int) -> None:
        super().__init__()
        self.graph = Graph(LAYERS)
        self.graph.convolutions["embedding"].requires_grad_(False)
        self.head = nn.Sequential(nn.Linear(TRAITS, HEAD), nn.BatchNorm1d(HEAD, affine=False))
        self.voices = nn.Parameter(0.1 * torch.randn(count, HEAD))

    def forward(self, timbres: Tensor, labels: Tensor) -> Tensor:
        embeddings = functional.normalize(self.head(mean_of(self.graph, timbres, "traits")))
        cosines = embeddings @ functional.normalize(self.voices).T
        cosines = cosines - MARGIN * functional.one_hot(labels, len(self.voices))
        return functional.cross_entropy(SHARPNESS * cosines, labels)


@torch.no_grad()
def finish(
    graph: Graph, pool: list[takes.Take], songs: list[calibration.Song], ear: native.Ear, path: Path
) -> None:
    """Fit the last layer on the singing voices, calibrate, and write the weight file."""
    graph.cpu().eval()
    singing = [take for take in pool if take.identity[0] != "speech"][-WHITENING_TAKES:]
    numbers = {name: i for i, name in enumerate(sorted({take.identity for take in singing}))}
    frames = np.arange(WHITENING_FRAMES)
    crops = torch.from_numpy(np.stack([t.timbres[frames % len(t.timbres)] for t in singing]))
    traits = torch.cat([mean_of(graph, part, "traits") for part in crops.split(32)])
    labels = torch.tensor([numbers[take.identity] for take in singing])
    weight, bias = calibration.discriminant(traits, labels, SIZE)
    last = graph.convolutions["embedding"].conv
    last.load_state_dict({"weight": weight[:, :, None, None], "bias": bias})
    trials = calibration.trials(
        songs, lambda t: graph(inputs(t[None]))["embedding"][0], np.random.default_rng(0)
    )
    terms = calibration.evidence_terms(trials)
    print("calibration:", terms.tolist())
    path.write_bytes(graph.export({"calibration": terms}))
    example = ear.hear(vectors.sound(2 * vectors.FRAMES))[0]
    vectors.write(graph, inputs(example[None]), path.with_suffix(".vectors"))


def main() -> None:
    parser = fit.arguments(__doc__, steps=10000)
    parser.add_argument("--models", type=Path, default=Path("models"))
    parser.add_argument("--shards", type=int, default=40, help="of 2,000 takes each")
    options = parser.parse_args()
    sounds = corpus.load(options.data, options.work / "corpus.pickle")
    transposed = transpose.load(sounds, options.work / "transposed.pickle")
    pool = takes.load(sounds, transposed, options.models, options.work, range(options.shards))
    numbers = {name: i for i, name in enumerate(takes.identities(sounds))}
    torch.manual_seed(options.seed)
    model = Classifier(len(numbers))

    def losses(rng: Generator) -> dict[str, Tensor]:
        chosen = [pool[i] for i in rng.integers(len(pool), size=BATCH)]
        timbres = recoloured(torch.stack([crop(take, rng) for take in chosen]), rng)
        labels = torch.tensor([numbers[take.identity] for take in chosen])
        return {"voice": model(timbres.to(options.device), labels.to(options.device))}

    fit.fit(model, losses, options, model.graph.export)
    ear = native.Ear(options.models)
    songs = calibration.songs(sounds, ear, np.random.default_rng(options.seed))
    finish(model.graph, pool, songs, ear, options.output)


if __name__ == "__main__":
    main()
