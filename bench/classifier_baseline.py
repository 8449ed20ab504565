"""The share of decisions in which the papers' classifiers agree with scikit-learn's.

    python bench/classifier_baseline.py MANIFEST.csv

scikit-learn is given our MFCCs. Build the targets `whosings` and `bench_mfcc_rows` first.
"""

import argparse
import csv
import io
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from mixes import rows, run
from papers import CLASSIFIERS, SVM_COEFFICIENTS, Array, Rows, decide, split


def our_mfccs(paths: list[str]) -> dict[str, Array]:
    stream = io.BytesIO(subprocess.check_output(["build/bench_mfcc_rows", *paths]))
    recordings: dict[str, Array] = {}
    for path in paths:
        count = int(np.frombuffer(stream.read(8), np.uint64)[0])
        values = np.frombuffer(stream.read(4 * count * SVM_COEFFICIENTS), np.float32)
        recordings[path] = values.reshape(count, SVM_COEFFICIENTS).astype(np.float64)
    return recordings


def our_decisions(method: str, enrolled: Rows, tested: Rows) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        manifest = Path(folder, "rows.csv")
        with manifest.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, ["path", "singer", "role"])
            writer.writeheader()
            writer.writerows({**row, "role": "enroll"} for row in enrolled)
            writer.writerows({**row, "role": "test"} for row in tested)
        run("evaluate", "singers", manifest, "--method", method, "--separation=none", "-o", folder)
        answers = {row["file"]: row["decision"] for row in rows(Path(folder, "decisions.csv"))}
    return [answers[row["path"]] for row in tested]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("manifest", type=Path)
    parser.add_argument("--method", nargs="+", choices=CLASSIFIERS, default=list(CLASSIFIERS))
    arguments = parser.parse_args()
    enrolled, tested = split(arguments.manifest)
    features = our_mfccs([row["path"] for row in enrolled + tested])
    for method in arguments.method:
        theirs = decide(method, enrolled, tested, features.__getitem__)
        ours = our_decisions(method, enrolled, tested)
        print(f"{method}: {100 * np.mean(np.array(theirs) == ours):.1f}% agree")


if __name__ == "__main__":
    main()
