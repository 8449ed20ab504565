"""The functions of include/whosings/, for ctypes, which releases the GIL in every call."""

import ctypes
import logging
import os
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from ctypes import POINTER, c_bool, c_char_p, c_int, c_int64, c_size_t, c_uint
from ctypes import c_void_p as Pointer
from pathlib import Path
from typing import Any

from whosings import _structs as c
from whosings._errors import (
    DatabaseError,
    Error,
    InputError,
    ModelError,
    OutputError,
    UsageError,
    WhosingsWarning,
)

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


def exception(failure: c.whosings_error) -> Exception:
    return _EXCEPTIONS.get(failure.code, Error)(decode(failure.message))


_Request, _Result, _Texts = POINTER(c.whosings_request), POINTER(Pointer), POINTER(c_char_p)
# Each of these also takes a whosings_error, and returns a code.
_FALLIBLE: dict[str, list[Any]] = {
    "open": [POINTER(c.whosings_settings), POINTER(Pointer)],
    "analyse": [
        Pointer,
        POINTER(c.whosings_audio),
        c_uint,
        POINTER(c.whosings_request),
        POINTER(Pointer),
    ],
    "save_audio": [POINTER(c.whosings_audio), c_char_p, c_bool],
    "list_singers": [Pointer, _Result],
    "list_recordings": [Pointer, c_char_p, _Result],
    "rename_singer": [Pointer, c_char_p, c_char_p],
    "remove_singers": [Pointer, _Texts, c_size_t],
    "remove_recordings": [Pointer, c_char_p, _Texts, c_size_t],
    "move_recordings": [Pointer, c_char_p, c_char_p, _Texts, c_size_t],
    "index": [Pointer, POINTER(c.whosings_indexing), _Request, _Result],
    "list_tracks": [Pointer, _Texts, c_size_t, _Request, _Result],
    "find": [Pointer, c_char_p, _Request, _Result],
    "find_like": [Pointer, POINTER(c.whosings_audio), _Request, _Result],
    "find_mistagged": [Pointer, _Request, _Result],
    "mark_tracks": [Pointer, c_char_p, c_int, POINTER(c_int64), c_size_t, _Request],
    "job_new": [c_char_p, POINTER(Pointer)],
    "job_set": [Pointer, c_char_p, c_char_p],
    "job_set_file": [Pointer, c_char_p, POINTER(c.whosings_audio)],
    "job_add_argument": [Pointer, c_char_p],
    "job_add_audio": [Pointer, POINTER(c.whosings_audio)],
    "job_run": [Pointer, POINTER(c.whosings_callbacks)],
    "list_folder": [c_char_p, c.TakePath, Pointer],
    "stream_open": [
        POINTER(c.whosings_settings),
        POINTER(c.whosings_stream_settings),
        POINTER(Pointer),
    ],
    "stream_feed": [Pointer, Pointer, c_size_t],
    "stream_finish": [Pointer],
}


def _load() -> ctypes.CDLL:
    try:
        loaded = ctypes.CDLL(str(Path(__file__).with_name("libwhosings.so")))
    except OSError as error:
        raise ImportError(f"{error}; docs/install.md lists the libraries that it needs") from error
    for name, arguments in _FALLIBLE.items():
        getattr(loaded, f"whosings_{name}").argtypes = [*arguments, POINTER(c.whosings_error)]
    for name in "close cancel analysis_free list_free job_cancel job_free stream_close".split():
        function = getattr(loaded, f"whosings_{name}")
        function.argtypes, function.restype = [Pointer], None
    loaded.whosings_version.restype = c_char_p
    loaded.whosings_silence_libraries()
    return loaded


library = _load()


def call(name: str, *arguments: object) -> None:
    """Calls one of the fallible functions, and raises its failure."""
    failure = c.whosings_error()
    if getattr(library, f"whosings_{name}")(*arguments, failure):
        raise exception(failure)


def encode(text: str | os.PathLike[str]) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise UsageError(f"{text!r} holds a zero byte")
    return encoded


def encode_optional(text: str | os.PathLike[str] | None) -> bytes | None:
    return None if text is None else encode(text)


def decode(text: bytes) -> str:
    return text.decode(errors="backslashreplace")


def call_interruptibly(
    name: str, *arguments: object, cancel: Callable[[], object]
) -> c.whosings_error:
    """Makes the call on another thread, so that this one can take Ctrl-C and cancel it."""
    failure = c.whosings_error()
    with ThreadPoolExecutor(1) as thread:
        try:
            thread.submit(
                lambda: getattr(library, f"whosings_{name}")(*arguments, failure)
            ).result()
        except BaseException:
            cancel()
            raise
    return failure


class Messages:
    """Collects the library's sentences, on whichever thread makes the call."""

    def __init__(self) -> None:
        said: list[tuple[int, str]] = []
        self.said = said
        self.callback = c.Message(lambda _, severity, text: said.append((severity, decode(text))))

    def pass_on(self, quiet: bool = False) -> list[str]:
        """Warns and logs, and gives the sentences about files that failed."""
        for severity, sentence in [] if quiet else self.said:
            if severity == WARNING:
                warnings.warn(sentence, WhosingsWarning, stacklevel=5)
            elif severity != FILE_ERROR:
                logging.getLogger("whosings").info(sentence)
        return [sentence for severity, sentence in self.said if severity == FILE_ERROR]


def version() -> str:
    return str(library.whosings_version().decode())
