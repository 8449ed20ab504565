"""Measure `timeline` with nobody enrolled.

python bench/duet_trials.py $DATA WORK
"""

import sys
from pathlib import Path

import numpy as np
from mixes import Record, mir1k_songs, neighbours, rows, run, sung_count, write_turns
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment


def right_count(segments: list[Record], sung_s: list[NDArray[np.float64]]) -> int:
    """Each singer gets one voice, and any other voice's time is wrong."""
    voices = range(1, 1 + max(segment["voice"] for segment in segments))
    own = [[segment for segment in segments if segment["voice"] == voice] for voice in voices]
    counts = np.array([[sung_count(part, times_s) for part in own] for times_s in sung_s])
    return int(counts[linear_sum_assignment(counts, maximize=True)].sum())


def main() -> None:
    data, work = map(Path, sys.argv[1:3])
    songs = mir1k_songs(data, work)
    nobody = ("--db", work / "nobody.db")
    right = total = with_two = count = 0
    for pair in (pair for number in range(4) for pair in neighbours(songs, number)):
        sung_s = write_turns(pair, work / "turns.wav")
        segments = run("timeline", work / "turns.wav", *nobody)[0]["segments"]
        right += right_count(segments, sung_s)
        total += sum(map(len, sung_s))
        with_two += max(segment["voice"] for segment in segments) == 2
        count += 1
    print(f"duets: {right / total:.3f} of sung time is right; {with_two} of {count} get two voices")
    albums = [data / "albums" / row["path"] for row in rows(data / "albums/dev.csv")]
    voices = [
        {s["voice"] for s in found["segments"]} for found in run("timeline", *albums, *nobody)
    ]
    print(f"albums: {voices.count({1})} of {len(voices)} get one voice")


if __name__ == "__main__":
    main()
