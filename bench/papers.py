"""The papers' methods, with no separation, in librosa and scikit-learn."""

import csv
from collections.abc import Callable
from functools import partial
from pathlib import Path

import librosa
import numpy as np
from numpy.typing import NDArray
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

RATE, FRAME, HOP, FFT, BANDS, COEFFICIENTS, COMPONENTS = 16000, 544, 320, 1024, 48, 12, 10
SVM_COEFFICIENTS = 40
VOICED_RANGE_DB = 30

Array = NDArray[np.float32 | np.float64]
Rows = list[dict[str, str]]
# From the enrolled recordings, their singers' numbers and the tested recordings, to numbers.
Classifier = Callable[[list[Array], list[int], list[Array]], list[int]]


def load(path: str) -> Array:
    return np.asarray(librosa.load(path, sr=RATE)[0])


def mfccs(samples: Array, count: int = COEFFICIENTS) -> Array:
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
    return np.asarray(librosa.feature.mfcc(S=decibels, n_mfcc=count + 1).T)


def voiced_mfccs(path: str, count: int) -> Array:
    rows = mfccs(load(path), count)
    level_db = rows[:, 0] / np.sqrt(BANDS)
    return np.asarray(rows[level_db >= np.quantile(level_db, 0.95) - VOICED_RANGE_DB, 1:])


def split(manifest: Path) -> tuple[Rows, Rows]:
    """Rows to enrol and to test: by their roles, or else each singer's first song is tested."""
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


def decide(
    method: str, enrolled: Rows, tested: Rows, describe: Callable[[str], Array]
) -> list[str]:
    names = list(dict.fromkeys(row["singer"] for row in enrolled))
    known, unknown = ([describe(row["path"]) for row in rows] for rows in (enrolled, tested))
    singers = [names.index(row["singer"]) for row in enrolled]
    return [names[i] for i in CLASSIFIERS[method](known, singers, unknown)]
