"""Resemblyzer on the folds of `evaluate singers`, on the mixture and behind our separator.

python bench/singer_peers.py MANIFEST.csv WORK [--sar DB] [--separate]
"""

import argparse
import time
from pathlib import Path

import numpy as np
import soundfile
import soxr
import torch
from mixes import RATE, mix, rows, run, write
from numpy.typing import NDArray
from resemblyzer import VoiceEncoder, normalize_volume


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


def accuracy(table: list[dict[str, str]], embeddings: NDArray[np.float32]) -> tuple[float, float]:
    singers = np.unique([row["singer"] for row in table], return_inverse=True)[1]
    songs = np.array([f"{row['singer']}/{row['song']}" for row in table])
    fold = folds(table)
    clips_right, songs_right = [], []
    for k in range(fold.max() + 1):
        enrolled = [embeddings[(fold != k) & (singers == s)] for s in range(singers.max() + 1)]
        models = np.stack([part.sum(0) / np.linalg.norm(part.sum(0)) for part in enrolled])
        scores = embeddings @ models.T
        clips_right += list((scores.argmax(1) == singers)[fold == k])
        for song in np.unique(songs[fold == k]):
            own = (songs == song) & (fold == k)
            songs_right.append(scores[own].sum(0).argmax() == singers[own][0])
    return float(np.mean(clips_right)), float(np.mean(songs_right))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--sar", type=float)
    parser.add_argument("--separate", action="store_true")
    options = parser.parse_args()
    table, folder = rows(options.manifest), options.manifest.parent
    paths = [folder / row["path"] for row in table]
    if options.sar is not None:
        paths = [
            write(options.work / f"{i}.wav", mix(folder, row, options.sar))
            for i, row in enumerate(table)
        ]
    if options.separate:
        paths = [Path(r["voice"]) for r in run("separate", *paths, "-o", options.work, "--force")]
    torch.set_num_threads(1)
    encoder = VoiceEncoder("cpu", verbose=False)
    embeddings, sound_s, start_s = [], 0.0, time.process_time()
    for path in paths:
        samples = soxr.resample(*soundfile.read(path, dtype="float32"), RATE)
        embeddings.append(encoder.embed_utterance(normalize_volume(samples, -30)))
        sound_s += len(samples) / RATE
    speed = sound_s / (time.process_time() - start_s)
    by_clip, by_song = accuracy(table, np.stack(embeddings))
    print(
        f"{100 * by_clip:.1f} by clip, {100 * by_song:.1f} by song, at {speed:.0f} times real time"
    )


if __name__ == "__main__":
    main()
