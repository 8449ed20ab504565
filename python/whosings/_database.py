"""What uses a database. docs/reference.md describes each keyword, as an option."""

import ctypes
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from whosings import _answers, _catalog, _structs
from whosings._audio import Audio, PathLike, Recordings, flatten, refuse_folder, to_native
from whosings._core import Channel, Context, Request, Wanted
from whosings._errors import UsageError
from whosings._jobs import Record, run, run_all, run_one
from whosings._native import encode, encode_optional
from whosings._results import (
    Analysis,
    AnalysisName,
    Enrolment,
    Identity,
    Indexed,
    Labels,
    Match,
    Recording,
    Segment,
    Singer,
    Track,
    TuneMatches,
    Verification,
    build,
)

USUAL_CANDIDATE_COUNT = 5


@dataclass(frozen=True)
class Database:
    """Enrolled singers, indexed tracks and tunes. With no path, it is the program's own.

    It holds nothing open, so threads and processes may share one. `jobs` is the number of threads;
    None or -1 is all cores. A call's own `jobs` takes its place.
    """

    path: PathLike | None = None
    models: PathLike | None = None
    jobs: int | None = None

    def _open(
        self, jobs: int | None = None, method: str | None = None, separation: str | None = None
    ) -> Context:
        return Context(self.path, self.models, jobs or self.jobs, method, separation)

    def _with(self, options: dict[str, Any]) -> dict[str, Any]:
        """A command's options, from a method's own parameters."""
        given = {name: value for name, value in options.items() if value is not None}
        given.pop("self", None)
        return {"db": self.path, "models": self.models, "jobs": self.jobs, **given}

    def run(self, command: str, /, *arguments: Recordings, **options: Any) -> list[Record]:
        """`whosings.run`, on this database."""
        return run(command, *arguments, **self._with(options))

    def enroll(
        self,
        *audio: Recordings,
        singer: str | None = None,
        singer_tag: str | None = None,
        manifest: PathLike | None = None,
        score: Audio | None = None,
        track: int | str | None = None,
        force: bool = False,
        start: float | None = None,
        end: float | None = None,
        channel: Channel | None = None,
        quiet: bool = False,
        method: str | None = None,
        separation: str | None = None,
        jobs: int | None = None,
    ) -> list[Enrolment]:
        """Learns `singer` from the recordings or, with no name, each of `folder/<singer>/`."""
        return [build(Enrolment, record) for record in run_all("enroll", **self._with(locals()))]

    def identify(
        self,
        audio: Audio,
        *,
        top: int | None = None,
        threshold: float | None = None,
        start: float | None = None,
        end: float | None = None,
        channel: Channel | None = None,
        quiet: bool = False,
        method: str | None = None,
        separation: str | None = None,
        score: PathLike | None = None,
        jobs: int | None = None,
    ) -> Identity:
        request = Request(
            start,
            end,
            channel,
            quiet,
            top=USUAL_CANDIDATE_COUNT if top is None else top,
            threshold=threshold,
            score=score,
        )
        return _answers.identity(
            self._open(jobs, method, separation).analyse(audio, Wanted.IDENTITY, request)
        )

    def identify_all(
        self,
        *audio: Recordings,
        top: int | None = None,
        threshold: float | None = None,
        manifest: PathLike | None = None,
        start: float | None = None,
        end: float | None = None,
        channel: Channel | None = None,
        quiet: bool = False,
        method: str | None = None,
        separation: str | None = None,
        score: PathLike | None = None,
        jobs: int | None = None,
    ) -> list[Identity]:
        """For many files or folders: it loads the singers once, and uses every core."""
        return [build(Identity, record) for record in run_all("identify", **self._with(locals()))]

    def verify(
        self,
        audio: Audio,
        singer: str,
        *,
        threshold: float | None = None,
        start: float | None = None,
        end: float | None = None,
        channel: Channel | None = None,
        quiet: bool = False,
        jobs: int | None = None,
    ) -> Verification:
        request = Request(start, end, channel, quiet, singer=singer, threshold=threshold)
        return _answers.verification(self._open(jobs).analyse(audio, Wanted.VERIFICATION, request))

    def timeline(
        self,
        audio: Audio,
        *,
        threshold: float | None = None,
        start: float | None = None,
        end: float | None = None,
        channel: Channel | None = None,
        quiet: bool = False,
        jobs: int | None = None,
    ) -> list[Segment]:
        request = Request(start, end, channel, quiet, threshold=threshold)
        return _answers.timeline(self._open(jobs).analyse(audio, Wanted.TIMELINE, request))

    def analyse(
        self,
        audio: Audio,
        *wanted: AnalysisName,
        singer: str | None = None,
        top: int | None = None,
        threshold: float | None = None,
        score: Audio | None = None,
        track: int | str | None = None,
        own_tuning: bool = False,
        a4: float | None = None,
        start: float | None = None,
        end: float | None = None,
        channel: Channel | None = None,
        quiet: bool = False,
        jobs: int | None = None,
    ) -> Analysis:
        """Several results from one pass, as in `analyse(song, "identity", "notes", "stems")`."""
        flags = {name.lower(): flag for name, flag in Wanted.__members__.items()}
        if not wanted or not flags.keys() >= set(wanted):
            raise UsageError(f"analyse takes some of {', '.join(flags)}, not {wanted}")
        request = Request(
            start,
            end,
            channel,
            quiet,
            singer=singer,
            top=top,
            threshold=threshold,
            score=score,
            track=track,
            own_tuning=own_tuning,
            a4=a4,
        )
        found = self._open(jobs).analyse(
            audio, Wanted(sum({flags[name] for name in wanted})), request
        )
        return Analysis(**{name: getattr(_answers, name)(found) for name in wanted})

    def singers(self) -> list[Singer]:
        return _catalog.singers(self._open())

    def recordings(self, singer: str) -> list[Recording]:
        return _catalog.recordings(self._open(), singer)

    def rename(self, old: str, new: str) -> None:
        self._open().call("rename_singer", encode(old), encode(new))

    def remove(self, *singers: str) -> None:
        self._open().call("remove_singers", *_catalog.texts(_catalog.paths(singers)))

    def remove_recordings(self, singer: str, *recordings: PathLike | Iterable[PathLike]) -> None:
        """Each is the audio's path, or the id of a `Recording`."""
        chosen = _catalog.texts(_catalog.paths(recordings))
        self._open().call("remove_recordings", encode(singer), *chosen)

    def move(self, singer: str, to: str, *recordings: PathLike | Iterable[PathLike]) -> None:
        """Gives these recordings to another singer or, with no more arguments, all."""
        chosen = _catalog.paths(recordings)
        if chosen or not recordings:
            self._open().call(
                "move_recordings", encode(singer), encode(to), *_catalog.texts(chosen)
            )

    def index(
        self,
        *audio: PathLike | Iterable[PathLike],
        labelled: Mapping[Any, Labels] | None = None,
        prune: bool = False,
        force: bool = False,
        manifest: PathLike | None = None,
        quiet: bool = False,
        jobs: int | None = None,
    ) -> list[Indexed]:
        """`labelled` maps more paths to what stands in for their tags."""
        paths = _catalog.paths(audio)
        indexing = _structs.whosings_indexing(
            manifest=encode_optional(manifest), prune=prune, force=force
        )
        files = {**dict.fromkeys(paths), **labelled} if labelled else paths
        return _catalog.index(self._open(jobs), files, indexing, Request(quiet=quiet))

    def tracks(
        self,
        *paths: PathLike | Iterable[PathLike],
        threshold: float | None = None,
        quiet: bool = False,
    ) -> list[Track]:
        """The indexed tracks under these paths, or all, with who sings on each."""
        request = Request(quiet=quiet, threshold=threshold)
        return _catalog.tracks(self._open(), _catalog.paths(paths), request)

    def mark(
        self,
        singer: str,
        mark: Literal["yes", "no", "clear"],
        *ids: int,
        start: float | None = None,
    ) -> None:
        """Says whether someone sings on these tracks. `start` is a time of that voice."""
        if mark not in ("yes", "no", "clear"):
            raise UsageError(f"a mark is yes, no or clear, not {mark!r}")
        number = _catalog.MARKS.index(None if mark == "clear" else mark)
        array = (ctypes.c_int64 * len(ids))(*ids)
        self._open().call(
            "mark_tracks", encode(singer), number, array, len(ids), Request(start).native
        )

    def find(
        self,
        singer: str | None = None,
        *,
        like: Audio | None = None,
        mistagged: bool = False,
        top: int | None = None,
        threshold: float | None = None,
        m3u: PathLike | None = None,
        force: bool = False,
        start: float | None = None,
        end: float | None = None,
        channel: Channel | None = None,
        quiet: bool = False,
        jobs: int | None = None,
    ) -> list[Match]:
        """Searches the index for a singer, a recording's voice, or with `mistagged=True`."""
        if m3u is not None:
            options = self._with(locals())
            names = [options.pop("singer")] if singer is not None else []
            return [build(Match, record) for record in run("find", *names, **options)]
        if (singer is not None) + (like is not None) + mistagged != 1:
            raise UsageError("find takes one of a singer's name, like and mistagged")
        request = Request(start, end, channel, quiet, top=top, threshold=threshold)
        context = self._open(jobs)
        if singer is not None:
            return _catalog.matches(context, "find", request, encode(singer))
        if like is not None:
            refuse_folder(like)
            return _catalog.matches(context, "find_like", request, to_native(like, request.keep))
        return _catalog.matches(context, "find_mistagged", request)

    def merge(self, *databases: PathLike | list[PathLike]) -> None:
        self.run("merge", *databases)

    def add_tunes(
        self,
        *audio: Recordings,
        name: str | None = None,
        track: int | str | None = None,
        manifest: PathLike | None = None,
        start: float | None = None,
        end: float | None = None,
        channel: Channel | None = None,
        quiet: bool = False,
        jobs: int | None = None,
    ) -> None:
        """Takes scores and recordings. One that is not a path needs a `name`."""
        audio = tuple(flatten(audio))
        options = self._with(locals())
        if name is None and not all(isinstance(file, str | os.PathLike) for file in audio):
            raise UsageError("a tune that is not a file needs a name")
        run_all("tunes add", **options)

    def hum(
        self,
        audio: Audio,
        *,
        top: int | None = None,
        threshold: float | None = None,
        tunes: PathLike | None = None,
        singer: str | None = None,
        matcher: str | None = None,
        start: float | None = None,
        end: float | None = None,
        channel: Channel | None = None,
        quiet: bool = False,
        jobs: int | None = None,
    ) -> TuneMatches:
        request = Request(
            start,
            end,
            channel,
            quiet,
            top=top,
            threshold=threshold,
            tunes=tunes,
            singer=singer,
            matcher=matcher,
        )
        return _answers.hum(self._open(jobs).analyse(audio, Wanted.HUM, request))

    def report(
        self,
        audio: Audio,
        output: PathLike,
        *,
        score: Audio | None = None,
        track: int | str | None = None,
        own_tuning: bool = False,
        a4: float | None = None,
        threshold: float | None = None,
        force: bool = False,
        start: float | None = None,
        end: float | None = None,
        channel: Channel | None = None,
        quiet: bool = False,
        jobs: int | None = None,
    ) -> None:
        """Writes one HTML page to look at and listen to."""
        run_one("report", **self._with(locals()))
