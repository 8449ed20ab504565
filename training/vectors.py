"""Store a network's inputs and PyTorch's outputs, for tests/nn/test_pass.c to hold C against.

The file is each input and output layer's frames, in the network's order, as bytes and as
little-endian floats. The sound is synthetic, so the file holds no one's voice.
"""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from .corpus import HOP, RATE, Floats
from .graph import Graph, Kind, floats

FRAMES = 40


def sound(frame_count: int) -> Floats:
    """A vowel with vibrato over a chord and some noise."""
    time_s = np.arange(frame_count * HOP) / RATE
    pitch_hz = 220 * 2 ** ((0.5 * np.sin(2 * np.pi * 5.5 * time_s) + 2 * np.tanh(time_s * 4)) / 12)
    phase = 2 * np.pi * np.cumsum(pitch_hz) / RATE
    samples = np.random.default_rng(0).normal(0, 0.01, len(time_s))
    for harmonic in range(1, 28):
        formants = (1 / (1 + ((harmonic * pitch_hz - hz) / 120) ** 2) for hz in (650, 1100, 2700))
        samples += (0.3 + 2 * sum(formants)) / harmonic * np.sin(harmonic * phase)
    for hz in (110, 164.8, 277.2, 659.3):
        samples += 0.2 * np.sin(2 * np.pi * hz * time_s)
    return samples.astype(np.float32)


def write(graph: Graph, inputs: dict[str, Tensor], path: Path) -> None:
    with torch.no_grad():
        values = graph.cpu().eval()(inputs, as_shipped=True)
    with path.open("wb") as file:
        for name, layer in graph.layers.items():
            if layer.kind == Kind.INPUT:
                assert inputs[name].shape[:2] == (1, FRAMES)
                file.write(inputs[name].numpy().tobytes())
            elif layer.kind == Kind.OUTPUT:
                file.write(floats(values[name]))
