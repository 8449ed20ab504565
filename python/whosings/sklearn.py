"""Voice embeddings for scikit-learn. Needs `whosings[sklearn]`."""

import os
import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin

from whosings import _answers
from whosings._audio import Audio, Floats, PathLike, Samples
from whosings._core import Context, Request, Wanted, as_thread_count
from whosings._errors import InputError, UsageError


class VoiceEmbedder(TransformerMixin, BaseEstimator):
    """Turns each recording into a row of unit length. It learns nothing in `fit`.

    X is a list, or one column, of paths, bytes or Samples. With `sample_rate`, its items may also
    be bare arrays. A recording with no voice raises InputError or, with `no_voice="nan"`, gives a
    row of NaN. `jobs` is the number of threads; None or -1 is all cores.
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
        items = [x[0] if isinstance(x, list | tuple) and len(x) == 1 else x for x in items]
        rate = self.sample_rate
        return [Samples(x, rate) if rate and isinstance(x, np.ndarray) else x for x in items]

    def transform(self, X: Any) -> Floats:
        if self.no_voice not in ("raise", "nan"):
            raise UsageError(f'no_voice takes "raise" or "nan", not {self.no_voice!r}')
        recordings = self._recordings(X)
        if not recordings:
            return np.zeros((0, self._width()), np.float32)
        core_count = as_thread_count(self.jobs) or len(os.sched_getaffinity(0))
        worker_count = min(core_count, len(recordings))
        contexts: dict[int, Context] = {}

        def embed(row: int) -> Floats:
            thread = threading.get_ident()
            if thread not in contexts:
                contexts[thread] = Context(models=self.models, jobs=core_count // worker_count)
            found = contexts[thread].analyse(recordings[row], Wanted.EMBEDDING, Request())
            if found.embedding[0].row_count:
                return _answers.embedding(found)
            if self.no_voice == "raise":
                raise InputError(f"{found.file}, in row {row}, has no voice")
            return np.full(found.embedding[0].column_count, np.nan, np.float32)

        workers = ThreadPoolExecutor(worker_count)
        try:
            return np.stack(list(workers.map(embed, range(len(recordings)))))
        finally:
            for context in list(contexts.values()):
                context.cancel()
            workers.shutdown(cancel_futures=True)

    def _width(self) -> int:
        silence = Samples(np.zeros(1600), 16000)
        found = Context(models=self.models).analyse(silence, Wanted.EMBEDDING, Request())
        return int(found.embedding[0].column_count)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        return np.array([f"voice{i}" for i in range(self._width())], object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.string = tags.input_tags.one_d_array = True
        return tags
