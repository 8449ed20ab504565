"""The declarations of include/whosings/, for ctypes, which releases the GIL in every call."""

import ctypes
import os
from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    c_bool,
    c_char_p,
    c_double,
    c_int,
    c_int64,
    c_size_t,
)
from ctypes import c_void_p as Pointer
from pathlib import Path
from typing import Any

from whosings._errors import DatabaseError, Error, InputError, ModelError, OutputError, UsageError

SOME_FILES = 8
WARNING, FILE_ERROR = 1, 2
_EXCEPTIONS: dict[int, type[Exception]] = {
    1: UsageError,
    2: InputError,
    3: OutputError,
    4: DatabaseError,
    5: ModelError,
    6: MemoryError,
}


class Failure(Structure):
    _fields_ = [("code", c_int), ("message", ctypes.c_char * 1024)]

    def exception(self) -> Exception:
        kind = _EXCEPTIONS.get(self.code, Error)
        return kind(self.message.decode(errors="backslashreplace"))


class Audio(Structure):
    _fields_ = [
        ("path", c_char_p),
        ("bytes", c_char_p),
        ("size", c_size_t),
        ("samples", Pointer),
        ("frame_count", c_size_t),
        ("sample_rate", c_int),
        ("channel_count", c_int),
        ("has_descriptor", c_bool),
        ("descriptor", c_int),
        ("offset", c_int64),
    ]


class Settings(Structure):
    _fields_ = [
        ("database", c_char_p),
        ("models", c_char_p),
        ("method", c_char_p),
        ("separation", c_char_p),
        ("threshold", c_double),
        ("thread_count", c_int),
    ]


class Pitch(Structure):
    _fields_ = [("time_s", c_double), ("hz", c_double), ("confidence", c_double)]


class Segment(Structure):
    _fields_ = [
        ("start_s", c_double),
        ("end_s", c_double),
        ("singer", c_char_p),
        ("probability", c_double),
    ]


Write = CFUNCTYPE(c_int, Pointer, Pointer, c_size_t)
Message = CFUNCTYPE(None, Pointer, c_int, c_char_p)
TakePath = CFUNCTYPE(None, Pointer, c_char_p)
TakePitch = CFUNCTYPE(None, Pointer, POINTER(Pitch))
TakeSegment = CFUNCTYPE(None, Pointer, POINTER(Segment))


class Callbacks(Structure):
    _fields_ = [("context", Pointer), ("write", Write), ("message", Message), ("progress", Pointer)]


class StreamSettings(Structure):
    _fields_ = [
        ("sample_rate", c_int),
        ("channel_count", c_int),
        ("context", Pointer),
        ("pitch", TakePitch),
        ("segment", TakeSegment),
    ]


# Each of these also takes a Failure, and returns a code.
_FALLIBLE: dict[str, list[Any]] = {
    "job_new": [c_char_p, POINTER(Pointer)],
    "job_set": [Pointer, c_char_p, c_char_p],
    "job_set_file": [Pointer, c_char_p, POINTER(Audio)],
    "job_add_argument": [Pointer, c_char_p],
    "job_add_audio": [Pointer, POINTER(Audio)],
    "job_run": [Pointer, POINTER(Callbacks)],
    "list_folder": [c_char_p, TakePath, Pointer],
    "stream_open": [POINTER(Settings), POINTER(StreamSettings), POINTER(Pointer)],
    "stream_feed": [Pointer, Pointer, c_size_t],
    "stream_finish": [Pointer],
}


def _load() -> ctypes.CDLL:
    try:
        loaded = ctypes.CDLL(str(Path(__file__).with_name("libwhosings.so")))
    except OSError as error:
        raise ImportError(f"{error}; docs/install.md lists the libraries that it needs") from error
    for name, arguments in _FALLIBLE.items():
        getattr(loaded, f"whosings_{name}").argtypes = [*arguments, POINTER(Failure)]
    for name in ("job_cancel", "job_free", "stream_close"):
        function = getattr(loaded, f"whosings_{name}")
        function.argtypes, function.restype = [Pointer], None
    loaded.whosings_version.restype = c_char_p
    loaded.whosings_silence_libraries()
    return loaded


library = _load()


def call(name: str, *arguments: object) -> None:
    """Calls one of the fallible functions, and raises its failure."""
    failure = Failure()
    if getattr(library, f"whosings_{name}")(*arguments, failure):
        raise failure.exception()


def encode(text: str | os.PathLike[str]) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise UsageError(f"{text!r} holds a zero byte")
    return encoded


def version() -> str:
    return str(library.whosings_version().decode())
