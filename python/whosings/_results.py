"""Results, with the fields of the program's JSON. docs/reference.md describes them."""

from dataclasses import dataclass, fields, is_dataclass
from typing import Any, Literal, TypeVar, get_args

import numpy as np
from numpy.typing import NDArray

from whosings import _native
from whosings._audio import Floats, PathLike, Samples, to_native

T = TypeVar("T")


def build(kind: type[T], record: dict[str, Any]) -> T:
    """Fills one of these classes from a JSON object. A field that the object lacks is None."""
    values = {}
    for field in fields(kind):  # type: ignore[arg-type]
        value = record.get(field.name)
        item_kind = next(iter(get_args(field.type)), None)
        if isinstance(value, list) and isinstance(item_kind, type) and is_dataclass(item_kind):
            value = [build(item_kind, item) for item in value]
        elif isinstance(value, dict) and isinstance(item_kind, type):
            value = build(item_kind, value)
        values[field.name] = value
    return kind(**values)


@dataclass(frozen=True)
class Enrolment:
    file: str
    status: Literal["enrolled", "unchanged", "skipped", "no_voice"]
    singer: str
    voice_s: float
    duration_s: float
    kept_s: float | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Candidate:
    singer: str
    score: float
    probability: float


@dataclass(frozen=True)
class Identity:
    file: str
    status: Literal["identified", "unknown", "no_voice"]
    singer: str | None
    singers: list[str]
    voice_s: float
    duration_s: float
    candidates: list[Candidate]
    probably: str | None = None


@dataclass(frozen=True)
class Verification:
    file: str
    status: Literal["match", "no_match", "no_voice"]
    singer: str
    score: float | None
    probability: float | None


@dataclass(frozen=True)
class Segment:
    start_s: float
    end_s: float
    singer: str | None
    probability: float | None
    voice: int | None = None


@dataclass(frozen=True)
class Singer:
    singer: str
    recording_count: int
    voice_s: float


@dataclass(frozen=True)
class Recording:
    id: str
    source: str
    song: str | None
    duration_s: float
    voice_s: float
    kept_s: float


@dataclass(frozen=True)
class Labels:
    """What stands in for a file's tags."""

    artist: str | None = None
    title: str | None = None


@dataclass(frozen=True, kw_only=True)
class _InIndex:
    """`track` and `start_s` are None except for a track of a cue sheet."""

    id: int | None = None
    track: int | None = None
    start_s: float | None = None


@dataclass(frozen=True)
class Indexed(_InIndex):
    file: str
    status: Literal["indexed", "unchanged", "no_voice"]
    voice_s: float
    duration_s: float
    artist: str | None = None
    title: str | None = None
    moved_from: str | None = None


@dataclass(frozen=True)
class Track(_InIndex):
    file: str
    artist: str | None
    title: str | None
    singers: list[str]
    voice_s: float
    duration_s: float


@dataclass(frozen=True)
class Match(_InIndex):
    file: str
    status: Literal["match", "no_match"]
    score: float | None
    probability: float
    artist: str | None
    title: str | None
    singer: str | None
    segments: list[Segment]
    voice_s: float | None = None
    duration_s: float | None = None
    mark: str | None = None


@dataclass(frozen=True)
class TuneMatch:
    tune: str
    score: float
    start_s: float
    transposition: int
    probability: float


class TuneMatches(list[TuneMatch]):
    """The candidates, best first. `tune` is the first one's name, or None if it is not sure."""

    tune: str | None = None


@dataclass(frozen=True)
class Note:
    onset_s: float
    offset_s: float
    midi: float
    note: str
    bar: int | None = None
    beat: float | None = None
    lyric: str | None = None


@dataclass(frozen=True)
class NoteError:
    bar: int | None
    beat: float | None
    written_midi: float
    sung_midi: float | None
    onset_s: float | None
    offset_s: float | None
    error_cents: float | None
    timing_error_s: float | None
    note: str
    lyric: str | None


@dataclass(frozen=True)
class Range:
    lowest: str
    highest: str
    lowest_midi: int
    highest_midi: int
    semitones: int


@dataclass(frozen=True)
class Vibrato:
    rate_hz: float | None
    width_cents: float | None
    note_count: int
    long_note_count: int


@dataclass(frozen=True)
class BarGrade:
    bar: int | None
    lyrics: str | None
    start_s: float
    end_s: float
    mean_error_cents: float
    bias_cents: float
    missed_count: int


@dataclass(frozen=True)
class Intonation:
    file: str
    status: Literal["ok", "no_voice", "score_mismatch"]
    key_shift_semitones: int | None
    tuning_cents: float | None
    drift_cents: float | None
    mean_error_cents: float | None
    notes: list[NoteError]
    track: str | None
    track_number: int | None
    line: str | None
    reference: Literal["singer", "band", "given"] | None
    reference_cents: float | None
    range: Range | None
    vibrato: Vibrato | None
    worst_bars: list[BarGrade]


@dataclass(frozen=True, eq=False)
class Melody:
    """A value every 20 ms. `hz` is 0 where nobody sings."""

    time_s: NDArray[np.float64]
    hz: NDArray[np.float64]
    confidence: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Stems:
    """Each has the shape (frames, channels). They add up to the input."""

    voice: Floats
    accompaniment: Floats
    sample_rate: int

    def save(
        self,
        voice: PathLike | None = None,
        accompaniment: PathLike | None = None,
        *,
        force: bool = False,
    ) -> None:
        """Writes each stem that has a path, as .wav, .flac or .mp3. `force` replaces a file."""
        for path, stem in (voice, self.voice), (accompaniment, self.accompaniment):
            if path is not None:
                keep: list[object] = []
                samples = to_native(Samples(stem, self.sample_rate), keep)
                _native.call("save_audio", samples, _native.encode(path), force)


AnalysisName = Literal[
    "identity",
    "verification",
    "timeline",
    "embedding",
    "mfcc",
    "melody",
    "stems",
    "notes",
    "intonation",
    "hum",
]


@dataclass(frozen=True, eq=False)
class Analysis:
    """What was not asked for is None."""

    identity: Identity | None = None
    verification: Verification | None = None
    timeline: list[Segment] | None = None
    embedding: Floats | None = None
    mfcc: Floats | None = None
    melody: Melody | None = None
    stems: Stems | None = None
    notes: list[Note] | None = None
    intonation: Intonation | None = None
    hum: TuneMatches | None = None
