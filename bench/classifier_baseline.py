"""Sets the papers' classifiers beside scikit-learn's, with no separation.

    python bench/classifier_baseline.py MANIFEST.csv

For each method it prints the share of decisions that agree when scikit-learn is given our MFCCs,
and the CPU time on one thread from files to decisions, with librosa's MFCCs on Python's side.
Python's imports and first calls are not counted; our start-up is. The split is that of
gmm_baseline.py. Build the targets `whosings` and `bench_mfcc_rows` first.
"""

import argparse
import csv
import io
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from gmm_baseline import (
    BUILD,
    COEFFICIENTS,
    COMPONENTS,
    Array,
    Rows,
    children_cpu_s,
    split,
    voiced_mfccs,
)
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

SVM_COEFFICIENTS = 40

# From the enrolled recordings, their singers' numbers and the tested recordings, to numbers.
Classifier = Callable[[list[Array], list[int], list[Array]], list[int]]


def by_majority(
    is_linear: bool, enrolled: list[Array], singers: list[int], tested: list[Array]
) -> list[int]:
    model = LinearDiscriminantAnalysis() if is_linear else QuadraticDiscriminantAnalysis()
    labels = np.repeat(singers, [len(rows) for rows in enrolled])
    model.fit(np.concatenate(enrolled)[:, :COEFFICIENTS], labels)
    return [int(np.bincount(model.predict(rows[:, :COEFFICIENTS])).argmax()) for rows in tested]


def by_svm(enrolled: list[Array], singers: list[int], tested: list[Array]) -> list[int]:
    def vectors(recordings: list[Array]) -> Array:
        return np.array([np.r_[rows.mean(axis=0), rows.std(axis=0)] for rows in recordings])

    model = make_pipeline(StandardScaler(), LinearSVC(dual=False))
    return [int(x) for x in model.fit(vectors(enrolled), singers).predict(vectors(tested))]


def by_mixtures(
    uses_divergence: bool, enrolled: list[Array], singers: list[int], tested: list[Array]
) -> list[int]:
    def fit(rows: Array) -> GaussianMixture:
        return GaussianMixture(COMPONENTS, covariance_type="diag", random_state=0).fit(rows)

    pools = [
        np.concatenate(
            [x[:, :COEFFICIENTS] for x, s in zip(enrolled, singers, strict=True) if s == singer]
        )
        for singer in range(max(singers) + 1)
    ]
    mixtures = [fit(rows) for rows in pools]
    own_fits = np.array([m.score(rows) for m, rows in zip(mixtures, pools, strict=True)])
    answers = []
    for rows in tested:
        scores = np.array([mixture.score(rows[:, :COEFFICIENTS]) for mixture in mixtures])
        if uses_divergence:
            own = fit(rows[:, :COEFFICIENTS])
            scores += np.array([own.score(pool) for pool in pools]) - own_fits
        answers.append(int(scores.argmax()))
    return answers


CLASSIFIERS: dict[str, Classifier] = {
    "ldf": partial(by_majority, True),
    "qdf": partial(by_majority, False),
    "svm": by_svm,
    "gmm-a": partial(by_mixtures, False),
    "gmm-kl-a": partial(by_mixtures, True),
}


def our_mfccs(rows: Rows) -> list[Array]:
    paths = [row["path"] for row in rows]
    stream = io.BytesIO(subprocess.check_output([str(BUILD / "bench_mfcc_rows"), *paths]))
    recordings: list[Array] = []
    for _ in paths:
        count = int(np.frombuffer(stream.read(8), np.uint64)[0])
        values = np.frombuffer(stream.read(4 * count * SVM_COEFFICIENTS), np.float32)
        recordings.append(values.reshape(count, SVM_COEFFICIENTS).astype(np.float64))
    return recordings


def run_whosings(method: str, enrolled: Rows, tested: Rows) -> tuple[float, list[str]]:
    """Times a run with no -o, which for svm would add the report's experiments."""
    with tempfile.TemporaryDirectory() as folder:
        with open(f"{folder}/rows.csv", "w", newline="") as file:
            writer = csv.DictWriter(file, ["path", "singer", "role"])
            writer.writeheader()
            writer.writerows({**row, "role": "enroll"} for row in enrolled)
            writer.writerows({**row, "role": "test"} for row in tested)
        words = f"evaluate singers rows.csv --method {method} --separation none -j 1".split()
        command = [str(BUILD / "whosings"), *words]
        start_s = children_cpu_s()
        subprocess.check_output(command, cwd=folder)
        cpu_s = children_cpu_s() - start_s
        subprocess.check_output([*command, "-o", "."], cwd=folder)
        with open(f"{folder}/decisions.csv", newline="") as decisions:
            answers = {row["file"]: row["decision"] for row in csv.DictReader(decisions)}
    return cpu_s, [answers[row["path"]] for row in tested]


def compare(manifest: Path, methods: list[str]) -> None:
    enrolled, tested = split(manifest)
    names = list(dict.fromkeys(row["singer"] for row in enrolled))
    singers = [names.index(row["singer"]) for row in enrolled]
    features = our_mfccs(enrolled), our_mfccs(tested)
    voiced_mfccs(enrolled[0]["path"])
    start_s = time.process_time()
    for row in enrolled + tested:
        voiced_mfccs(row["path"])
    librosa_s = time.process_time() - start_s
    print("method,agreement,librosa_s,scikit_learn_s,whosings_s,ratio")
    for method in methods:
        start_s = time.process_time()
        theirs = CLASSIFIERS[method](features[0], singers, features[1])
        theirs_s = time.process_time() - start_s
        ours_s, ours = run_whosings(method, enrolled, tested)
        agreement = np.mean([names[a] == b for a, b in zip(theirs, ours, strict=True)])
        ratio = (librosa_s + theirs_s) / ours_s
        print(f"{method},{agreement:.4f},{librosa_s:.2f},{theirs_s:.2f},{ours_s:.2f},{ratio:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("manifest", type=Path)
    parser.add_argument("--method", nargs="+", choices=CLASSIFIERS, default=list(CLASSIFIERS))
    arguments = parser.parse_args()
    with threadpool_limits(1):
        compare(arguments.manifest, arguments.method)


if __name__ == "__main__":
    main()
