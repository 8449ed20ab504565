"""The C library's features, so that training and the product compute the same ones.

Build them with `cmake --build build --target whosings_training`. $WHOSINGS_BUILD names another
build folder.
"""

import ctypes
import os
from functools import cache
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

WINDOW = 1024
HOP = 320
BINS = WINDOW // 2 + 1
BANDS = 256
HARMONIC_FEATURES = 18 * 224
MEL_BANDS = 80
LINE_SIZE = 24
COURSE_SIZE = 8
TIMBRE_SIZE = 2 * MEL_BANDS + LINE_SIZE


@cache
def library() -> ctypes.CDLL:
    build = Path(os.environ.get("WHOSINGS_BUILD", "build"))
    return ctypes.CDLL(str(build.resolve() / "libwhosings_training.so"))


def call(name: str, *arguments: Tensor | int | bytes) -> None:
    """Call training_<name> in training/*.c. Tensors go as pointers, and numbers as sizes."""

    def converted(argument: Tensor | int | bytes) -> object:
        if isinstance(argument, Tensor):
            assert argument.is_contiguous()
            return ctypes.c_void_p(argument.data_ptr())
        return ctypes.c_size_t(argument) if isinstance(argument, int) else argument

    if code := getattr(library(), f"training_{name}")(*map(converted, arguments)):
        raise RuntimeError(f"training_{name} failed with code {code}")


def spectra(samples: NDArray[np.float32]) -> Tensor:
    """Return [frame, bin, real and imaginary]."""
    padded = torch.from_numpy(np.pad(samples.astype(np.float32, copy=False), WINDOW // 2))
    result = torch.empty(len(samples) // HOP, BINS, 2)
    call("spectra", padded, len(result), result)
    return result


def voice_features(frames: Tensor) -> tuple[Tensor, Tensor]:
    bands = torch.empty(len(frames), 2 * BANDS, dtype=torch.uint8)
    harmonics = torch.empty(len(frames), HARMONIC_FEATURES, dtype=torch.uint8)
    call("voice_features", frames, len(frames), bands, harmonics)
    return bands, harmonics


@cache
def band_starts() -> list[int]:
    return [library().training_band_start(band) for band in range(BANDS)]


def band_sums(bins: Tensor) -> Tensor:
    """Sum the last axis, of bins, into the mask's bands."""
    return torch.from_numpy(np.add.reduceat(bins.numpy(), band_starts(), axis=-1))


class Ear:
    """The voice network in `models`, and the other networks' features behind it."""

    def __init__(self, models: Path) -> None:
        handle = torch.zeros(1, dtype=torch.int64)
        call("voice_network", bytes(models), handle)
        self.handle = int(handle)

    def hear(self, samples: NDArray[np.float32]) -> tuple[Tensor, Tensor]:
        """Return each frame's timbre and pitch, both zero where there is no voice."""
        pitch_hz = torch.zeros(len(samples) // HOP + 1)
        timbres = torch.zeros(len(pitch_hz), TIMBRE_SIZE, dtype=torch.uint8)
        sound = torch.from_numpy(np.ascontiguousarray(samples, np.float32))
        call("timbres", self.handle, sound, len(sound), timbres, pitch_hz)
        return timbres, pitch_hz

    def cues(self, samples: NDArray[np.float32]) -> Tensor:
        """Return what the note network sees of each frame."""
        cues = torch.zeros(len(samples) // HOP + 1, TIMBRE_SIZE + COURSE_SIZE, dtype=torch.uint8)
        sound = torch.from_numpy(np.ascontiguousarray(samples, np.float32))
        call("cues", self.handle, sound, len(sound), cues)
        return cues
