"""From a whosings_analysis to the package's results, rounded as the program prints them."""

import math
from typing import Any

import numpy as np

from whosings._audio import Floats
from whosings._errors import InputError
from whosings._native import decode
from whosings._results import (
    Candidate,
    Identity,
    Intonation,
    Melody,
    Note,
    NoteError,
    Segment,
    Stems,
    TuneMatch,
    Verification,
)


def rounded(number: float, decimals: int) -> Any:
    """Halves go away from zero, and NaN becomes None."""
    if not math.isfinite(number):
        return None
    return math.copysign(math.floor(abs(number) * 10**decimals + 0.5), number) / 10**decimals


def text(value: bytes | None) -> str | None:
    return None if value is None else decode(value)


def items(pointers: Any, count: int) -> list[Any]:
    return [pointer[0] for pointer in pointers[:count]]


def identity(found: Any) -> Identity:
    own = found.identity[0]
    return Identity(
        found.file,
        ("identified", "unknown", "no_voice")[own.verdict],
        text(own.singer),
        [decode(singer.singer) for singer in own.singers[: own.singer_count]],
        rounded(own.voice_s, 2),
        rounded(own.duration_s, 3),
        [
            Candidate(decode(one.singer), rounded(one.score, 4), rounded(one.probability, 4))
            for one in own.candidates[: own.candidate_count]
        ],
    )


def verification(found: Any) -> Verification:
    own = found.verification[0]
    status: Any = "match" if own.is_match else "no_match" if found.voice_s else "no_voice"
    return Verification(
        found.file, status, decode(own.singer), rounded(own.score, 4), rounded(own.probability, 4)
    )


def segment(own: Any) -> Segment:
    return Segment(
        rounded(own.start_s, 2),
        rounded(own.end_s, 2),
        text(own.singer),
        rounded(own.probability, 4),
    )


def timeline(found: Any) -> list[Segment]:
    return [segment(one) for one in items(found.timeline[0].segments, found.timeline[0].count)]


def _rows(found: Any, matrix: Any) -> Floats:
    if not matrix.row_count:
        raise InputError(f"{found.file} has no voice")
    rows: Floats = found.owner.floats(matrix.values, matrix.row_count, matrix.column_count)
    return rows.copy()


def embedding(found: Any) -> Floats:
    return _rows(found, found.embedding[0]).ravel()


def mfcc(found: Any) -> Floats:
    return _rows(found, found.mfcc[0])


def melody(found: Any) -> Melody:
    own = found.melody[0]
    series = [
        (found.start_s + own.step_s * np.arange(own.count), 1e3),
        (found.owner.floats(own.hz, own.count), 1e2),
        (found.owner.floats(own.confidence, own.count), 1e3),
    ]
    return Melody(
        *(np.floor(values.astype(float) * scale + 0.5) / scale for values, scale in series)
    )


def stems(found: Any) -> Stems:
    own = found.stems[0]
    shape = own.frame_count, own.channel_count
    return Stems(
        found.owner.floats(own.voice, *shape),
        found.owner.floats(own.accompaniment, *shape),
        own.sample_rate,
    )


def notes(found: Any) -> list[Note]:
    return [
        Note(
            rounded(one.onset_s, 3),
            rounded(one.offset_s, 3),
            rounded(one.midi, 3),
            decode(one.name),
        )
        for one in items(found.notes[0].notes, found.notes[0].count)
    ]


def _note_error(own: Any) -> NoteError:
    written = own.written[0]
    sung = {
        name: rounded(getattr(own.sung[0], name), 3) if own.sung else None
        for name in ("midi", "onset_s", "offset_s")
    }
    return NoteError(
        bar=None if math.isnan(written.beat) else written.bar,
        beat=rounded(written.beat, 3),
        written_midi=int(written.midi),
        sung_midi=sung["midi"],
        onset_s=sung["onset_s"],
        offset_s=sung["offset_s"],
        error_cents=rounded(own.error_cents, 1),
        timing_error_s=rounded(own.timing_error_s, 3),
    )


def intonation(found: Any) -> Intonation:
    own = found.intonation[0]
    status: Any = ("ok", "score_mismatch", "no_voice")[own.grading]
    return Intonation(
        file=found.file,
        status=status,
        key_shift_semitones=own.key_shift_semitones if status == "ok" else None,
        tuning_cents=rounded(own.tuning_cents, 1),
        drift_cents=rounded(own.drift_cents, 1),
        mean_error_cents=rounded(own.mean_error_cents, 1),
        notes=[_note_error(one) for one in items(own.notes, own.count)],
    )


def hum(found: Any) -> list[TuneMatch]:
    return [
        TuneMatch(
            decode(one.tune), rounded(one.score, 4), rounded(one.start_s, 2), one.transposition
        )
        for one in items(found.hum[0].candidates, found.hum[0].count)
    ]
