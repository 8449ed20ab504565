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

from . import calibration, corpus, fit, native, takes, teacher, transpose, vectors
from .graph import STEP, Convolution, Graph, Kind, Layer

SIZE = 512
HEAD = 192
DROPOUT = 0.15
DISTILLATION = 6
BATCH = 64
CROP_FRAMES = 80
GROUPS = native.MEL_BANDS // 4
MARGIN = 0.15
SHARPNESS = 28
LEVEL_STEP_DB = 0.6
WHOLE_SHARE = 64 * STEP
WHITENING_TAKES = 20000
WHITENING_SPEAKERS_EVERY = 4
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
    # What each part of the spectrum is like, given the kind of sound that is being sung.
    Layer("hint", Kind.HIDDEN, ("sound4",), 1, GROUPS * 8),
    Layer("bandwise", Kind.HIDDEN, ("local3", "spectrum1", "spectrum2", "hint"), GROUPS, 48),
    Layer("embedding", Kind.OUTPUT, ("sound1", "bandwise"), 1, SIZE),
    Layer("clarity", Kind.OUTPUT, ("spectrum1", "spectrum2"), 1, 1),
]
# Only for training. It makes the deep layers learn voices, but fits the training voices too closely
# to be of use on others.
TRAITS = Layer("traits", Kind.HIDDEN, ("sound4", "sound2"), 1, 768)


def inputs(timbres: Tensor) -> dict[str, Tensor]:
    """Deal [batch, frames, timbre] into the network's inputs, two frames a step."""
    pairs = timbres[:, : timbres.shape[1] // 2 * 2].unflatten(1, (-1, 2))
    spectra, lines = pairs.split([2 * native.MEL_BANDS, native.LINE_SIZE], 3)
    return {
        f"{name}{turn + 1}": part[:, :, turn]
        for name, part in (("spectrum", spectra), ("line", lines))
        for turn in range(2)
    }


def last_sources(graph: Graph, timbres: Tensor) -> Tensor:
    """The mean, over time, of what the embedding layer sees."""
    values = graph(inputs(timbres), "bandwise")
    return torch.cat([values[name].mean(1) for name in graph.layers["embedding"].sources], 1)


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


class Head(nn.Module):
    """Softmax over the voices with an additive margin (Wang et al., 2018), and distillation."""

    def __init__(self, size: int, count: int) -> None:
        super().__init__()
        self.norm = nn.BatchNorm1d(size, eps=1e-3, affine=False)
        self.project = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(size, HEAD, bias=False))
        self.pupil = nn.Linear(size, teacher.SIZE)
        self.voices = nn.Parameter(0.1 * torch.randn(count, HEAD))

    def forward(self, values: Tensor, labels: Tensor, taught: Tensor) -> Tensor:
        values = self.norm(values)
        cosines = functional.normalize(self.project(values)) @ self.voices.T
        cosines = cosines / torch.linalg.vector_norm(self.voices, dim=1)
        cosines = cosines - MARGIN * functional.one_hot(labels, len(self.voices))
        miss = 1 - functional.cosine_similarity(self.pupil(values), taught).mean()
        return functional.cross_entropy(SHARPNESS * cosines, labels) + DISTILLATION * miss


class Classifier(nn.Module):
    def __init__(self, count: int) -> None:
        super().__init__()
        self.graph = Graph(LAYERS)
        for name in ("embedding", "clarity"):
            self.graph.convolutions[name].requires_grad_(False)
        self.traits = Convolution(TRAITS, sum(self.graph.depths(TRAITS)))
        self.traits_head = Head(TRAITS.size, count)
        self.bandwise_head = Head(self.graph.layers["bandwise"].size, count)

    def forward(self, timbres: Tensor, labels: Tensor, taught: Tensor) -> dict[str, Tensor]:
        values = self.graph(inputs(timbres), "bandwise")
        traits = self.traits([values[name] for name in TRAITS.sources])
        return {
            "traits": self.traits_head(traits.mean(1), labels, taught),
            "bandwise": self.bandwise_head(values["bandwise"].mean(1), labels, taught),
        }


def set_layer(graph: Graph, name: str, weight: Tensor, bias: Tensor) -> None:
    state = {"weight": weight[:, :, None, None], "bias": bias}
    graph.convolutions[name].conv.load_state_dict(state)


def set_clarity(graph: Graph) -> None:
    """The voice's mean share of the mixture, in the bands that a telephone carries."""
    weight = torch.zeros(2, GROUPS, 2, 4)
    weight[:, 2:16, 1] = 1
    set_layer(graph, "clarity", weight.view(1, -1) / (weight.sum() * WHOLE_SHARE), torch.zeros(1))


def whiten(graph: Graph, pool: list[takes.Take], lesson: teacher.Lesson) -> None:
    """Fit the last layer, on the singing voices and a few of the speaking ones.

    Whitening magnifies rounding errors into an offset that makes all voices alike, so the layer is
    fitted and centred behind the rounded network.
    """
    spoken = sorted({take.identity[1] for take in pool if take.identity[0] == "speech"})
    left_out = set(spoken) - set(spoken[::WHITENING_SPEAKERS_EVERY])
    chosen = [
        take
        for take in pool
        if take.identity[1] not in left_out and len(take.timbres) >= WHITENING_FRAMES
    ][-WHITENING_TAKES:]
    crops = torch.from_numpy(np.stack([take.timbres[:WHITENING_FRAMES] for take in chosen]))
    shipped = graph.as_shipped()
    values = torch.cat([last_sources(shipped, part) for part in crops.split(32)])
    people = [str(lesson.person(take.identity)) for take in chosen]
    labels = torch.from_numpy(np.unique(people, return_inverse=True)[1])
    weight = calibration.discriminant(values, labels, SIZE)
    set_layer(graph, "embedding", weight, torch.zeros(SIZE))
    rounded = graph.as_shipped().convolutions["embedding"].conv.weight.flatten(1)
    set_layer(graph, "embedding", weight, -rounded @ values.mean(0))


def finish(graph: Graph, songs: list[calibration.Song], ear: native.Ear, path: Path) -> None:
    """Calibrate, and write the weight file."""
    shipped = graph.as_shipped()

    def outputs(timbres: Tensor) -> tuple[Tensor, Tensor]:
        values = shipped(inputs(timbres[None]))
        return values["embedding"][0], values["clarity"][0, :, 0]

    trials = calibration.trials(songs, outputs, np.random.default_rng(0))
    terms = calibration.evidence_terms(trials)
    print("calibration:", terms.tolist())
    path.write_bytes(graph.export({"calibration": terms}))
    example = ear.hear(vectors.sound(2 * vectors.FRAMES))[0]
    vectors.write(shipped, inputs(example[None]), path.with_suffix(".vectors"))


def main() -> None:
    parser = fit.arguments(__doc__, steps=20000)
    parser.add_argument("--models", type=Path, default=Path("models"))
    parser.add_argument("--shards", type=int, default=44, help="of 2,000 takes each")
    options = parser.parse_args()
    sounds = corpus.load(options.data, options.work / "corpus.pickle")
    transposed = transpose.load(sounds, options.work / "transposed.pickle")
    pool = takes.load(sounds, transposed, options.models, options.work, range(options.shards))
    lesson = teacher.load(sounds, options.work / "teacher.pickle")
    people = sorted({lesson.person(identity) for identity in takes.identities(sounds)})
    numbers = {person: i for i, person in enumerate(people)}
    torch.manual_seed(options.seed)
    model = Classifier(len(numbers))

    def losses(rng: Generator) -> dict[str, Tensor]:
        chosen = [pool[i] for i in rng.integers(len(pool), size=BATCH)]
        timbres = recoloured(torch.stack([crop(take, rng) for take in chosen]), rng)
        labels = torch.tensor([numbers[lesson.person(take.identity)] for take in chosen])
        taught = torch.stack([lesson.vectors[take.identity] for take in chosen])
        terms: dict[str, Tensor] = model(*(t.to(options.device) for t in (timbres, labels, taught)))
        return terms

    fit.fit(model, losses, options, model.graph.export)
    ear = native.Ear(options.models)
    songs = calibration.songs(sounds, ear, np.random.default_rng(options.seed))
    with torch.no_grad():
        graph = model.graph.cpu().eval()
        set_clarity(graph)
        whiten(graph, pool, lesson)
        finish(graph, songs, ear, options.output)


if __name__ == "__main__":
    main()
