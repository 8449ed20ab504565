"""Runs any command of the program."""

import ctypes
import json
import os
import weakref
from collections.abc import Iterable
from typing import Any

from whosings import _native, _structs
from whosings._audio import Audio, PathLike, Recordings, Samples, flatten, refuse_folder, to_native
from whosings._errors import SomeFilesFailed, UsageError

Record = dict[str, Any]


class _Job:
    """Lasts, with the sound that it points to, as long as any thread uses it."""

    def __init__(self, command: str) -> None:
        self._as_parameter_ = ctypes.c_void_p()
        self.keep: list[object] = []
        _native.call("job_new", _native.encode(command), self._as_parameter_)
        weakref.finalize(
            self, _native.library.whosings_job_free, self._as_parameter_
        ).atexit = False


def _set_option(job: _Job, keyword: str, value: Any) -> None:
    name = _native.encode(keyword.replace("_", "-"))
    if value is None or value is False or (keyword, value) == ("jobs", -1):
        return
    if isinstance(value, Samples | bytes):
        _native.call("job_set_file", job, name, to_native(value, job.keep))
    elif value is True:
        _native.call("job_set", job, name, None)
    elif isinstance(value, list | tuple):
        _native.call("job_set", job, name, _native.encode(",".join(map(str, value))))
    else:
        text = value if isinstance(value, os.PathLike) else str(value)
        _native.call("job_set", job, name, _native.encode(text))


def _take_records(output: bytearray) -> list[Record]:
    """Holds the text only once, since hours of melody are one line of many megabytes."""
    text = output.decode()
    output.clear()
    decoder, records, start = json.JSONDecoder(), [], 0
    while start < len(text):
        record, end = decoder.raw_decode(text, start)
        records.append(record)
        start = end + 1
    return records


def _collect(job: _Job) -> list[Record]:
    output = bytearray()
    messages = _native.Messages()

    def write(_: object, piece: int, size: int) -> int:
        output.extend(ctypes.string_at(piece, size))
        return 0

    callbacks = _structs.whosings_callbacks(None, _structs.Write(write), messages.callback)
    failure = _native.call_interruptibly(
        "job_run", job, callbacks, cancel=lambda: _native.library.whosings_job_cancel(job)
    )
    failures = messages.pass_on()
    if failure.code not in (0, _native.SOME_FILES):
        raise _native.exception(failure)
    records = _take_records(output)
    if failure.code:
        raise SomeFilesFailed(failures, records)
    return records


def run(command: str, /, *arguments: Recordings, **options: Any) -> list[Record]:
    """Runs a command, and returns the objects that it prints with --json.

    `run("evaluate singers", "dev.csv", sar=[0, 5], channel_change=True)`. An option that is None
    or False is left out.
    """
    if command == "report" and options.get("output") == "-":
        raise UsageError("the report's output must be a file")
    job = _Job(command)
    for keyword, value in {**options, "json": True}.items():
        _set_option(job, keyword, value)
    for argument in flatten(arguments):
        if isinstance(argument, str | os.PathLike):
            _native.call("job_add_argument", job, _native.encode(argument))
        else:
            _native.call("job_add_audio", job, to_native(argument, job.keep))
    return _collect(job)


def run_one(command: str, /, audio: Audio, **options: Any) -> Record:
    """`run`, for a call that answers about one recording."""
    refuse_folder(audio)
    return run(command, audio, **options)[0]


def run_all(command: str, /, audio: Iterable[Recordings], **options: Any) -> list[Record]:
    """`run`, for a function that passes on all its own parameters."""
    return run(command, *audio, **options)


def list_folder(folder: PathLike) -> list[str]:
    """The recordings that a command would find in a folder, in its order."""
    paths: list[str] = []
    take = _structs.TakePath(lambda _, path: paths.append(os.fsdecode(path)))
    _native.call("list_folder", _native.encode(folder), take, None)
    return paths
