"""From a whosings_analysis to the package's results, rounded as the program prints them."""

import math
from typing import Any

import numpy as np

from whosings._audio import Floats
from whosings._errors import InputError
from whosings._native import decode
from whosings._results import (
    BarGrade,
    Candidate,
    Identity,
    Intonation,
    Melody,
    Note,
    NoteError,
    Range,
    Segment,
    Stems,
    TuneMatch,
    TuneMatches,
    Verification,
    Vibrato,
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
        text(own.probably),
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
        own.voice or None,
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


def _bar(note: Any) -> int | None:
    return None if math.isnan(note.beat) else int(note.bar)


def notes(found: Any) -> list[Note]:
    return [
        Note(
            rounded(one.onset_s, 3),
            rounded(one.offset_s, 3),
            rounded(one.midi, 3),
            decode(one.name),
            _bar(one),
            rounded(one.beat, 3),
            text(one.lyric),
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
        bar=_bar(written),
        beat=rounded(written.beat, 3),
        written_midi=int(written.midi) if written.midi % 1 == 0 else rounded(written.midi, 3),
        sung_midi=sung["midi"],
        onset_s=sung["onset_s"],
        offset_s=sung["offset_s"],
        error_cents=rounded(own.error_cents, 1),
        timing_error_s=rounded(own.timing_error_s, 3),
        note=decode(written.name),
        lyric=text(written.lyric),
    )


def _range(own: Any) -> Range:
    low, high = own.lowest_midi, own.highest_midi
    return Range(decode(own.lowest), decode(own.highest), low, high, high - low)


def _vibrato(own: Any) -> Vibrato:
    return Vibrato(
        rounded(own.rate_hz, 2), rounded(own.width_cents, 0), own.note_count, own.long_note_count
    )


def _bar_grade(own: Any) -> BarGrade:
    return BarGrade(
        bar=own.bar if own.is_bar else None,
        lyrics=decode(own.lyrics) or None,
        start_s=rounded(own.start_s, 3),
        end_s=rounded(own.end_s, 3),
        mean_error_cents=rounded(own.mean_error_cents, 1),
        bias_cents=rounded(own.bias_cents, 1),
        missed_count=own.missed_count,
    )


def intonation(found: Any) -> Intonation:
    own = found.intonation[0]
    status: Any = ("ok", "score_mismatch", "no_voice")[own.grading]
    reference: Any = ("singer", "band", "given")[own.reference]
    line = own.line[0] if own.line and status == "ok" else None
    return Intonation(
        file=found.file,
        status=status,
        key_shift_semitones=own.key_shift_semitones if status == "ok" else None,
        tuning_cents=rounded(own.tuning_cents, 1),
        drift_cents=rounded(own.drift_cents, 1),
        mean_error_cents=rounded(own.mean_error_cents, 1),
        notes=[_note_error(one) for one in items(own.notes, own.count)],
        track=(decode(line.track) or None) if line else None,
        track_number=line.track_number if line else None,
        line=(decode(line.line) or None) if line else None,
        reference=reference if status == "ok" else None,
        reference_cents=rounded(own.reference_cents, 1),
        range=_range(own.range[0]) if own.range else None,
        vibrato=_vibrato(own.vibrato[0]) if own.vibrato else None,
        worst_bars=[_bar_grade(one) for one in items(own.worst_bars, own.worst_bar_count)],
    )


def hum(found: Any) -> TuneMatches:
    own = found.hum[0]
    matches = TuneMatches(
        TuneMatch(
            decode(one.tune),
            rounded(one.score, 4),
            rounded(one.start_s, 2),
            one.transposition,
            rounded(one.probability, 4),
        )
        for one in items(own.candidates, own.count)
    )
    matches.tune = text(own.tune)
    return matches
