"""Resemblyzer on the folds of `evaluate singers`, on the mixture and behind our separator.

python bench/singer_peers.py MANIFEST.csv WORK [--sar DB] [--enroll-solo] [--channel-change]
    [--separate]
"""

import argparse
from pathlib import Path

import numpy as np
import soundfile
import soxr
import torch
from mixes import RATE, mix, rows, run, write
from numpy.typing import NDArray
from resemblyzer import VoiceEncoder, normalize_volume
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

Floats = NDArray[np.float32]


def folds(table: list[dict[str, str]]) -> NDArray[np.int64]:
    """The fold that tests each row, or -1."""
    if "role" in table[0]:
        return np.array([0 if row["role"] == "test" else -1 for row in table])
    songs: dict[str, dict[str, int]] = {}
    for row in table:
        own = songs.setdefault(row["singer"], {})
        own.setdefault(row["song"], len(own))
    return np.array(
        [songs[r["singer"]][r["song"]] if len(songs[r["singer"]]) > 1 else -1 for r in table]
    )


def accuracy(table: list[dict[str, str]], known: Floats, tested: Floats) -> tuple[float, float]:
    singers = np.unique([row["singer"] for row in table], return_inverse=True)[1]
    songs = np.array([f"{row['singer']}/{row['song']}" for row in table])
    fold = folds(table)
    clips_right, songs_right = [], []
    for k in range(fold.max() + 1):
        enrolled = [known[(fold != k) & (singers == s)] for s in range(singers.max() + 1)]
        models = np.stack([part.sum(0) / np.linalg.norm(part.sum(0)) for part in enrolled])
        scores = tested @ models.T
        clips_right += list((scores.argmax(1) == singers)[fold == k])
        for song in np.unique(songs[fold == k]):
            own = (songs == song) & (fold == k)
            songs_right.append(scores[own].sum(0).argmax() == singers[own][0])
    return float(np.mean(clips_right)), float(np.mean(songs_right))


def grouping(table: list[dict[str, str]], embeddings: Floats) -> float:
    """The adjusted Rand index of the songs, when told how many singers there are."""
    labels = [(row["singer"], row["song"]) for row in table]
    songs = sorted(set(labels))
    sums = [embeddings[[label == song for label in labels]].sum(0) for song in songs]
    singers = [singer for singer, _ in songs]
    clustering = AgglomerativeClustering(len(set(singers)), metric="cosine", linkage="average")
    return float(adjusted_rand_score(singers, clustering.fit_predict(sums)))


def through_a_channel(path: Path, seed: int) -> Floats:
    samples, rate = soundfile.read(path)
    spectrum = np.fft.rfft(samples)
    knots_db = np.random.default_rng(seed).normal(0, 4, 7)
    gains = 10 ** (np.interp(np.linspace(0, 6, len(spectrum)), range(7), knots_db) / 20)
    return np.asarray(soxr.resample(np.fft.irfft(spectrum * gains), rate, RATE), np.float32)


def embed(paths: list[Path], options: argparse.Namespace) -> Floats:
    if options.separate:
        stems = run("separate", *paths, "-o", options.work / "stems", "--force")
        paths = [Path(result["voice"]) for result in stems]
    encoder = VoiceEncoder("cpu", verbose=False)
    sounds = (soxr.resample(*soundfile.read(path, dtype="float32"), RATE) for path in paths)
    return np.stack([encoder.embed_utterance(normalize_volume(sound, -30)) for sound in sounds])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--sar", type=float)
    for flag in ("--enroll-solo", "--channel-change", "--separate"):
        parser.add_argument(flag, action="store_true")
    options = parser.parse_args()
    torch.set_num_threads(1)
    table, folder = rows(options.manifest), options.manifest.parent
    paths = plain = [folder / row["path"] for row in table]
    if options.sar is not None:
        mixes = (mix(folder, row, options.sar) for row in table)
        paths = [write(options.work / f"{i}.wav", samples) for i, samples in enumerate(mixes)]
    if options.channel_change:
        changed = (through_a_channel(path, i) for i, path in enumerate(paths))
        paths = [write(options.work / f"{i}.wav", samples) for i, samples in enumerate(changed)]
    tested = embed(paths, options)
    known = embed(plain, options) if options.enroll_solo or options.channel_change else tested
    by_clip, by_song = accuracy(table, known, tested)
    print(f"{100 * by_clip:.1f} by clip, {100 * by_song:.1f} by song")
    if "role" not in table[0]:
        print(f"songs grouped: adjusted Rand index {grouping(table, tested):.2f}")


if __name__ == "__main__":
    main()
