"""The commands that use a database."""

import os
from dataclasses import dataclass
from typing import Any

from whosings._audio import Audio, PathLike
from whosings._errors import UsageError
from whosings._jobs import Record, run, run_one
from whosings._results import (
    Enrolment,
    Identity,
    Indexed,
    Match,
    Segment,
    Singer,
    TuneMatch,
    Verification,
    build,
)


@dataclass(frozen=True)
class Database:
    """Enrolled singers, indexed tracks and tunes. With no path, it is the program's own.

    It holds nothing open, so threads and processes may share one. Keywords are the command's
    options, such as `top=3`, `start=30` or `method="gmm-a"`.
    """

    path: PathLike | None = None
    models: PathLike | None = None
    jobs: int | None = None

    def _with(self, options: dict[str, Any]) -> dict[str, Any]:
        return {"db": self.path, "models": self.models, "jobs": self.jobs, **options}

    def run(self, command: str, /, *arguments: Audio, **options: Any) -> list[Record]:
        """`whosings.run`, on this database."""
        return run(command, *arguments, **self._with(options))

    def enroll(self, *audio: Audio, singer: str | None = None, **options: Any) -> list[Enrolment]:
        """Learns `singer` from the recordings or, with no name, each of `folder/<singer>/`."""
        return [build(Enrolment, r) for r in self.run("enroll", *audio, singer=singer, **options)]

    def identify(self, audio: Audio, **options: Any) -> Identity:
        return build(Identity, run_one("identify", audio, **self._with(options)))

    def identify_all(self, *audio: Audio, **options: Any) -> list[Identity]:
        """For many files or folders: it loads the singers once, and uses every core."""
        return [build(Identity, record) for record in self.run("identify", *audio, **options)]

    def verify(self, audio: Audio, singer: str, **options: Any) -> Verification:
        return build(Verification, run_one("verify", audio, singer=singer, **self._with(options)))

    def timeline(self, audio: Audio, **options: Any) -> list[Segment]:
        record = run_one("timeline", audio, **self._with(options))
        return [build(Segment, segment) for segment in record["segments"]]

    def singers(self) -> list[Singer]:
        return [build(Singer, record) for record in self.run("singers list")]

    def rename(self, old: str, new: str) -> None:
        self.run("singers rename", old, new)

    def remove(self, *singers: str) -> None:
        self.run("singers remove", *singers)

    def index(self, *paths: PathLike, **options: Any) -> list[Indexed]:
        return [build(Indexed, record) for record in self.run("index", *paths, **options)]

    def find(
        self, singer: str | None = None, *, like: Audio | None = None, **options: Any
    ) -> list[Match]:
        """Searches the index for a singer, a recording's voice, or with `mistagged=True`."""
        names = [] if singer is None else [singer]
        return [build(Match, record) for record in self.run("find", *names, like=like, **options)]

    def merge(self, *databases: PathLike) -> None:
        self.run("merge", *databases)

    def add_tunes(self, *files: Audio, name: str | None = None, **options: Any) -> None:
        """Takes MIDI files and recordings. One that is not a path needs a `name`."""
        if name is None and not all(isinstance(file, str | os.PathLike) for file in files):
            raise UsageError("a tune that is not a file needs a name")
        self.run("tunes add", *files, name=name, **options)

    def hum(self, audio: Audio, **options: Any) -> list[TuneMatch]:
        record = run_one("hum", audio, **self._with(options))
        return [build(TuneMatch, candidate) for candidate in record["candidates"]]

    def report(self, audio: Audio, output: PathLike, **options: Any) -> None:
        """Writes one HTML page to look at and listen to."""
        run_one("report", audio, output=output, **self._with(options))
