"""Sets `--method gmm-a --separation none` beside the same method in librosa and scikit-learn.

    python bench/gmm_baseline.py agreement AUDIO...   the largest differences in values
    python bench/gmm_baseline.py speed MANIFEST.csv   CPU time on one thread, and accuracy

The speed run enrols the rows whose role is `enroll`, or else all but each singer's first song, and
identifies the others. Python's imports and first calls are not counted; our start-up is.
Build the targets `whosings` and `bench_gmm_values` first.
"""

import argparse
import csv
import json
import resource
import subprocess
import tempfile
import time
from pathlib import Path

import librosa
import numpy as np
from numpy.typing import NDArray
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

BUILD = Path(__file__).resolve().parent.parent / "build"
RATE, FRAME, HOP, FFT, BANDS, COEFFICIENTS, COMPONENTS = 16000, 544, 320, 1024, 48, 12, 10
VOICED_RANGE_DB = 30

Array = NDArray[np.float32 | np.float64]
Rows = list[dict[str, str]]


def load(path: str) -> Array:
    return np.asarray(librosa.load(path, sr=RATE)[0])


def mfccs(samples: Array) -> Array:
    """A row for each frame, from coefficient 0."""
    # librosa centres the window in the transform; the padding starts it at the first sample.
    power = librosa.feature.melspectrogram(
        y=np.pad(samples, (FFT - FRAME) // 2),
        sr=RATE,
        n_fft=FFT,
        win_length=FRAME,
        hop_length=HOP,
        center=False,
        n_mels=BANDS,
        htk=True,
        norm=None,
    )
    floored = np.maximum(power, 1e-8 * power.max(axis=0))
    decibels = librosa.power_to_db(floored, amin=1e-20, top_db=None)
    return np.asarray(librosa.feature.mfcc(S=decibels, n_mfcc=COEFFICIENTS + 1).T)


def voiced_mfccs(path: str) -> Array:
    rows = mfccs(load(path))
    level_db = rows[:, 0] / np.sqrt(BANDS)
    return np.asarray(rows[level_db >= np.quantile(level_db, 0.95) - VOICED_RANGE_DB, 1:])


def differences(path: str) -> tuple[float, float]:
    """Both sides start from our samples, so that readers are not compared."""
    lines = subprocess.check_output([BUILD / "bench_gmm_values", path]).splitlines()
    samples, rows, weights, means, variances, log_likelihoods = (
        np.array(json.loads(line), dtype=np.float64) for line in lines
    )
    rows = rows.reshape(-1, COEFFICIENTS + 1)
    mixture = GaussianMixture(COMPONENTS, covariance_type="diag")
    mixture.weights_ = weights
    mixture.means_ = means.reshape(COMPONENTS, -1)
    mixture.precisions_cholesky_ = variances.reshape(COMPONENTS, -1) ** -0.5
    return (
        float(np.abs(rows - mfccs(samples)).max()),
        float(np.abs(log_likelihoods - mixture.score_samples(rows[:, 1:])).max()),
    )


def split(manifest: Path) -> tuple[Rows, Rows]:
    enrolled: Rows = []
    tested: Rows = []
    first_songs: dict[str, str] = {}
    with manifest.open(newline="") as file:
        for row in csv.DictReader(file):
            is_first = first_songs.setdefault(row["singer"], row["song"]) == row["song"]
            is_test = row["role"] == "test" if "role" in row else is_first
            path = str((manifest.parent / row["path"]).resolve())
            (tested if is_test else enrolled).append({"path": path, "singer": row["singer"]})
    return enrolled, tested


def run_python(enrolled: Rows, tested: Rows) -> tuple[float, list[str]]:
    start_s = time.process_time()
    frames: dict[str, list[Array]] = {}
    for row in enrolled:
        frames.setdefault(row["singer"], []).append(voiced_mfccs(row["path"]))
    mixtures = {
        singer: GaussianMixture(COMPONENTS, covariance_type="diag", random_state=0).fit(
            np.concatenate(parts).astype(np.float64)
        )
        for singer, parts in frames.items()
    }
    answers = []
    for row in tested:
        rows = voiced_mfccs(row["path"])
        answers.append(max((m.score(rows), singer) for singer, m in mixtures.items())[1])
    return time.process_time() - start_s, answers


def children_cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_whosings(enrolled: Rows, tested: Rows) -> tuple[float, list[str]]:
    start_s = children_cpu_s()
    with tempfile.TemporaryDirectory() as folder:
        for command, rows in (("enroll", enrolled), ("identify", tested)):
            with open(f"{folder}/rows.csv", "w", newline="") as file:
                writer = csv.DictWriter(file, ["path", "singer"])
                writer.writeheader()
                writer.writerows(rows)
            options = "--manifest rows.csv --db x.db --method gmm-a --separation none -j 1 --json"
            output = subprocess.check_output(
                [str(BUILD / "whosings"), command, *options.split()], cwd=folder
            )
    return children_cpu_s() - start_s, [json.loads(x)["singer"] for x in output.splitlines()]


def compare_speed(manifest: Path) -> None:
    enrolled, tested = split(manifest)
    with threadpool_limits(1):
        run_python(enrolled[:1], tested[:1])
        results = {
            "librosa and scikit-learn": run_python(enrolled, tested),
            "whosings": run_whosings(enrolled, tested),
        }
    for name, (cpu_s, answers) in results.items():
        right = sum(a == row["singer"] for a, row in zip(answers, tested, strict=True))
        print(f"{name}: {cpu_s:.2f} s, {right} of {len(tested)} right")
    theirs_s, ours_s = (cpu_s for cpu_s, _ in results.values())
    print(f"{theirs_s / ours_s:.1f} times faster")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("measure", choices=["agreement", "speed"])
    parser.add_argument("paths", nargs="+")
    arguments = parser.parse_args()
    if arguments.measure == "speed":
        for path in arguments.paths:
            compare_speed(Path(path))
    else:
        mfcc, log_likelihood = np.max([differences(path) for path in arguments.paths], axis=0)
        print(f"largest difference: MFCC {mfcc:.1e} dB, log-likelihood {log_likelihood:.1e}")


if __name__ == "__main__":
    main()
