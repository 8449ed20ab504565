"""Train the embedding network behind the voice network and the encoder in --models, fit its last
layer, and calibrate it. With --start-from and --steps 0, it only does the last two.

The network gives a vector for each two voiced frames. A recording's embedding is their sum, so the
embedding of any stretch can be summed from its parts.
"""

import argparse

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from . import adopt, calibration, fit, heard, identities, native, renditions, vectors, whitening
from .calibration import Song
from .graph import STEP, Convolution, Graph, Kind, Layer

SIZE = 512
GROUPS = native.MEL_BANDS // 4
LEVEL_STEP_DB = 0.6
WHOLE_SHARE = 64 * STEP
AUDIBLE_LEVEL = 16 * STEP  # about 62 dB under the whole voice
ROW_SECONDS = 4
FOLDS = 3

LAYERS = [
    Layer("spectrum1", Kind.INPUT, (), GROUPS, 8),
    Layer("line1", Kind.INPUT, (), 1, native.LINE_SIZE),
    Layer("spectrum2", Kind.INPUT, (), GROUPS, 8),
    Layer("line2", Kind.INPUT, (), 1, native.LINE_SIZE),
    Layer("traits", Kind.INPUT, (), 1, native.ENCODER_TRAITS),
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
    Layer("embedding", Kind.OUTPUT, ("sound1", "bandwise", "traits"), 1, SIZE),
    Layer("quality", Kind.OUTPUT, ("spectrum1", "spectrum2"), 1, 2),
]
# Only for training. It makes the deep layers learn voices, but fits the training voices too closely
# to be of use on others.
DEEP = Layer("deep", Kind.HIDDEN, ("sound4", "sound2"), 1, 768)


def inputs(timbres: Tensor) -> dict[str, Tensor]:
    """Deal [batch, frames, timbre] into the network's inputs, two frames a step."""
    pairs = timbres[:, : timbres.shape[1] // 2 * 2].unflatten(1, (-1, 2))
    spectra, lines = pairs.split([2 * native.MEL_BANDS, native.LINE_SIZE], 3)
    return {
        f"{name}{turn + 1}": part[:, :, turn]
        for name, part in (("spectrum", spectra), ("line", lines))
        for turn in range(2)
    }


def recoloured(timbres: Tensor, rng: Generator) -> Tensor:
    """Give each example a new equaliser, and hide a few of its bands."""
    timbres = timbres.float()
    spectra = timbres[..., : 2 * native.MEL_BANDS].unflatten(2, (GROUPS, 2, 4))
    curve_db = identities.equalisers_db(timbres, native.MEL_BANDS, rng)
    levels = spectra[:, :, :, 0].flatten(2)
    shares = (levels * (LEVEL_STEP_DB * np.log(10) / 10)).softmax(2)
    louder_db = 10 * (shares * 10 ** (curve_db / 10)).sum(2, keepdim=True).log10()
    moved = torch.where(levels > 0, levels + (curve_db - louder_db) / LEVEL_STEP_DB, 0)
    spectra[:, :, :, 0] = moved.clamp(0, 127).unflatten(2, (GROUPS, 4))
    first = rng.integers(2 * GROUPS, size=(len(timbres), 1))  # half of them hide nothing
    places = np.arange(GROUPS) - first
    is_hidden = (places >= 0) & (places < rng.integers(1, 3, first.shape))
    spectra.masked_fill_(identities.beside(spectra, is_hidden)[:, None, :, None, None], 0)
    return timbres


def train(graph: Graph, options: argparse.Namespace) -> bool:
    """The convolutions learn alone, so that they err in other ways than the encoder does."""
    deep = Convolution(DEEP, sum(graph.depths(DEEP)))
    size = DEEP.size + graph.layers["bandwise"].size
    head = identities.Head(size, identities.Pool(options))

    def traits(crops: identities.Crops, rng: Generator) -> Tensor:
        timbres = recoloured(crops.timbres, rng)
        with fit.quick_precision(options):
            values = graph(inputs(timbres), "bandwise")
            parts = deep([values[name] for name in DEEP.sources]), values["bandwise"]
        return torch.cat([part.mean(1).float() for part in parts], 1)

    def losses(rng: Generator) -> dict[str, Tensor]:
        return {"identity": head.loss(traits, options.batch, rng)}

    run = fit.graph_run(nn.ModuleList([graph, deep, head]), losses, options)
    return fit.fit(run, options)


def set_quality(graph: Graph) -> None:
    """The voice's mean share of the mixture in the bands that a telephone carries, and its level
    above them."""
    weight = torch.zeros(2, 2, GROUPS, 2, 4)
    weight[0, :, 2:16, 1] = 1 / WHOLE_SHARE
    weight[1, :, 17:, 0] = 1 / AUDIBLE_LEVEL
    weight = weight.flatten(1)
    weight /= weight.count_nonzero(1)[:, None]
    graph.set_output("quality", weight, torch.zeros(weight.shape[1]), torch.zeros(2))


def all_inputs(encoder: int, voiced: native.Voiced) -> dict[str, Tensor]:
    traits = native.traits(encoder, voiced)[None]
    return inputs(torch.from_numpy(voiced.timbres)[None]) | {"traits": traits}


def seconds(graph: Graph, encoder: int, voiced: native.Voiced) -> tuple[Tensor, Tensor]:
    """For each second, the means of what the last layer sees, and of the qualities.

    Whitening magnifies rounding errors into an offset that makes all voices alike, so these are the
    rounded networks' values.
    """
    values = graph(all_inputs(encoder, voiced), as_shipped=True)
    sources = torch.cat([values[name][0] for name in graph.layers["embedding"].sources], 1)
    qualities = values["quality"][0].clamp(0, 1)
    weights = qualities[:, :1]

    def means(steps: Tensor) -> Tensor:
        parts = steps.tensor_split(max(1, round(len(steps) / calibration.STEPS_A_SECOND)))
        return torch.stack([part.mean(0) for part in parts])

    return means(sources * weights) / means(weights).clamp(min=1e-3), means(qualities)


def last_layer(songs: list[Song]) -> tuple[Tensor, Tensor]:
    """Return its weight and its centre. Each network is whitened apart, into half of the values."""
    rows, people = [], []
    for song in songs:
        for part in song.values.tensor_split(max(1, len(song.values) // ROW_SECONDS)):
            rows.append(part.mean(0))
            people.append(f"{song.singer} {song.shift}")
    values, labels = torch.stack(rows), torch.from_numpy(np.unique(people, return_inverse=True)[1])
    halves = values.tensor_split([-native.ENCODER_TRAITS], 1)
    weights = [whitening.projection(half, labels, SIZE // 2) for half in halves]
    return torch.block_diag(*weights), values.mean(0)  # type: ignore[no-untyped-call]


def projected(songs: list[Song], weight: Tensor, centre: Tensor) -> list[Song]:
    return [
        song.with_values((song.values - centre) @ weight.T * song.qualities[:, :1])
        for song in songs
    ]


def finish(graph: Graph, songs: list[Song], rng: Generator) -> dict[str, Tensor]:
    """Set the last layer, and return the cohort and the calibration.

    The calibration's trials use last layers that were fitted without the enrolled singer.
    """
    singers = list(rng.permutation(sorted({song.singer for song in songs})))
    cohort = calibration.cohort(songs, rng)
    trials = []
    for fold in range(FOLDS):
        unseen = set(singers[fold::FOLDS])
        layer = last_layer([song for song in songs if song.singer not in unseen])
        trials.append(calibration.trials(projected(songs, *layer), cohort, unseen, rng))
    weight, centre = last_layer(songs)
    graph.set_output("embedding", weight, centre, torch.zeros(SIZE))
    members = projected([songs[index] for index in cohort], weight, centre)
    return {
        "cohort": functional.normalize(torch.stack([song.values.sum(0) for song in members])),
        "calibration": calibration.terms(torch.cat(trials), songs),
    }


def heard_songs(graph: Graph, encoder: int, options: argparse.Namespace) -> list[Song]:
    found = heard.parts("renditions", renditions.heard, len(renditions.PARTS), options)
    return [Song.of(rendition, *seconds(graph, encoder, rendition.voiced)) for rendition in found]


def main() -> None:
    parser = fit.arguments(__doc__, steps=24000, batch=48)
    identities.add_arguments(parser, shards=32)
    options = parser.parse_args()
    torch.manual_seed(options.seed)
    graph = Graph(LAYERS)
    for name in "embedding", "quality":
        graph.convolutions[name].requires_grad_(False)
    if options.steps == 0:
        adopt.as_it_is(graph, options.start_from.read_bytes())
    elif not train(graph, options):
        return
    with torch.no_grad():
        set_quality(graph.cpu().eval())
        encoder = native.network(options.models, "encoder")
        arrays = finish(
            graph, heard_songs(graph, encoder, options), np.random.default_rng(options.seed)
        )
    print("calibration:", [round(term, 2) for term in arrays["calibration"].tolist()])
    options.output.parent.mkdir(parents=True, exist_ok=True)
    options.output.write_bytes(graph.export(arrays))
    example = native.Ear(options.models).hear(vectors.sound(3 * vectors.FRAMES))
    vectors.write(
        graph,
        all_inputs(encoder, example[: 2 * vectors.FRAMES]),
        options.output.with_suffix(".vectors"),
    )


if __name__ == "__main__":
    main()
