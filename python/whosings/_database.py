"""What uses a database. docs/reference.md describes each keyword, as an option."""

import os
from dataclasses import dataclass
from typing import Any

from whosings import _answers
from whosings._audio import Audio, PathLike, Recordings, flatten
from whosings._core import Channel, Context, Request, Wanted
from whosings._errors import UsageError
from whosings._jobs import Record, run, run_all, run_one
from whosings._results import (
    Analysis,
    AnalysisName,
    Enrolment,
    Identity,
    Indexed,
    Match,
    Segment,
    Singer,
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
        return [build(Singer, record) for record in self.run("singers list")]

    def rename(self, old: str, new: str) -> None:
        self.run("singers rename", old, new)

    def remove(self, *singers: str) -> None:
        self.run("singers remove", *singers)

    def index(
        self,
        *audio: Recordings,
        prune: bool = False,
        force: bool = False,
        manifest: PathLike | None = None,
        quiet: bool = False,
        jobs: int | None = None,
    ) -> list[Indexed]:
        return [build(Indexed, record) for record in run_all("index", **self._with(locals()))]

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
        options = self._with(locals())
        names = [options.pop("singer")] if singer is not None else []
        return [build(Match, record) for record in run("find", *names, **options)]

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
