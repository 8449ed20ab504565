"""The start of Whisper's encoder, as src/nn/encoder.c runs it.

Its norms have no gains, and its queries no scale: those are folded into the products.
"""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from . import adopt
from .graph import STEP, WEIGHT_LIMIT, Graph, Kind, Layer
from .native import ENCODER_BANDS

PRETRAINED = "openai/whisper-base"
REVISION = "e37978b90ca9030d5170a5c07aadb050351a65bb"
WIDTH = 512
HIDDEN = 2048
HEAD_SIZE = 64
WINDOW = 96
TAPS = 3
FLOOR = -18.42
DAMPING = 0.05
# Each product's inputs a frame, taps and outputs.
SHAPES = {
    "bands": (ENCODER_BANDS, TAPS, WIDTH),
    "halving": (WIDTH, TAPS, WIDTH),
    "heads1": (WIDTH, 1, 3 * WIDTH),
    "join1": (WIDTH, 1, WIDTH),
    "widen1": (WIDTH, 1, HIDDEN),
    "narrow1": (HIDDEN, 1, WIDTH),
    "heads2": (WIDTH, 1, 3 * WIDTH),
}
TRAITS = ("join1", "last")  # the inputs of these stages

Values = dict[str, Tensor]


def file_graph() -> Graph:
    layers = []
    for name, (inputs, taps, outputs) in SHAPES.items():
        layers.append(Layer(f"{name}_in", Kind.INPUT, (), 1, inputs * taps))
        layers.append(Layer(name, Kind.OUTPUT, (f"{name}_in",), 1, outputs))
    return Graph(layers)


def on_grid(weight: Tensor, inputs: Tensor) -> Tensor:
    """Round each row of weights, and make up for each error with those that are not yet rounded
    (GPTQ: Frantar et al., 2023)."""
    covariance = inputs.T.cov()
    covariance.diagonal().add_(DAMPING * covariance.diagonal().mean())
    spread = torch.linalg.cholesky(torch.linalg.inv(covariance.double()), upper=True).float()
    largest = weight.abs().argmax(1, keepdim=True)
    step = weight.gather(1, largest) / WEIGHT_LIMIT
    steps = (weight / step).T.contiguous()
    for index, row in enumerate(spread):
        miss = steps[index] - steps[index].round().clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT)
        steps[index:].addr_(row[index:] / row[index], miss, alpha=-1)
    return steps.T.scatter(1, largest, WEIGHT_LIMIT) * step


def windows(x: Tensor, taps: int, stride: int) -> Tensor:
    """Each frame beside its neighbours."""
    padded = functional.pad(x, (0, 0, taps // 2, taps // 2))
    return torch.cat([padded[:, tap : tap + x.shape[1] : stride] for tap in range(taps)], 2)


def levelled(bands: Tensor) -> Tensor:
    """From [batch, frames, 2 x bands] to what Whisper takes, as [batch, 2 x frames, bands]."""
    logs = bands.float().reshape(len(bands), -1, ENCODER_BANDS)
    level = logs.logsumexp((1, 2), keepdim=True) - math.log(logs.shape[1])
    return (logs - level).clamp(min=FLOOR) / (4 * math.log(10)) + 1.25


class Transformer(nn.Module):
    positions: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.products = {name: nn.Linear(i * taps, o) for name, (i, taps, o) in SHAPES.items()}
        self.parts = nn.ModuleDict(self.products)
        self.register_buffer("positions", torch.zeros(WINDOW, WIDTH))

    def forward(self, bands: Tensor) -> Values:
        """From [batch, frames, 2 x bands] to what goes into each stage."""
        seen: Values = {}

        def product(name: str, x: Tensor) -> Tensor:
            seen[name] = x
            y: Tensor = self.products[name](x)
            return y

        def convolved(name: str, x: Tensor, stride: int) -> Tensor:
            seen[name] = x
            return functional.gelu(self.products[name](windows(x, TAPS, stride)))

        def attended(name: str, x: Tensor) -> Tensor:
            heads = product(name, functional.layer_norm(x, (WIDTH,)))
            queries, keys, values = heads.unflatten(2, (3, -1, HEAD_SIZE)).permute(2, 0, 3, 1, 4)
            mixed = functional.scaled_dot_product_attention(queries, keys, values, scale=1)
            return mixed.transpose(1, 2).flatten(2)

        x = convolved("halving", convolved("bands", levelled(bands), 1), 2)
        x = x + self.positions[: x.shape[1]].to(x)
        x = x + product("join1", attended("heads1", x))
        hidden = functional.gelu(product("widen1", functional.layer_norm(x, (WIDTH,))))
        last = attended("heads2", x + product("narrow1", hidden))
        return seen | {"last": last}

    def traits(self, bands: Tensor) -> Tensor:
        """Their means over time."""
        seen = self(bands)
        return torch.cat([seen[name].mean(1).float() for name in TRAITS], 1)

    def set_product(self, name: str, weight: Tensor, bias: Tensor) -> None:
        self.products[name].load_state_dict({"weight": weight, "bias": bias})

    @torch.no_grad()
    def inherit(self) -> None:
        """Take Whisper's weights. Only a new run needs these two packages."""
        from huggingface_hub import hf_hub_download
        from safetensors.torch import load_file

        file = load_file(hf_hub_download(PRETRAINED, "model.safetensors", revision=REVISION))
        whisper = {name.removeprefix("model.encoder."): value for name, value in file.items()}

        def linear(name: str, norm: str = "") -> tuple[Tensor, Tensor]:
            weight = whisper[f"{name}.weight"]
            bias = whisper.get(f"{name}.bias", torch.zeros(len(weight)))
            if not norm:
                return weight, bias
            return weight * whisper[f"{norm}.weight"], bias + weight @ whisper[f"{norm}.bias"]

        for name, theirs in ("bands", "conv1"), ("halving", "conv2"):
            weight, bias = linear(theirs)
            self.set_product(name, weight.transpose(1, 2).flatten(1), bias)
        self.positions.copy_(whisper["embed_positions.weight"][:WINDOW])
        for block in 1, 2:
            at = f"layers.{block - 1}.self_attn"
            parts = [linear(f"{at}.{x}_proj", f"{at}_layer_norm") for x in "qkv"]
            weights, biases = zip(*parts, strict=True)
            scales = torch.tensor([HEAD_SIZE**-0.5, 1, 1]).repeat_interleave(WIDTH)
            weight, bias = torch.cat(weights) * scales[:, None], torch.cat(biases) * scales
            self.set_product(f"heads{block}", weight, bias)

        self.set_product("join1", *linear("layers.0.self_attn.out_proj"))
        self.set_product("widen1", *linear("layers.0.fc1", "layers.0.final_layer_norm"))
        self.set_product("narrow1", *linear("layers.0.fc2"))

    @torch.no_grad()
    def export(self, sample: Tensor) -> bytes:
        """Return the weight file. Each value's 7 bits span what it reaches over `sample`."""
        graph, arrays = file_graph(), {"positions": self.positions}
        for name, values in self(sample).items():
            low, high = values.flatten(0, 1).aminmax(dim=0)
            gain = 127 / (high - low).clamp(min=0.2 * float((high - low).median()))
            arrays[name] = torch.cat([gain, -low * gain])
            if name in SHAPES:
                taps, part = SHAPES[name][1], self.products[name]
                gain, low = (gain * STEP).repeat(taps), low.repeat(taps)
                inputs = windows(values, taps, 1).flatten(0, 1)
                scaled = ((inputs - low) * gain).cpu()
                weight = on_grid((part.weight / gain).cpu(), scaled)
                graph.set_output(name, weight, scaled.mean(0), part(inputs.mean(0)).cpu())
        return graph.export(arrays)

    @torch.no_grad()
    def adopt(self, data: bytes) -> None:
        layers, arrays = adopt.read(file_graph(), data)
        self.positions.copy_(arrays["positions"].view_as(self.positions))
        for name, (weight, bias) in layers.items():
            gain, offset = arrays[name].view(2, -1).repeat(1, SHAPES[name][1]) * STEP
            self.set_product(name, weight.flatten(1) * gain, bias + weight.flatten(1) @ offset)
