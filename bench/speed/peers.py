"""Each peer, from a file to its answer, as its own documentation calls it.

A loader takes the number of threads and a folder to write in, and imports only what it needs.
"""

import logging
import sys
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

Analysis = Callable[[Path], object]
Sound = NDArray[np.float32]
# From [samples, 2] at 44.1 kHz to the voice and the accompaniment.
Separator = Callable[[Sound], list[Sound]]
RATE = 44100

warnings.simplefilter("ignore")
logging.disable(logging.WARNING)


def swift_f0(threads: int, _: Path) -> Analysis:
    from swift_f0 import SwiftF0

    return partial(SwiftF0(threads=threads, spin=False).detect_file)


def melodia(_threads: int, _: Path) -> Analysis:
    import essentia

    essentia.log.infoActive = False
    from essentia.standard import EqloudLoader, PredominantPitchMelodia

    return lambda path: PredominantPitchMelodia()(EqloudLoader(filename=str(path))())


def basic_pitch(threads: int, _: Path) -> Analysis:
    import onnxruntime
    from basic_pitch import FilenameSuffix, build_icassp_2022_model_path
    from basic_pitch.inference import Model, predict

    weights = build_icassp_2022_model_path(FilenameSuffix.onnx)
    model = Model(weights)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    model.model = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
    return lambda path: predict(path, model)


def open_unmix() -> Separator:
    """UMX-HQ with random weights, set to its fastest: the voice alone, and no Wiener iterations."""
    import torch

    # It imports torchaudio, which only its file reader uses.
    sys.modules["torchaudio"] = ModuleType("torchaudio")
    from openunmix import umxhq

    model = umxhq(["vocals"], residual=True, niter=0, pretrained=False).eval()

    def separate(sound: Sound) -> list[Sound]:
        with torch.inference_mode():
            return [stem.numpy().T for stem in model(torch.from_numpy(sound.T)[None])[0]]

    return separate


def spleeter() -> Separator:
    from .spleeter import Spleeter

    return Spleeter().eval().separate


def separation(load: Callable[[], Separator], _threads: int, out: Path) -> Analysis:
    separate = load()

    def analyse(path: Path) -> None:
        out.mkdir(exist_ok=True)
        for i, stem in enumerate(separate(soundfile.read(path, dtype="float32")[0])):
            soundfile.write(out / f"{path.stem}.{i}.wav", stem, RATE, "FLOAT")

    return analyse


def resemblyzer(load: Callable[[], Separator] | None, _threads: int, _: Path) -> Analysis:
    """Without its trimming of silence, as in bench/singer_peers.py."""
    from resemblyzer import VoiceEncoder, normalize_volume

    encoder = VoiceEncoder("cpu", verbose=False)
    separate = load() if load else lambda sound: [sound]

    def analyse(path: Path) -> Any:
        voice = separate(soundfile.read(path, dtype="float32")[0])[0]
        mono = soxr.resample((voice[:, 0] + voice[:, 1]) / 2, RATE, 16000)
        return encoder.embed_utterance(normalize_volume(mono, -30))

    return analyse


def scikit_learn(method: str, _threads: int, _: Path) -> Analysis:
    from bench import papers

    count = papers.SVM_COEFFICIENTS if method == "svm" else papers.COEFFICIENTS
    describe = partial(papers.voiced_mfccs, count=count)

    def analyse(path: Path) -> object:
        if path.suffix == ".csv":
            return papers.decide(method, *papers.split(path), describe)
        # The call that warms it up.
        rows = [{"path": str(path), "singer": singer} for singer in "AB"]
        return papers.decide(method, rows, rows, describe)

    return analyse


PEERS: dict[str, Callable[[int, Path], Analysis]] = {
    "SwiftF0": swift_f0,
    "Melodia": melodia,
    "Basic Pitch": basic_pitch,
    "Open-Unmix": partial(separation, open_unmix),
    "Spleeter": partial(separation, spleeter),
    "Resemblyzer": partial(resemblyzer, None),
    "Open-Unmix, Resemblyzer": partial(resemblyzer, open_unmix),
    **{
        f"scikit-learn {method}": partial(scikit_learn, method)
        for method in ("ldf", "qdf", "svm", "gmm-a", "gmm-kl-a")
    },
}
