"""What can stand for a recording."""

import os
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from whosings import _native, _structs
from whosings._errors import UsageError

MAX_CHANNELS = 64
Floats = NDArray[np.float32]
PathLike = str | os.PathLike[str]


@dataclass(frozen=True, eq=False)
class Samples:
    """Sound in memory: floats from -1 to 1, or 8-, 16- or 32-bit PCM.

    The shape is (frames,), (frames, channels) as soundfile gives, or (channels, frames) as librosa
    does: the longer axis is time. `name` is what results call it.
    """

    array: ArrayLike
    sample_rate: int
    name: str = "samples"


Audio = PathLike | Samples | bytes
"""A path, samples, or the bytes of a whole file."""
Recordings = Audio | Iterable[Audio]


def flatten(arguments: Iterable[Recordings]) -> list[Audio]:
    """Where several recordings are taken, any argument may be a list of them."""
    flat: list[Audio] = []
    for argument in arguments:
        if isinstance(argument, str | bytes) or not isinstance(argument, Iterable):
            flat.append(argument)
        elif isinstance(argument, np.ndarray) and argument.dtype.kind not in "OU":
            raise UsageError("an array of samples needs its rate: Samples(array, sample_rate)")
        else:
            flat.extend(argument)
    return flat


def refuse_folder(audio: Audio) -> None:
    if isinstance(audio, str | os.PathLike) and os.path.isdir(audio):
        raise UsageError(f"{audio} is a folder, and this call takes one recording")


def name_of(audio: Audio) -> str:
    """What results call a recording."""
    if isinstance(audio, Samples):
        return audio.name
    return "audio" if isinstance(audio, bytes) else os.fspath(audio)


def as_floats(samples: ArrayLike) -> Floats:
    array = np.asarray(samples)
    if array.dtype == np.uint8:
        array = (array.astype(np.float32) - 128) / 128
    elif array.dtype.kind == "i" and array.itemsize <= 4:
        array = array.astype(np.float32) / 2.0 ** (8 * array.itemsize - 1)
    elif array.dtype.kind != "f":
        raise UsageError(f"samples must be floats or 8-, 16- or 32-bit PCM, not {array.dtype}")
    return np.require(array, np.float32, ["C", "A"])


def as_rate(sample_rate: float) -> int:
    if not 0 < sample_rate < 2**31 or sample_rate != int(sample_rate):
        raise UsageError(f"a sample rate is a positive whole number of Hz, not {sample_rate}")
    return int(sample_rate)


def _interleaved(samples: ArrayLike) -> Floats:
    array = np.asarray(samples)
    if array.ndim not in (1, 2) or (array.ndim == 2 and min(array.shape) > MAX_CHANNELS):
        raise UsageError(f"samples must be frames of up to 64 channels, not of shape {array.shape}")
    if array.ndim == 1:
        return as_floats(array[:, None])
    return as_floats(array.T if array.shape[1] > array.shape[0] > 0 else array)


def to_native(audio: Audio, keep: list[object]) -> _structs.whosings_audio:
    """`keep` takes what the result points to, and must last as long as the call."""
    if isinstance(audio, Samples):
        array = _interleaved(audio.array)
        keep.append(array)
        return _structs.whosings_audio(
            path=_native.encode(audio.name),
            samples=array.ctypes.data,
            frame_count=array.shape[0],
            sample_rate=as_rate(audio.sample_rate),
            channel_count=array.shape[1],
        )
    if isinstance(audio, bytes):
        keep.append(audio)
        return _structs.whosings_audio(bytes=audio, size=len(audio))
    if isinstance(audio, str | os.PathLike):
        return _structs.whosings_audio(path=_native.encode(audio), has_descriptor=audio == "-")
    raise UsageError(
        f"a recording is a path, bytes or Samples(array, sample_rate), not {type(audio).__name__}"
    )
