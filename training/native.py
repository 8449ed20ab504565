"""The C library's features, so that training and the product compute the same ones.

Build them with `cmake --build build --target whosings_training`. $WHOSINGS_BUILD names another
build folder.
"""

import ctypes
import os
import zlib
from dataclasses import dataclass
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
LOWEST_MIDI = 28
SEMITONES = 64
PITCH_BINS = 4 * SEMITONES
HARMONIC_FEATURES = 18 * PITCH_BINS
MEL_BANDS = 80
LINE_SIZE = 24
COURSE_SIZE = 8
TIMBRE_SIZE = 2 * MEL_BANDS + LINE_SIZE
ENCODER_BANDS = 80
ENCODER_TRAITS = 1024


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


def band_products(first: Tensor, second: Tensor) -> Tensor:
    """Return the real inner products of two spectra, band by band."""
    products = torch.empty(*first.shape[:-2], BANDS)
    call("band_products", first, second, products.numel() // BANDS, products)
    return products


def network(models: Path, name: str) -> int:
    handle = torch.zeros(1, dtype=torch.int64)
    call("network", bytes(models), name.encode(), handle)
    return int(handle)


@dataclass
class Voiced:
    """What the embedding sees of a sound's voiced frames."""

    timbres: NDArray[np.uint8]
    spectra: NDArray[np.float16]  # the encoder's

    def __len__(self) -> int:
        return len(self.timbres)

    def __getitem__(self, frames: slice | NDArray[np.int64]) -> "Voiced":
        return Voiced(self.timbres[frames], self.spectra[frames])


def traits(encoder: int, voiced: Voiced) -> Tensor:
    """Return the encoder's bytes for each two frames."""
    result = torch.empty(len(voiced) // 2, ENCODER_TRAITS, dtype=torch.uint8)
    call("traits", encoder, torch.from_numpy(voiced.spectra).float(), len(voiced), result)
    return result


class Ear:
    """The voice network in `models`, and the other networks' features behind it."""

    def __init__(self, models: Path) -> None:
        self.handle = network(models, "voice")
        # Whatever is cached of its hearing carries this in its name.
        self.name = f"{zlib.crc32((models / 'voice.weights').read_bytes()):08x}"

    def separate(self, samples: NDArray[np.float32]) -> tuple[Tensor, Tensor, Tensor]:
        """Return the voice, and each frame's likeliest pitch and probability of a voice."""
        count = len(samples) // HOP + 1
        masked = torch.zeros(count, BINS, 2)
        pitch_hz, confidence = torch.zeros(2, count)
        sound = torch.from_numpy(np.ascontiguousarray(samples, np.float32))
        call("separate", self.handle, sound, len(sound), masked, pitch_hz, confidence)
        window = torch.hann_window(WINDOW)
        frames = torch.view_as_complex(masked).T
        return (
            torch.istft(frames, WINDOW, HOP, window=window, length=len(sound)),
            pitch_hz,
            confidence,
        )

    def hear(self, samples: NDArray[np.float32]) -> Voiced:
        room, count = len(samples) // HOP + 1, torch.zeros(1, dtype=torch.int64)
        timbres = torch.empty(room, TIMBRE_SIZE, dtype=torch.uint8)
        spectra = torch.empty(room, 2 * ENCODER_BANDS)
        sound = torch.from_numpy(np.ascontiguousarray(samples, np.float32))
        call("voiced", self.handle, sound, len(sound), timbres, spectra, count)
        return Voiced(timbres[:count].clone().numpy(), spectra[:count].half().numpy())

    def cues(self, samples: NDArray[np.float32]) -> Tensor:
        """Return what the note network sees of each frame."""
        cues = torch.zeros(len(samples) // HOP + 1, TIMBRE_SIZE + COURSE_SIZE, dtype=torch.uint8)
        sound = torch.from_numpy(np.ascontiguousarray(samples, np.float32))
        call("cues", self.handle, sound, len(sound), cues)
        return cues
