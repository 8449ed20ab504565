"""Networks as lists of layers that src/nn runs in 8-bit integers.

A tensor is [batch, frames, values]. A convolution views each of its sources' values as
[positions, channels], and joins their channels. Every hidden value lies in [0, CEILING], which the
C code holds in 7 bits. docs/training.md describes the weight file.
"""

import struct
import zlib
from dataclasses import dataclass
from enum import IntEnum

import torch
from torch import Tensor, nn
from torch.nn import functional

CEILING = 8.0
STEP = CEILING / 127
WEIGHT_LIMIT = 63  # four products of 127 x 63 still fit in 16 bits
BLOCK_CHANNELS, BLOCK_DEPTH = 16, 4  # of weights that the C code skips if all are zero
BIAS_LIMIT = 1e6  # the bias joins the integer sum
MAGIC = b"whosings weights"
VERSION = 1


class Kind(IntEnum):
    INPUT = 0
    HIDDEN = 1  # convolution, batch norm, clipped ReLU
    RESIDUAL = 2  # the same, added to its first source before the clip
    OUTPUT = 3  # convolution to floats
    SOFTMAX = 4  # of an output's whole frame, times CEILING
    MAXIMUM = 5  # over positions


@dataclass(frozen=True)
class Layer:
    name: str
    kind: Kind
    sources: tuple[str, ...] = ()
    positions: int = 1
    channels: int = 0
    width: int = 1  # taps along positions
    taps: int = 1  # taps along time
    dilation: int = 1
    ahead: int = 0  # how many of the taps lie in the future

    @property
    def size(self) -> int:
        return self.channels * (1 if self.kind == Kind.MAXIMUM else self.positions)


class Convolution(nn.Module):
    def __init__(self, layer: Layer, inputs: int) -> None:
        super().__init__()
        self.layer = layer
        self.before = (layer.taps - 1 - layer.ahead) * layer.dilation
        self.after = layer.ahead * layer.dilation
        self.conv = nn.Conv2d(
            inputs,
            layer.channels,
            (layer.taps, layer.width),
            dilation=(layer.dilation, 1),
            padding=(self.after, layer.width // 2),
            bias=layer.kind == Kind.OUTPUT,
        )
        norm = nn.BatchNorm1d if layer.positions == 1 else nn.BatchNorm2d
        self.norm = None if layer.kind == Kind.OUTPUT else norm(layer.channels)
        if self.norm and layer.kind == Kind.RESIDUAL:
            nn.init.constant_(self.norm.weight, 0.5)

    def joined(self, sources: list[Tensor]) -> Tensor:
        views = [source.unflatten(2, (self.layer.positions, -1)) for source in sources]
        x = views[0] if len(views) == 1 else torch.cat(views, 3)
        if self.before != self.after:
            x = functional.pad(x, (0, 0, 0, 0, self.before - self.after, 0))
        return x.permute(0, 3, 1, 2)

    def along_time(self, sources: list[Tensor]) -> Tensor:
        """With one position, a matrix product trains faster than the convolution."""
        frames = sources[0] if len(sources) == 1 else torch.cat(sources, 2)
        count = frames.shape[1]
        if self.layer.taps > 1:
            frames = functional.pad(frames, (0, 0, self.before, self.after))
            starts = range(0, self.before + self.after + 1, self.layer.dilation)
            frames = torch.cat([frames[:, start : start + count] for start in starts], 2)
        weight = self.conv.weight.permute(0, 2, 3, 1).flatten(1)
        return functional.linear(frames.flatten(0, 1), weight)

    def forward(self, sources: list[Tensor]) -> Tensor:
        y: Tensor
        if self.norm and self.layer.positions == 1:
            y = self.norm(self.along_time(sources)).unflatten(0, sources[0].shape[:2])
        else:
            y = self.conv(self.joined(sources))
            y = (self.norm(y) if self.norm else y).permute(0, 2, 3, 1).flatten(2)
        if self.layer.kind == Kind.RESIDUAL:
            y = y + sources[0]
        return functional.hardtanh(y, 0, CEILING) if self.layer.kind != Kind.OUTPUT else y.float()

    def folded(self) -> tuple[Tensor, Tensor]:
        """Return the weights as [channel, tap, width, input] and the bias, with the norm in."""
        weight = self.conv.weight.detach().permute(0, 2, 3, 1)
        if not self.norm:
            assert self.conv.bias is not None
            return weight, self.conv.bias.detach()
        assert self.norm.running_var is not None and self.norm.running_mean is not None
        gain = self.norm.weight.detach() / (self.norm.running_var + self.norm.eps).sqrt()
        bias = self.norm.bias.detach() - gain * self.norm.running_mean
        return weight * gain[:, None, None, None], bias

    def integers(self) -> tuple[Tensor, Tensor]:
        """Return the folded weights as the file holds them, and each channel's scale."""
        weight, bias = self.folded()
        scale = weight.abs().amax((1, 2, 3)).clamp(min=1e-12) / WEIGHT_LIMIT
        scale = scale.maximum(bias.abs() / (STEP * BIAS_LIMIT))
        return rounded(weight / scale[:, None, None, None]), scale


class Integer(nn.Module):
    """A convolution with the C code's arithmetic, to the bit.

    Nearly is not enough. One value that rounds the other way moves hundreds in the next layer, and
    after three layers the two sides' rounding errors are unrelated.
    """

    def __init__(self, source: Convolution) -> None:
        super().__init__()
        self.source = source
        integers, scale = source.integers()
        self.weight, self.scale = integers.permute(0, 3, 1, 2), scale * STEP
        self.bias = (source.folded()[1] / self.scale).round()

    def forward(self, sources: list[Tensor]) -> Tensor:
        conv, kind = self.source.conv, self.source.layer.kind
        x = (self.source.joined(sources) / STEP).round()
        sums = functional.conv2d(x, self.weight, self.bias, 1, conv.padding, conv.dilation)
        sums = sums.permute(0, 2, 3, 1)
        if kind == Kind.OUTPUT:
            return (sums * self.scale).flatten(2)
        y = (sums * (self.scale / torch.tensor(STEP))).round().flatten(2)
        if kind == Kind.RESIDUAL:
            y = y + (sources[0] / STEP).round()
        return y.clamp(0, 127) * STEP


class Graph(nn.Module):
    def __init__(self, layers: list[Layer]) -> None:
        super().__init__()
        self.layers = {layer.name: layer for layer in layers}
        self.convolutions = {
            layer.name: Convolution(layer, sum(self.depths(layer)))
            for layer in layers
            if layer.kind in (Kind.HIDDEN, Kind.RESIDUAL, Kind.OUTPUT)
        }
        self.parts = nn.ModuleDict(self.convolutions)
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def depths(self, layer: Layer) -> list[int]:
        return [self.layers[source].size // layer.positions for source in layer.sources]

    def forward(
        self, inputs: dict[str, Tensor], last: str = "", as_shipped: bool = False
    ) -> dict[str, Tensor]:
        """Return the values of every layer up to `last`, given the inputs as the C code's bytes."""
        is_short = torch.is_autocast_enabled(next(iter(inputs.values())).device.type)
        kind = torch.bfloat16 if is_short else torch.float32
        values = {name: tensor.to(kind) * STEP for name, tensor in inputs.items()}
        for name, layer in self.layers.items():
            sources = [values[source] for source in layer.sources]
            if name in self.convolutions:
                part = self.convolutions[name]
                values[name] = Integer(part)(sources) if as_shipped else part(sources)
            elif layer.kind == Kind.SOFTMAX:
                values[name] = (sources[0].softmax(2) * CEILING).to(kind)
            elif layer.kind == Kind.MAXIMUM:
                values[name] = sources[0].unflatten(2, (layer.positions, -1)).max(2).values
            if name == last:
                break
        return values

    @torch.no_grad()
    def set_output(self, name: str, weight: Tensor, centre: Tensor, value: Tensor) -> None:
        """Set a flat output layer, so that once rounded it gives `value` at `centre`."""
        part = self.convolutions[name]
        part.conv.load_state_dict({"weight": weight[:, :, None, None], "bias": value})
        integers, scale = part.integers()
        part.conv.load_state_dict({"bias": value - integers.flatten(1) @ centre * scale}, False)

    def multiply_adds(self) -> int:
        parts = self.convolutions.values()
        return sum(int(part.conv.weight.count_nonzero()) * part.layer.positions for part in parts)

    def export(self, arrays: dict[str, Tensor] | None = None) -> bytes:
        """Return the weight file, with any named arrays of floats that go with the network."""
        arrays = arrays or {}
        body = struct.pack("<III", VERSION, len(self.layers), len(arrays))
        for layer in self.layers.values():
            body += self.export_layer(layer)
        for name, array in arrays.items():
            body += struct.pack("<16sI", name.encode(), array.numel()) + floats(array)
        return MAGIC + struct.pack("<I", zlib.crc32(body)) + body

    def export_layer(self, layer: Layer) -> bytes:
        shape = layer.positions, layer.channels, layer.width, layer.taps, layer.dilation
        sources = [list(self.layers).index(source) for source in layer.sources]
        numbers = [layer.kind, *shape, layer.ahead, len(sources), *sources]
        data = struct.pack(f"<16s{len(numbers)}I", layer.name.encode(), *numbers)
        if layer.name not in self.convolutions:
            return data
        integers, scale = self.convolutions[layer.name].integers()
        data += floats(scale * STEP) + floats(self.convolutions[layer.name].folded()[1])
        for part in integers.split(self.depths(layer), 3):
            data += part.permute(1, 0, 2, 3).to(torch.int8).contiguous().cpu().numpy().tobytes()
        return data


def rounded(weight: Tensor) -> Tensor:
    """Round, passing each error on to the next tap, whose input is much the same."""
    taps = weight.flatten(1, 2)
    totals = taps.cumsum(1).round()
    steps = totals.diff(dim=1, prepend=torch.zeros_like(totals[:, :1]))
    return steps.clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT).reshape(weight.shape)


def floats(tensor: Tensor) -> bytes:
    return tensor.detach().cpu().numpy().astype("<f4").tobytes()
