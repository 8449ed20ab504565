"""The typed API: a context, its requests, and the memory of its results."""

import ctypes
import enum
import weakref
from typing import Any, Literal

import numpy as np

from whosings import _native
from whosings import _structs as c
from whosings._audio import Audio, Floats, PathLike, name_of, refuse_folder, to_native
from whosings._errors import InputError, SomeFilesFailed, UsageError

NO_THRESHOLD = 1e-300
Channel = int | Literal["left", "right"]


class Wanted(enum.IntFlag):
    IDENTITY = enum.auto()
    VERIFICATION = enum.auto()
    TIMELINE = enum.auto()
    EMBEDDING = enum.auto()
    MFCC = enum.auto()
    MELODY = enum.auto()
    STEMS = enum.auto()
    NOTES = enum.auto()
    INTONATION = enum.auto()
    HUM = enum.auto()


def as_threshold(threshold: float | None) -> float:
    """In C, 0 is the usual threshold, and WHOSINGS_NO_THRESHOLD is none."""
    if threshold is not None and not 0 <= threshold <= 1:
        raise UsageError(f"threshold takes a number from 0 to 1, not {threshold}")
    return 0 if threshold is None else max(threshold, NO_THRESHOLD)


def as_thread_count(jobs: int | None) -> int:
    if jobs is not None and jobs != -1 and not 1 <= jobs <= 1024:
        raise UsageError(f"jobs takes a number from 1 to 1024, or -1 for all cores, not {jobs}")
    return max(jobs or 0, 0)


def _as_channel(channel: Channel | None) -> int:
    text = str(channel).lower()
    number = {"none": 0, "left": 1, "right": 2}.get(text, text.isdecimal() and int(text) or None)
    if number is None:
        raise UsageError(f"channel takes left, right or a number from 1, not {channel!r}")
    return min(number, 2**31 - 1)


class Request:
    """Lasts, with what it points to, as long as any thread uses it."""

    def __init__(
        self,
        start: float | None = None,
        end: float | None = None,
        channel: Channel | None = None,
        quiet: bool = False,
        *,
        threshold: float | None = None,
        top: int | None = None,
        singer: str | None = None,
        score: Audio | None = None,
        track: int | str | None = None,
        own_tuning: bool = False,
        a4: float | None = None,
        tunes: PathLike | None = None,
        clustering: str | None = None,
        matcher: str | None = None,
    ) -> None:
        if top is not None and top < 1:
            raise UsageError(f"top takes a whole number from 1, not {top}")
        if end is not None and end <= (start or 0):
            raise UsageError("end must be after the start")
        self.quiet = quiet
        self.keep: list[object] = []
        self.messages = _native.Messages()
        self.native = c.whosings_request(
            start_s=start or 0,
            end_s=end or 0,
            channel=_as_channel(channel),
            threshold=as_threshold(threshold),
            top=top or 0,
            singer=_native.encode_optional(singer),
            score=None if score is None else ctypes.pointer(to_native(score, self.keep)),
            track=None if track is None else _native.encode(str(track)),
            own_tuning=own_tuning,
            a4_hz=a4 or 0,
            tunes=_native.encode_optional(tunes),
            clustering=_native.encode_optional(clustering),
            matcher=_native.encode_optional(matcher),
            message=self.messages.callback,
        )


class Handle:
    """A pointer that C fills, and that is released when nothing refers to this object."""

    def __init__(self, destructor: str) -> None:
        self._as_parameter_ = ctypes.c_void_p()
        release = getattr(_native.library, f"whosings_{destructor}")
        weakref.finalize(self, release, self._as_parameter_).atexit = False

    def read(self, kind: type[ctypes.Structure]) -> Any:
        """The struct, which keeps this handle alive."""
        struct = kind.from_address(self._as_parameter_.value or 0)
        struct.owner = self
        return struct

    def floats(self, address: int | None, *shape: int) -> Floats:
        """An array over the result's own memory, which it keeps alive."""
        if not address:
            return np.zeros(shape, np.float32)
        memory: Any = (ctypes.c_float * int(np.prod(shape))).from_address(address)
        memory.owner = self
        return np.frombuffer(memory, np.float32).reshape(shape)


class Context(Handle):
    """For one thread at a time."""

    def __init__(
        self,
        database: PathLike | None = None,
        models: PathLike | None = None,
        jobs: int | None = None,
        method: str | None = None,
        separation: str | None = None,
    ) -> None:
        super().__init__("close")
        names = map(_native.encode_optional, (database, models, method, separation))
        settings = c.whosings_settings(*names, thread_count=as_thread_count(jobs))
        _native.call("open", settings, self._as_parameter_)

    def cancel(self) -> None:
        _native.library.whosings_cancel(self)

    def call(self, name: str, *arguments: object) -> None:
        failure = _native.call_interruptibly(name, self, *arguments, cancel=self.cancel)
        if failure.code:
            raise _native.exception(failure)

    def analyse(self, audio: Audio, wanted: Wanted, request: Request) -> Any:
        """Gives a whosings_analysis, with the recording's name as `file`."""
        refuse_folder(audio)
        result = Handle("analysis_free")
        try:
            self.call(
                "analyse",
                to_native(audio, request.keep),
                wanted,
                request.native,
                result._as_parameter_,
            )
        except InputError as error:
            record = {"file": name_of(audio), "status": "error", "error": str(error)}
            raise SomeFilesFailed([str(error)], [record]) from None
        found = result.read(c.whosings_analysis)
        found.file = name_of(audio)
        scored = found.intonation or found.notes
        for flawed in [found, *([scored[0].line[0]] if scored and scored[0].line else [])]:
            if flawed.warning:
                request.messages.said.append((_native.WARNING, _native.decode(flawed.warning)))
        if found.notes and found.notes[0].is_score_mismatch:
            sentence = f"{found.file} does not follow its score, so the score was not used"
            request.messages.said.append((_native.WARNING, sentence))
        if failures := request.messages.pass_on(request.quiet):
            raise SomeFilesFailed(failures, [])
        return found
