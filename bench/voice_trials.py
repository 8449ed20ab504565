"""Hold `evaluate melody` against mir_eval, and count the frames of instruments taken for a voice.

python bench/voice_trials.py $DATA
"""

import sys
from pathlib import Path

import mir_eval
import numpy as np
from mixes import rows, run

VOICED = 0.4  # the confidence above which `melody --live` gives a pitch
MEASURES = {
    "raw_pitch_accuracy": "Raw Pitch Accuracy",
    "raw_chroma_accuracy": "Raw Chroma Accuracy",
    "voicing_recall": "Voicing Recall",
    "voicing_false_alarm": "Voicing False Alarm",
    "overall_accuracy": "Overall Accuracy",
}


def agreement(folder: Path) -> None:
    table = rows(folder / "dev.csv")
    theirs = []
    for row, melody in zip(table, run("melody", "--manifest", folder / "dev.csv"), strict=True):
        time_s, hz = np.loadtxt(folder / row["pitch"], delimiter=",", skiprows=1).T
        estimate = np.array(melody["time_s"]), np.array(melody["hz"], float)
        theirs.append(mir_eval.melody.evaluate(time_s, hz, *estimate))
    ours = run("evaluate", "melody", folder / "dev.csv")[0]
    gap = max(abs(ours[key] - np.mean([t[name] for t in theirs])) for key, name in MEASURES.items())
    print(f"{folder.name}: the widest gap to mir_eval is {gap:.5f}")


def instruments(label: str, paths: list[Path]) -> None:
    melodies = run("melody", *paths)
    hz, confidence = (np.concatenate([m[key] for m in melodies]) for key in ("hz", "confidence"))
    voiced = sum(melody["status"] == "ok" for melody in melodies)
    print(
        f"{label}: {np.mean(hz > 0):.4f} of frames have a pitch ({np.mean(confidence > VOICED):.4f}"
        f" live); {voiced} of {len(paths)} files have a voice"
    )


def main() -> None:
    data = Path(sys.argv[1])
    agreement(data / "adc2004")
    agreement(data / "mir1k")
    bands = [data / "mir1k" / row["accompaniment"] for row in rows(data / "mir1k/dev.csv")]
    instruments("mir1k accompaniments", bands)
    unsung = [row["path"] for row in rows(data / "songs/dev.csv") if not row["singer"]]
    instruments("instrumental song", [data / "songs" / path for path in unsung])


if __name__ == "__main__":
    main()
