"""The analyses that need no database. docs/reference.md describes each keyword, as an option."""

from whosings import _answers
from whosings._audio import Audio, Floats, PathLike, Recordings
from whosings._core import Channel, Context, Request, Wanted
from whosings._jobs import run_all, run_one
from whosings._results import Intonation, Melody, Note, Stems, build


def melody(
    audio: Audio,
    *,
    start: float | None = None,
    end: float | None = None,
    channel: Channel | None = None,
    quiet: bool = False,
    separation: str | None = None,
    models: PathLike | None = None,
    jobs: int | None = None,
) -> Melody:
    """The sung pitch, every 20 ms."""
    context = Context(models=models, jobs=jobs, separation=separation)
    return _answers.melody(
        context.analyse(audio, Wanted.MELODY, Request(start, end, channel, quiet))
    )


def separate(
    audio: Audio,
    *,
    start: float | None = None,
    end: float | None = None,
    channel: Channel | None = None,
    quiet: bool = False,
    separation: str | None = None,
    models: PathLike | None = None,
    jobs: int | None = None,
) -> Stems:
    """The voice and the accompaniment, as arrays."""
    context = Context(models=models, jobs=jobs, separation=separation)
    return _answers.stems(context.analyse(audio, Wanted.STEMS, Request(start, end, channel, quiet)))


def embedding(
    audio: Audio,
    *,
    start: float | None = None,
    end: float | None = None,
    channel: Channel | None = None,
    quiet: bool = False,
    separation: str | None = None,
    models: PathLike | None = None,
    jobs: int | None = None,
) -> Floats:
    """The voice as a vector of unit length."""
    context = Context(models=models, jobs=jobs, separation=separation)
    return _answers.embedding(
        context.analyse(audio, Wanted.EMBEDDING, Request(start, end, channel, quiet))
    )


def mfcc(
    audio: Audio,
    *,
    start: float | None = None,
    end: float | None = None,
    channel: Channel | None = None,
    quiet: bool = False,
    separation: str | None = None,
    models: PathLike | None = None,
    jobs: int | None = None,
) -> Floats:
    """A row for each voiced frame."""
    context = Context(models=models, jobs=jobs, separation=separation)
    return _answers.mfcc(context.analyse(audio, Wanted.MFCC, Request(start, end, channel, quiet)))


def notes(
    audio: Audio,
    score: Audio | None = None,
    *,
    track: int | str | None = None,
    clustering: str | None = None,
    start: float | None = None,
    end: float | None = None,
    channel: Channel | None = None,
    quiet: bool = False,
    output: PathLike | None = None,
    force: bool = False,
    models: PathLike | None = None,
    jobs: int | None = None,
) -> list[Note]:
    """The sung notes. With `output`, it runs the command, which also writes a MIDI file."""
    if output is not None:
        return [build(Note, note) for note in run_one("notes", **locals())["notes"]]
    request = Request(start, end, channel, quiet, score=score, track=track, clustering=clustering)
    return _answers.notes(Context(models=models, jobs=jobs).analyse(audio, Wanted.NOTES, request))


def intonation(
    audio: Audio,
    score: Audio | None = None,
    *,
    track: int | str | None = None,
    own_tuning: bool = False,
    a4: float | None = None,
    clustering: str | None = None,
    start: float | None = None,
    end: float | None = None,
    channel: Channel | None = None,
    quiet: bool = False,
    output: PathLike | None = None,
    force: bool = False,
    models: PathLike | None = None,
    jobs: int | None = None,
) -> Intonation:
    """How far each note is from its mark. With `output`, it runs the command, which also draws."""
    if output is not None:
        return build(Intonation, run_one("intonation", **locals()))
    request = Request(
        start,
        end,
        channel,
        quiet,
        score=score,
        track=track,
        own_tuning=own_tuning,
        a4=a4,
        clustering=clustering,
    )
    return _answers.intonation(
        Context(models=models, jobs=jobs).analyse(audio, Wanted.INTONATION, request)
    )


def group(
    *audio: Recordings,
    threshold: float | None = None,
    manifest: PathLike | None = None,
    start: float | None = None,
    end: float | None = None,
    channel: Channel | None = None,
    quiet: bool = False,
    models: PathLike | None = None,
    jobs: int | None = None,
) -> list[int | None]:
    """A number for each recording, which those of one singer share. None where nobody sings."""
    return [record.get("group") for record in run_all("group", **locals())]
