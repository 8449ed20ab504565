"""Make the trials behind the scores in docs/measurements.md, and run the program on them.

    reading      MusicXML beside music21; needs the target bench_score_notes
    renderings   exact renderings of the Lieder: as written, with rubato, and in another key
    teachers     NUS's takes, with another singer's take as the score
    tunings      whose tuning is taken, for solo singers and for singers over a band
    absent       MIR-QBSH's hums among 2,000 tunes, with their own tune and without it

python bench/score_trials.py TRIAL $DATA
"""

import argparse
import itertools
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import music21
import numpy as np
import soundfile
from amateurs import Array, melody_of, unpack_tunes
from mixes import PROGRAM, RATE, mix, nus_passage, rows, run, write
from singing_trials import Row, absolute_rows, intonation, synthesise, write_manifest


def played(score: Any) -> Any:
    try:
        score = score.expandRepeats()
    except music21.exceptions21.Music21Exception:
        print("  music21 cannot expand its repeats")
    return score.toSoundingPitch()


def their_notes(score: Any, parts: list[Any]) -> Array:
    """Without grace notes, and with ties joined, also between the notes of chords."""
    marks = [
        (a, 60 / (mark.getQuarterBPM() or 120)) for a, _, mark in score.metronomeMarkBoundaries()
    ]
    starts, rates = np.array(marks, float).T
    beats = np.append(starts, starts[-1] + 1e5)
    seconds = np.append(0, np.cumsum(np.diff(beats) * rates))
    notes: list[list[float]] = []
    for part in parts:
        is_open: dict[tuple[float, float], list[float]] = {}
        for item in part.flatten().getElementsByClass(["Note", "Chord"]):
            if isinstance(item, music21.harmony.Harmony) or not item.quarterLength:
                continue
            onset, offset = float(item.offset), float(item.offset + item.quarterLength)
            for note in item.notes if item.isChord else [item]:
                stops = note.tie and note.tie.type in ("stop", "continue")
                row = is_open.pop((round(onset, 3), note.pitch.ps), None) if stops else None
                if row is None:
                    notes.append(row := [onset, offset, note.pitch.ps])
                row[1] = offset
                if note.tie and note.tie.type in ("start", "continue"):
                    is_open[round(offset, 3), note.pitch.ps] = row
    found = np.array(notes).reshape(-1, 3)
    found[:, :2] = np.interp(found[:, :2], beats, seconds)
    return found


def unmatched(notes: Array, others: Array) -> Array:
    return notes[[not (np.abs(others - note) < 0.011).all(axis=1).any() for note in notes]]


def with_notes(path: Path, work: Path) -> Path:
    """The suite's files about repeats hold only rests. Each becomes a note, to show the order."""
    if "Repeat" not in path.name:
        return path
    steps = itertools.cycle("CDEFGAB")
    pitch = "<pitch><step>{}</step><octave>4</octave></pitch>"
    text = re.sub("<rest[^>]*/>", lambda _: pitch.format(next(steps)), path.read_text("utf-8"))
    (work / path.name).write_text(text, "utf-8")
    return work / path.name


def reading(data: Path, work: Path) -> None:
    paths = sorted(path for path in (data / "scores").glob("*/*") if path.suffix)
    equal_count = 0
    for path in (with_notes(path, work) for path in paths):
        command = [Path(PROGRAM).with_name("bench_score_notes"), path]
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
        ours = np.array(output.split(), float).reshape(-1, 5)
        score = played(music21.converter.parse(path, forceSource=True))
        staves: dict[str, list[Any]] = {}
        for i, part in enumerate(score.parts):
            is_staff = isinstance(part, music21.stream.PartStaff)
            staves.setdefault(str(part.id).split("-Staff")[0] if is_staff else str(i), []).append(
                part
            )
        parts = [notes for group in staves.values() if len(notes := their_notes(score, group))]
        differences = []
        for i in range(max(len(parts), len(set(ours[:, 0])))):
            own = ours[ours[:, 0] == i, 1:4]
            theirs = parts[i] if i < len(parts) else np.empty((0, 3))
            extra, lacking = unmatched(own, theirs), unmatched(theirs, own)
            if len(extra) or len(lacking):
                differences.append(
                    f"part {i + 1}, of {len(own)}: {len(extra)} only ours {extra[:1].round(2)},"
                    f" {len(lacking)} only theirs {lacking[:1].round(2)}"
                )
        equal_count += not differences
        if differences:
            print(path.name, *differences, sep="\n  ", flush=True)
    print(f"{equal_count} of {len(paths)} are equal")


def renderings(data: Path, work: Path) -> None:
    """The first part's top line, each note a vowel with 40 ms of silence after it."""
    for path in sorted((data / "scores" / "lieder").glob("*.mxl")):
        score = played(music21.converter.parse(path))
        if isinstance(score.parts[0], music21.stream.PartStaff):
            print(path.name, "is for piano alone")
            continue
        written = their_notes(score, [score.parts[0]])
        written = written[np.lexsort((-written[:, 2], written[:, 0]))]
        written = written[np.diff(written[:, 0], prepend=-1) > 0.01]
        written[:-1, 1] = np.minimum(written[:-1, 1], written[1:, 0])
        shares = []
        for rubato, key in (0, 0), (0.35, 0), (0, -5):
            notes = written + [0.5, 0.5, key]
            notes[:, :2] += rubato * np.sin(0.5 * notes[:, :2])
            notes[:, 1] -= np.minimum(0.04, (notes[:, 1] - notes[:, 0]) / 4)
            soundfile.write(work / "take.wav", synthesise(notes, 0, True), RATE)
            (result,) = run("intonation", work / "take.wav", "--score", path)
            errors = np.array([note["error_cents"] for note in result["notes"]], float)
            shares.append(np.sum(np.abs(errors) <= 10) / max(len(errors), len(notes)))
        print(path.name, len(written), "notes:", *(f"{share:.1%}" for share in shares), flush=True)


def teachers(data: Path, work: Path) -> None:
    table = absolute_rows(data / "nus" / "dev.csv")
    trials: dict[str, list[dict[str, str]]] = {"the same passage": [], "another song": []}
    for row in table:
        for other in table:
            if other["singer"] != row["singer"] and nus_passage(other)[1] == nus_passage(row)[1]:
                name = "the same passage" if other["song"] == row["song"] else "another song"
                trials[name].append({"path": row["path"], "score": other["path"]})
    for name, trial in trials.items():
        print(name, dict(Counter(result["status"] for result in intonation(work, trial))))


def tunings(data: Path, work: Path) -> None:
    mixed = [
        write(work / f"{i}.wav", mix(data / "mir1k", row, 10))
        for i, row in enumerate(rows(data / "mir1k" / "dev.csv")[::6])
    ]
    sets: dict[str, list[Any]] = {"mir1k, 10 dB over its bands": mixed}
    for name in "albums", "ssvd", "nus", "makam":
        sets[name] = [row["path"] for row in absolute_rows(data / name / "dev.csv")]
    for name, paths in sets.items():
        print(name, dict(Counter(result.get("reference") for result in run("intonation", *paths))))


def steps_of(path: Path) -> Array:
    steps = np.diff(melody_of(path)[:, 2])
    return steps[steps != 0]


def holds(steps: Array, opening: Array) -> bool:
    """Whether the steps contain the opening, with at most a quarter of it changed."""
    places = np.arange(len(steps) + 1)
    edits = np.zeros(len(places))
    for step in opening:
        edits = np.append(edits[0] + 1, np.minimum(edits[1:] + 1, edits[:-1] + (steps != step)))
        edits = np.minimum.accumulate(edits - places) + places
    return bool(edits.min() <= len(opening) / 4)


def hums(work: Path, queries: list[Row], tunes: dict[str, str]) -> Array:
    """For each query: the best candidate's probability, whether it is named, and if it is right."""
    manifest = write_manifest(
        work / "tunes.csv", [{"path": p, "song": s} for p, s in tunes.items()]
    )
    paths = (row["path"] for row in queries)
    results = run("hum", f"--db={work / 'none.db'}", f"--tunes={manifest}", *paths)
    answers = []
    for row, result in zip(queries, results, strict=True):
        best = (result["candidates"] or [{"probability": 0, "tune": None}])[0]
        answers.append((best["probability"], bool(result["tune"]), best["tune"] == row["song"]))
    return np.array(answers)


def absent(data: Path, work: Path) -> None:
    """Each quarter of MIR-QBSH's tunes is left out in turn, with their copies among the others."""
    table = absolute_rows(data / "qbsh" / "dev.csv")
    own = {row["score"]: row["song"] for row in sorted(table, key=lambda row: row["song"])}
    others = {str(path): steps_of(path) for path in unpack_tunes(data, work)}
    copies: dict[str, str] = {}
    for score, song in own.items():
        opening = steps_of(Path(score))[:32]
        copies |= {path: song for path, steps in others.items() if holds(steps, opening)}
    print(f"{len(copies)} of the other tunes are copies, of {len(set(copies.values()))} tunes")
    for tunes in own | dict.fromkeys(others, ""), own:
        present, missing = hums(work, table, tunes), []
        for fold in range(4):
            gone = list(own.values())[fold::4]
            kept = {
                path: song for path, song in tunes.items() if copies.get(path, song) not in gone
            }
            missing.append(hums(work, [row for row in table if row["song"] in gone], kept))
        chance, is_named, is_right = np.vstack([present, *missing]).T
        count = len(table)
        print(
            f"among {len(tunes)}: named rightly {np.mean((is_named * is_right)[:count]):.1%},",
            f"wrongly {np.mean((is_named * (1 - is_right))[:count]):.1%},",
            f"and when absent {np.mean(is_named[count:]):.1%}",
        )
        bins = np.digitize(chance, [0.2, 0.4, 0.6, 0.8, 0.95])
        for inside in (bins == k for k in np.unique(bins)):
            given, right = chance[inside].mean(), is_right[inside].mean()
            print(f"  {inside.sum()} at {given:.2f}: {right:.2f} right")


def main() -> None:
    trials = {trial.__name__: trial for trial in (reading, renderings, teachers, tunings, absent)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("trial", choices=trials)
    parser.add_argument("data", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        trials[options.trial](options.data, Path(work))


if __name__ == "__main__":
    main()
