"""Measure the voice and note networks on what they have not learned from.

python bench/production_trials.py $DATA WORK
"""

import sys
from pathlib import Path

import mir_eval
import numpy as np
import parselmouth
import soundfile
from mixes import Record, rows, run
from numpy.typing import NDArray
from parselmouth.praat import call
from scipy import ndimage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

# As in training/prepare/__main__.py.
UNHEARD_INSTRUMENTS = ("bassoon", "clarinet")
UNHEARD_ACTS_EVERY = 3
BREATH_FRAMES = 25
CHART_SHIFTS_S = np.arange(-16, 17, 2) / 100

Array = NDArray[np.float64]


def table(path: Path) -> Array:
    return np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2)


def instruments(folder: Path) -> None:
    takes = [row for row in rows(folder / "train.csv") if row["instrument"] in UNHEARD_INSTRUMENTS]
    results = run("melody", *(folder / row["path"] for row in takes))
    silent = sum(result["status"] == "no_voice" for result in results)
    print(f"solo instruments: {silent} of {len(takes)} have no voice")


def soprano(folder: Path, work: Path) -> None:
    """Praat's PSOLA moves her up, and keeps her formants."""
    own, ratio = folder / "opera_fem2.opus", 2 ** (7 / 12)
    sound = parselmouth.Sound(*soundfile.read(own)).resample(44100)
    manipulation = call(sound, "To Manipulation", 0.005, 200, 1100)
    tier = call(manipulation, "Extract pitch tier")
    call(tier, "Multiply frequencies", 0, sound.duration, ratio)
    call([tier, manipulation], "Replace pitch tier")
    call(manipulation, "Get resynthesis (overlap-add)").save(str(work / "soprano.wav"), "WAV")
    time_s, hz = table(own.with_suffix(".csv")).T
    for label, path, gain in ("own key", own, 1), ("up 7 semitones", work / "soprano.wav", ratio):
        melody = run("melody", path)[0]
        found = np.array(melody["time_s"]), np.array(melody["hz"], float)
        accuracy = mir_eval.melody.evaluate(time_s, hz * gain, *found)["Raw Pitch Accuracy"]
        print(f"the soprano, {label}: raw pitch accuracy {accuracy:.3f}")


def sung_time(folder: Path) -> None:
    """A passage is sung where there is a pitch, and in gaps of up to half a second."""
    labelled = [row for row in rows(folder / "train.csv") if row["voice"]]
    acts = sorted({row["singer"] for row in labelled})[1::UNHEARD_ACTS_EVERY]
    songs = [row for row in labelled if row["singer"] in acts]
    right = []
    for row, melody in zip(songs, run("melody", *(folder / r["path"] for r in songs)), strict=True):
        is_sung = np.searchsorted(table(folder / row["voice"]).ravel(), melody["time_s"]) % 2 == 1
        heard = ndimage.binary_closing(np.array(melody["hz"]) > 0, np.ones(BREATH_FRAMES))
        right.append(heard == is_sung)
    print(f"{len(songs)} Jamendo songs: {np.concatenate(right).mean():.3f} of the time is right")


def stereo_voice(folder: Path, work: Path) -> None:
    ratios_db = []
    for row in rows(folder / "dev.csv"):
        (voice, rate), (band, _) = (
            soundfile.read(folder / row[k]) for k in ("path", "accompaniment")
        )
        soundfile.write(work / "mix.wav", voice + band, rate, "FLOAT")
        run("separate", work / "mix.wav", "-o", work, "--force")
        found, wanted = soundfile.read(work / "mix.voice.wav")[0].ravel(), voice.ravel()
        wanted *= found @ wanted / (wanted @ wanted)
        ratios_db.append(10 * np.log10(wanted @ wanted / np.sum((found - wanted) ** 2)))
    print(f"musdb: the voice's SI-SDR is {np.mean(ratios_db):.2f} dB")


def chart_notes(path: Path) -> Array:
    """Rows of onset_s and pitch. An UltraStar beat is a sixteenth note."""
    lines = path.read_text(encoding="utf-8-sig").splitlines()
    header = dict(line[1:].split(":", 1) for line in lines if line.startswith("#"))
    bpm, gap_ms = (float(header[key].replace(",", ".")) for key in ("BPM", "GAP"))
    notes = np.array([line.split()[1:4] for line in lines if line[:1] in (":", "*")], float)
    return np.column_stack([gap_ms / 1000 + notes[:, 0] * 15 / bpm, notes[:, 2]])


def chart_f1(chart: Array, notes: list[Record]) -> float:
    onsets_s, pitches = (np.array([note[key] for note in notes]) for key in ("onset_s", "midi"))
    is_in_tune = np.abs((chart[:, 1:] - pitches + 6) % 12 - 6) <= 0.5
    counts = []
    for shift_s in CHART_SHIFTS_S:
        is_hit = is_in_tune & (np.abs(chart[:, :1] + shift_s - onsets_s) <= 0.1)
        counts.append(np.sum(maximum_bipartite_matching(csr_array(is_hit)) >= 0))
    return float(2 * max(counts) / (len(chart) + len(notes)))


def charts(folder: Path) -> None:
    paths = sorted((folder / "charts").glob("*.txt"))
    results = run("notes", *(folder / f"{path.stem}.opus" for path in paths))
    scores = [chart_f1(chart_notes(p), r["notes"]) for p, r in zip(paths, results, strict=True)]
    print(f"{len(paths)} songs against their charts: note F1 {np.mean(scores):.3f}")


def main() -> None:
    data, work = map(Path, sys.argv[1:3])
    work.mkdir(parents=True, exist_ok=True)
    instruments(data / "instruments")
    soprano(data / "adc2004", work)
    sung_time(data / "artists")
    stereo_voice(data / "musdb", work)
    charts(data / "songs")


if __name__ == "__main__":
    main()
