"""Voice embeddings for scikit-learn. Needs `whosings[sklearn]`."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin

from whosings._audio import Audio, Floats, PathLike, Samples
from whosings._errors import InputError, UsageError
from whosings._jobs import run

EMBEDDING_SIZE = 512


class VoiceEmbedder(TransformerMixin, BaseEstimator):
    """Turns each recording into a row of unit length. It learns nothing in `fit`.

    X is a list, or one column, of paths, bytes or Samples. With `sample_rate`, its items may also
    be bare arrays. A recording with no voice raises InputError or, with `no_voice="nan"`, gives a
    row of NaN.
    """

    def __init__(
        self,
        sample_rate: int | None = None,
        no_voice: str = "raise",
        models: PathLike | None = None,
        jobs: int | None = None,
    ) -> None:
        self.sample_rate = sample_rate
        self.no_voice = no_voice
        self.models = models
        self.jobs = jobs

    def fit(self, X: Any, y: Any = None) -> "VoiceEmbedder":
        return self

    def _recordings(self, X: Any) -> list[Audio]:
        if isinstance(X, str | bytes | os.PathLike):
            raise UsageError("X must be a list of recordings, not one")
        items: Iterable[Any] = X
        if hasattr(X, "shape"):
            items = np.asarray(X).ravel() if X.shape[1:] == (1,) else np.asarray(X)
        rate = self.sample_rate
        return [Samples(x, rate) if rate and isinstance(x, np.ndarray) else x for x in items]

    def transform(self, X: Any) -> Floats:
        if self.no_voice not in ("raise", "nan"):
            raise UsageError(f'no_voice takes "raise" or "nan", not {self.no_voice!r}')
        recordings = self._recordings(X)
        for item in recordings:
            if isinstance(item, str | os.PathLike) and os.path.isdir(item):
                raise UsageError(f"{item} is a folder, and each row takes one recording")
        rows = np.full((len(recordings), EMBEDDING_SIZE), np.nan, np.float32)
        options = {"models": self.models, "jobs": self.jobs}
        for i, record in enumerate(run("features", *recordings, **options) if recordings else []):
            if record["status"] != "no_voice":
                rows[i] = record["values"]
            elif self.no_voice == "raise":
                raise InputError(f"{record['file']}, in row {i}, has no voice")
        return rows

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        return np.array([f"voice{i}" for i in range(EMBEDDING_SIZE)], object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.string = tags.input_tags.one_d_array = True
        return tags
