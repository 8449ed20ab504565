"""Make the trials behind docs/notes.md and docs/humming.md, and run the program on them.

    detuning     known detunings of synthetic notes, and of SSVD's notes resynthesised by Praat
    scores       the four clusterings, with scores made from SSVD's reference notes
    band         SSVD's notes over the accompaniments of MIR-1K
    mismatch     how often the right score is refused, and a wrong one accepted, on MIR-QBSH
    recordings   one MIR-QBSH singer over a band as the tunes, and the others as queries

python bench/singing_trials.py TRIAL $DATA
"""

import argparse
import csv
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import mido
import numpy as np
import parselmouth
import soundfile
from mixes import PROGRAM, RATE, Record, rows, run
from numpy.random import Generator
from numpy.typing import NDArray
from parselmouth.praat import call

TICKS_PER_SECOND = 960

Array = NDArray[np.float64]  # notes are rows of onset_s, offset_s and midi
Row = dict[str, str]


def absolute_rows(manifest: Path) -> list[Row]:
    found = rows(manifest)
    for row in found:
        for key in row.keys() & {"path", "notes", "score", "accompaniment"}:
            row[key] = str(manifest.parent.resolve() / row[key])
    return found


def write_manifest(path: Path, table: list[Row]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(table[0]))
        writer.writeheader()
        writer.writerows(table)
    return path


def write_midi(path: Path, notes: Array) -> str:
    track, now = mido.MidiTrack(), 0
    for onset_s, offset_s, midi in notes:
        for kind, time_s in ("note_on", onset_s), ("note_off", offset_s):
            delta = max(0, round(time_s * TICKS_PER_SECOND) - now)
            track.append(mido.Message(kind, note=round(midi), time=delta))
            now += delta
    mido.MidiFile(ticks_per_beat=TICKS_PER_SECOND // 2, tracks=[track]).save(path)
    return str(path)


def reference(row: Row) -> Array:
    return np.loadtxt(row["notes"], delimiter=",", skiprows=1)


def show(*arguments: str | Path) -> None:
    subprocess.run([PROGRAM, *arguments], check=True)


def intonation(work: Path, table: list[Row], *options: str) -> list[Record]:
    return run("intonation", *options, "--manifest", write_manifest(work / "trial.csv", table))


def pitch_hz(notes: Array, time_s: Array, vibrato: float) -> Array:
    """Change pitch midway between notes, so that each is level from end to end."""
    index = np.searchsorted((notes[1:, 0] + notes[:-1, 1]) / 2, time_s)
    return 440 * 2 ** ((notes[index, 2] + vibrato * np.sin(2 * np.pi * 5.5 * time_s) - 69) / 12)


def synthesise(notes: Array, vibrato: float, is_vowel: bool) -> Array:
    time_s = np.arange(int((notes[-1, 1] + 0.3) * RATE)) / RATE
    hz = pitch_hz(notes, time_s, vibrato)
    phase = 2 * np.pi * np.cumsum(hz) / RATE
    samples = np.zeros_like(time_s)
    for harmonic in range(1, int(5000 / hz.max()) if is_vowel else 9):
        peaks = sum(1 / (1 + ((harmonic * hz - f) / 120) ** 2) for f in (700, 1150, 2700))
        samples += (0.3 + 2 * peaks * is_vowel) / harmonic * np.sin(harmonic * phase)
    edges_s = (notes[:, [0, 0, 1, 1]] + [0, 0.02, -0.02, 0]).ravel()
    return 0.1 * samples * np.interp(time_s, edges_s, np.tile([0, 1, 1, 0], len(notes)))


def resynthesise(path: str, notes: Array) -> Array:
    """Replace the singer's pitch by overlap-add, and keep everything else."""
    samples, rate = soundfile.read(path)
    sound = parselmouth.Sound(samples, rate).resample(RATE)
    manipulation = call(sound, "To Manipulation", 0.01, 75, 900)
    tier = call("Create PitchTier", "detuned", 0, sound.duration)
    for onset_s, offset_s, midi in notes:
        for time_s in onset_s + 0.005, offset_s - 0.005:  # Praat keeps one point at a time
            call(tier, "Add point", time_s, 440 * 2 ** ((midi - 69) / 12))
    call([tier, manipulation], "Replace pitch tier")
    return np.array(call(manipulation, "Get resynthesis (overlap-add)").values[0])


def detuning(data: Path, work: Path, rng: Generator) -> None:
    makers = {
        "vowel": lambda _, notes: synthesise(notes, 0, True),
        "vowel with vibrato": lambda _, notes: synthesise(notes, 0.5, True),
        "harmonic tone": lambda _, notes: synthesise(notes, 0, False),
        "resynthesised": resynthesise,
    }
    for name, make in makers.items():
        table, truths = [], []
        for i, row in enumerate(absolute_rows(data / "ssvd" / "dev.csv")[::5]):
            notes = reference(row)
            notes[:, 2] = notes[:, 2].round()
            score = write_midi(work / f"{i}.mid", notes + [0, 0, 3])
            truths.append(rng.uniform(-45, 45, len(notes)))
            notes[:, 2] += truths[-1] / 100
            soundfile.write(work / f"{i}.wav", make(row["path"], notes), RATE)
            table.append({"path": f"{i}.wav", "score": score})
        misses = np.concatenate(
            [
                np.array([n["error_cents"] for n in result["notes"]] or [None], float) - truth
                for result, truth in zip(intonation(work, table, "--a4=440"), truths, strict=True)
            ]
        )
        misses = np.nan_to_num(np.abs(misses), nan=np.inf)
        print(
            f"{name}: {len(misses)} notes, median miss {np.median(misses):.1f} cents,"
            f" {np.mean(misses <= 5):.1%} within 5, {np.mean(np.isinf(misses)):.1%} not found"
        )


def retimed(notes: Array, condition: str, rng: Generator) -> Array:
    """Return a score for these notes: legato, in whole semitones, and in another key."""
    score = notes.copy()
    score[:, 2] = score[:, 2].round() + rng.integers(-7, 8)
    score[:-1, 1] = np.where(score[1:, 0] - score[:-1, 1] < 0.3, score[1:, 0], score[:-1, 1])
    times = score[:, :2]
    if condition == "late start":
        times -= times[0, 0]
    if condition == "rubato":
        times[:] = rng.uniform(0.75, 1.3) * (times + 0.3 * np.sin(times * rng.uniform(0.5, 1.2)))
    if condition == "one verse of three":
        length_s = times[-1, 1]
        other = np.column_stack([times, score[::-1, 2]])
        later = np.array([length_s, length_s, 0])
        return np.vstack([other, score + later, other + 2 * later])
    return score


def scores(data: Path, work: Path, rng: Generator) -> None:
    table = absolute_rows(data / "ssvd" / "dev.csv")
    for condition in "in time", "late start", "rubato", "one verse of three":
        for i, row in enumerate(table):
            row["score"] = write_midi(work / f"{i}.mid", retimed(reference(row), condition, rng))
        print(condition, flush=True)
        manifest = write_manifest(work / "trial.csv", table)
        show(
            "evaluate", "notes", manifest, "--clustering=plain,plain-chroma,aligned,aligned-chroma"
        )


def with_bands(table: list[Row], bands: list[str], rng: Generator) -> list[Row]:
    return [row | {"accompaniment": str(rng.choice(bands))} for row in table]


def unheard_bands(data: Path) -> list[str]:
    return [row["accompaniment"] for row in absolute_rows(data / "mir1k" / "dev.csv")]


def band(data: Path, work: Path, rng: Generator) -> None:
    table = with_bands(absolute_rows(data / "ssvd" / "dev.csv"), unheard_bands(data), rng)
    show("evaluate", "notes", write_manifest(work / "trial.csv", table), "--sar=5,0")


def mismatch(data: Path, work: Path, rng: Generator) -> None:
    table = absolute_rows(data / "qbsh" / "dev.csv")
    tunes = {row["score"] for row in table}
    wrong = [row | {"score": str(rng.choice(sorted(tunes - {row["score"]})))} for row in table]
    for name, trial in ("right score", table), ("wrong score", wrong):
        print(name, dict(Counter(result["status"] for result in intonation(work, trial))))


def recordings(data: Path, work: Path, rng: Generator) -> None:
    table = [row | {"score": ""} for row in absolute_rows(data / "qbsh" / "dev.csv")]
    table = with_bands(table, unheard_bands(data), rng)  # only the tunes' are mixed in
    singer = Counter(row["singer"] for row in table).most_common(1)[0][0]
    tunes = [row for row in table if row["singer"] == singer]
    songs = {row["song"] for row in tunes}
    queries = [row for row in table if row["singer"] != singer and row["song"] in songs]
    print(f"{singer}'s recordings are the tunes, beside any in the database", flush=True)
    tunes_option = f"--tunes={write_manifest(work / 'tunes.csv', tunes)}"
    show(
        "evaluate",
        "hum",
        write_manifest(work / "trial.csv", queries),
        tunes_option,
        "--enroll-sar=0",
    )


def main() -> None:
    trials = {trial.__name__: trial for trial in (detuning, scores, band, mismatch, recordings)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("trial", choices=trials)
    parser.add_argument("data", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        trials[options.trial](options.data, Path(work), np.random.default_rng(0))


if __name__ == "__main__":
    main()
