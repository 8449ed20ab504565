"""Fine-tune the start of Whisper's encoder to tell singers apart, behind the voice network."""

import math
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from . import fit, identities, native, vectors
from .graph import floats
from .transformer import TRAITS, WINDOW, Transformer

RATE = 2e-4
HEAD_RATES = (5e-4, 2e-3)  # of its projection, and of its voices
SAMPLE_TAKES = 64  # which set the ranges of the 7-bit values


def recoloured(spectra: Tensor, rng: Generator) -> Tensor:
    gains_db = identities.equalisers_db(spectra, native.ENCODER_BANDS, rng)
    return spectra + gains_db.repeat(1, 1, 2) * (math.log(10) / 10)


@torch.no_grad()
def write_vectors(model: Transformer, ear: native.Ear, path: Path) -> None:
    """A window, and the means of its traits, for tests/nn/test_encoder.c."""
    window = torch.tensor(
        ear.hear(vectors.sound(2 * WINDOW)).spectra[None, : vectors.FRAMES]
    ).float()
    assert window.shape[1] == vectors.FRAMES
    seen = model.cpu()(window)
    path.write_bytes(floats(window) + b"".join(floats(seen[name].mean(1)) for name in TRAITS))


def main() -> None:
    parser = fit.arguments(__doc__, steps=5000, batch=48)
    identities.add_arguments(parser, shards=32)
    options = parser.parse_args()
    pool = identities.Pool(options)
    torch.manual_seed(options.seed)
    model, head = Transformer(), identities.Head(native.ENCODER_TRAITS, pool)
    rng = np.random.default_rng(options.seed)
    sample = pool.crops(np.arange(SAMPLE_TAKES), WINDOW, rng).spectra

    def traits(crops: identities.Crops, rng: Generator) -> Tensor:
        bands = recoloured(crops.spectra, rng)
        with fit.quick_precision(options):
            return model.traits(bands)

    def losses(rng: Generator) -> dict[str, Tensor]:
        return {"identity": head.loss(traits, options.batch, rng)}

    def start() -> None:
        if options.start_from:
            model.adopt(options.start_from.read_bytes())
        else:
            model.inherit()
        head.settle(traits, rng)

    both = nn.ModuleList([model, head]).to(options.device)
    groups = zip(
        (model.parameters(), head.projection, head.voices), (RATE, *HEAD_RATES), strict=True
    )
    adam = torch.optim.Adam(
        [{"params": p, "lr": lr} for p, lr in groups], betas=(0.9, 0.98), fused=True
    )
    run = fit.Run(both, [adam], losses, lambda: model.export(sample), start)
    if fit.fit(run, options):
        write_vectors(model, native.Ear(options.models), options.output.with_suffix(".vectors"))


if __name__ == "__main__":
    main()
