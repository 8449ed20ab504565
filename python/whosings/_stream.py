"""Live sound."""

import ctypes
import threading
import weakref
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from whosings import _answers, _native, _structs
from whosings._audio import as_floats, as_rate
from whosings._core import as_thread_count, as_threshold
from whosings._database import Database
from whosings._errors import UsageError
from whosings._results import Melody, Segment


@dataclass(frozen=True)
class Heard:
    """What has become known since the last call."""

    melody: Melody
    segments: list[Segment]


class Stream:
    """Takes samples as they come, and gives the pitch and, with a database, who sings."""

    def __init__(
        self,
        sample_rate: int,
        channel_count: int = 1,
        database: Database | None = None,
        threshold: float | None = None,
    ) -> None:
        pitches: list[tuple[float, float, float]] = []
        segments: list[Segment] = []
        self._pitches, self._segments = pitches, segments
        self._lock = threading.Lock()
        self._live = _structs.whosings_stream_settings(as_rate(sample_rate), channel_count)
        self._live.pitch = _structs.TakePitch(
            lambda _, pitch: pitches.append((pitch[0].time_s, pitch[0].hz, pitch[0].confidence))
        )
        settings = _structs.whosings_settings(threshold=as_threshold(threshold))
        if database:
            settings.database = _native.encode_optional(database.path)
            settings.models = _native.encode_optional(database.models)
            settings.thread_count = as_thread_count(database.jobs)
            self._live.segment = _structs.TakeSegment(
                lambda _, segment: segments.append(_answers.segment(segment[0]))
            )
        self._stream = ctypes.c_void_p()
        _native.call("stream_open", settings, self._live, self._stream)
        weakref.finalize(self, _native.library.whosings_stream_close, self._stream).atexit = False

    def _call(self, name: str, *arguments: object) -> Heard:
        with self._lock:
            _native.call(name, self._stream, *arguments)
            heard = Heard(Melody(*np.array(self._pitches).reshape(-1, 3).T), self._segments.copy())
            self._pitches.clear()
            self._segments.clear()
        return heard

    def feed(self, samples: ArrayLike) -> Heard:
        """Takes the shape (frames, channels), or for one channel (frames,)."""
        array = as_floats(samples)
        channel_count = self._live.channel_count
        if array.ndim == 0 or (array.shape[1:] or (1,)) != (channel_count,):
            raise UsageError(f"the stream takes (frames, {channel_count}), not {array.shape}")
        return self._call("stream_feed", array.ctypes.data, len(array))

    def finish(self) -> Heard:
        """Ends the stream, and gives what was waiting for more sound."""
        return self._call("stream_finish")
