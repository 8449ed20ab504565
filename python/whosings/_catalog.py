"""The calls of whosings/catalog.h, and their lists as the package's results."""

import ctypes
import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from whosings import _answers, _native
from whosings import _structs as c
from whosings._answers import rounded, text
from whosings._audio import PathLike, Recordings, flatten
from whosings._core import Context, Handle, Request
from whosings._errors import SomeFilesFailed, UsageError
from whosings._results import Indexed, Labels, Match, Recording, Singer, Track

MARKS = (None, "yes", "no")
NOT_INDEXED = 3


def texts(values: Iterable[PathLike | None]) -> tuple[Any, int]:
    """An array for C, and its length."""
    encoded = [_native.encode_optional(value) for value in values]
    return (ctypes.c_char_p * len(encoded))(*encoded), len(encoded)


def paths(arguments: Iterable[Recordings]) -> list[PathLike]:
    given = flatten(arguments)
    found = [path for path in given if isinstance(path, str | os.PathLike)]
    if len(found) < len(given):
        raise UsageError("this call takes only paths")
    return found


def listed(context: Context, call: str, kind: type[ctypes.Structure], *arguments: object) -> Any:
    """Gives the list's items, one by one, while it keeps the list alive."""
    result = Handle("list_free")
    context.call(call, *arguments, result._as_parameter_)
    found = result.read(kind)
    yield from _answers.items(found.items, found.count)


def singers(context: Context) -> list[Singer]:
    return [
        Singer(_native.decode(one.name), one.recording_count, rounded(one.voice_s, 2))
        for one in listed(context, "list_singers", c.whosings_singers)
    ]


def recordings(context: Context, singer: str) -> list[Recording]:
    return [
        Recording(
            _native.decode(one.id),
            os.fsdecode(one.source),
            text(one.song),
            *(rounded(seconds, 2) for seconds in (one.duration_s, one.voice_s, one.kept_s)),
        )
        for one in listed(context, "list_recordings", c.whosings_recordings, _native.encode(singer))
    ]


def _track_fields(track: Any) -> dict[str, Any]:
    return {
        "id": track.id,
        "artist": text(track.artist),
        "title": text(track.title),
        "track": track.number or None,
        "start_s": rounded(track.start_s, 3) if track.number else None,
        "voice_s": rounded(track.voice_s, 2),
        "duration_s": rounded(track.duration_s, 3),
    }


def tracks(context: Context, roots: list[PathLike], request: Request) -> list[Track]:
    found = [
        Track(
            file=os.fsdecode(one.path),
            singers=[_native.decode(name) for name in one.singers[: one.singer_count]],
            **_track_fields(one),
        )
        for one in listed(context, "list_tracks", c.whosings_tracks, *texts(roots), request.native)
    ]
    request.messages.pass_on(request.quiet)
    return found


def matches(context: Context, call: str, request: Request, *sought: object) -> list[Match]:
    found = [
        Match(
            file=os.fsdecode(one.track[0].path),
            status="match" if one.is_match else "no_match",
            score=rounded(one.score, 4),
            probability=rounded(one.probability, 4),
            singer=text(one.singer),
            segments=list(map(_answers.segment, _answers.items(one.segments, one.segment_count))),
            mark=MARKS[one.mark],
            **_track_fields(one.track[0]),
        )
        for one in listed(context, call, c.whosings_matches, *sought, request.native)
    ]
    request.messages.pass_on(request.quiet)
    return found


def index(
    context: Context,
    files: Mapping[PathLike, Labels | None] | list[PathLike],
    indexing: c.whosings_indexing,
    request: Request,
) -> list[Indexed]:
    indexing.paths, indexing.path_count = texts(files)
    if isinstance(files, Mapping):
        labels = [own or Labels() for own in files.values()]
        indexing.artists, _ = texts(own.artist or None for own in labels)
        indexing.titles, _ = texts(own.title or None for own in labels)
    found, records = [], []
    for one in listed(context, "index", c.whosings_index_entries, indexing, request.native):
        file, message = os.fsdecode(one.file), text(one.message)
        if message:
            severity = _native.FILE_ERROR if one.status == NOT_INDEXED else _native.WARNING
            request.messages.said.append((severity, message))
        if one.status == NOT_INDEXED:
            records.append({"file": file, "status": "error", "error": message})
            continue
        status: Any = ("indexed", "unchanged", "no_voice")[one.status]
        moved_from = one.moved_from and os.fsdecode(one.moved_from)
        found.append(Indexed(file, status, moved_from=moved_from, **_track_fields(one.track[0])))
        records.append(asdict(found[-1]))
    if failures := request.messages.pass_on(request.quiet):
        raise SomeFilesFailed(failures, records)
    return found
