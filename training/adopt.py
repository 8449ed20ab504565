"""Start a network from a weight file, to train it further or on other data."""

import struct
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from .graph import MAGIC, STEP, Convolution, Graph, Layer


class Reader:
    def __init__(self, data: bytes) -> None:
        self.data, self.offset = data, len(MAGIC) + 16

    def array(self, kind: str, count: int) -> Tensor:
        values = np.frombuffer(self.data, kind, count, self.offset)
        self.offset += values.nbytes
        return torch.from_numpy(values.astype(np.float32))

    def header(self, layer: Layer) -> None:
        name, *numbers = struct.unpack_from("<16s8I", self.data, self.offset)
        if (name.rstrip(b"\0").decode(), *numbers[:3]) != (
            layer.name,
            layer.kind,
            layer.positions,
            layer.channels,
        ):
            raise ValueError(f"the weight file has another layer in place of {layer.name}")
        self.offset += struct.calcsize(f"<16s{8 + len(layer.sources)}I")

    def weights(self, layer: Layer, depths: list[int]) -> tuple[Tensor, Tensor]:
        scale, bias = self.array("<f4", 2 * layer.channels).chunk(2)
        shape = layer.taps, layer.channels, layer.width
        parts = [self.array("i1", int(np.prod(shape)) * d).view(*shape, d) for d in depths]
        return torch.cat(parts, 3).permute(1, 3, 0, 2) * (scale / STEP)[:, None, None, None], bias


def read(graph: Graph, data: bytes) -> tuple[dict[str, tuple[Tensor, Tensor]], dict[str, Tensor]]:
    """Return each convolution's weight and bias, and the arrays."""
    reader, layers, arrays = Reader(data), {}, {}
    for name, layer in graph.layers.items():
        reader.header(layer)
        if name in graph.convolutions:
            layers[name] = reader.weights(layer, graph.depths(layer))
    while reader.offset < len(data):
        label, count = struct.unpack_from("<16sI", data, reader.offset)
        reader.offset += struct.calcsize("<16sI")
        arrays[label.rstrip(b"\0").decode()] = reader.array("<f4", count)
    return layers, arrays


def as_it_is(graph: Graph, data: bytes) -> None:
    """Take the weights with no thought of training them."""
    for name, (weight, bias) in read(graph, data)[0].items():
        part = graph.convolutions[name]
        part.conv.weight.data = weight
        if part.norm:
            variance = torch.full_like(bias, 1 - part.norm.eps)
            state = {"weight": torch.ones_like(bias), "bias": bias, "running_var": variance}
            part.norm.load_state_dict(state, strict=False)
        else:
            part.conv.load_state_dict({"bias": bias}, strict=False)


def unfold(part: Convolution, gain: Tensor, bias: Tensor) -> None:
    """On the next batch, set the batch norm so that it gives gain x + bias."""

    def settle(norm: nn.Module, inputs: tuple[Tensor]) -> None:
        assert part.norm
        variance, mean = torch.var_mean(inputs[0].float().transpose(0, 1).flatten(1), 1)
        state = {"running_mean": mean, "running_var": variance}
        state["weight"] = gain.to(mean) * (variance + part.norm.eps).sqrt()
        state["bias"] = gain.to(mean) * mean + bias.to(mean)
        norm.load_state_dict(state, strict=False)
        handle.remove()

    assert part.norm
    handle = part.norm.register_forward_pre_hook(settle)


def adopt(graph: Graph, data: bytes, run_a_batch: Callable[[], object]) -> None:
    for name, (weight, bias) in read(graph, data)[0].items():
        part = graph.convolutions[name]
        if not part.norm:
            part.conv.load_state_dict({"weight": weight, "bias": bias})
        elif part.conv.weight.requires_grad:
            # A norm makes the scale free. At unit length, the usual learning rate fits.
            gain = weight.flatten(1).norm(dim=1).clamp(min=1e-9)
            part.conv.load_state_dict({"weight": weight / gain[:, None, None, None]})
            unfold(part, gain, bias)
    with torch.no_grad(), torch.compiler.set_stance("force_eager"):
        run_a_batch()
