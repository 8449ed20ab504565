"""Prints how the time and memory of each command grow when its usual input grows ten times.

    python3 bench/growth.py BUILD [PATTERN]

BUILD holds whosings and demo_songs. PATTERN keeps the cases that it matches. Times are CPU times on
one thread. Cases run in order, and later ones use the databases that earlier ones made.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import urllib.request
import wave
from collections.abc import Iterable
from pathlib import Path

SAMPLE_RATE = 22050
CLIP_S = 2
# What grows, as in the usual input, and the commands that it is given to.
CASES = {
    "a song of 170 s": [
        "enroll --singer A song.wav",
        "identify --db demo.db song.wav",
        "verify --db demo.db --singer Alto song.wav",
        "timeline --db demo.db song.wav",
        "index song.wav",
        "separate song.wav -o out",
        "melody song.wav",
        "notes song.wav -o out",
        "intonation song.wav --score out/song.mid",
        "features song.wav -o out",
        "report --db demo.db song.wav -o out/song.html",
    ],
    "100 recordings": [
        "group --manifest clips.csv",
        "index --db many.db --manifest clips.csv",
        "find --db many.db --like clips/0.wav",
        "find --db many.db --mistagged",
    ],
    "25 singers": [
        "enroll --db many.db --manifest clips.csv",
        "identify --db many.db clips/0.wav",
        "merge --db merged.db many.db",
        "singers list --db many.db",
        "singers show --db many.db 0",
        "singers rename --db many.db 0 first",
        "singers remove --db many.db first",
    ],
    "100 tunes": [
        "tunes add tunes",
        "tunes list",
        "hum clips/0.wav",
        "tunes remove 0",
    ],
    "20 rows": [
        "evaluate singers trials.csv",
        "evaluate melody trials.csv",
        "evaluate separation trials.csv --sar 0",
        "evaluate notes trials.csv",
        "evaluate hum trials.csv",
    ],
    "20 requests": ["serve --db demo.db --port 0 --json"],
}


def write_wav(path: Path, pieces: Iterable[bytes]) -> None:
    path.parent.mkdir(exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        for piece in pieces:
            file.writeframes(piece)


def read_wav(path: Path) -> bytes:
    with wave.open(str(path)) as file:
        return file.readframes(file.getnframes())


def make_inputs(demo: Path, folder: Path, scale: int) -> None:
    """Every clip differs, or the database would take it for a copy."""
    songs = [read_wav(path) for path in sorted(demo.glob("singers/*/*.wav"))]
    write_wav(folder / "song.wav", (songs[i % 12][: 20 * SAMPLE_RATE] for i in range(17 * scale)))
    clips, trials = ["path,singer"], ["path,singer,song,accompaniment,pitch,notes,score"]
    (folder / "tunes").mkdir()
    for i in range(100 * scale):
        song = songs[3 * (i // 4 % 4) + i % 3]
        write_wav(folder / f"clips/{i}.wav", [song[500 * i :][: 2 * CLIP_S * SAMPLE_RATE]])
        shutil.copy(demo / "by-Alto.mid", folder / f"tunes/{i}.mid")
        clips.append(f"clips/{i}.wav,{i // 4}")
        if i < 20 * scale:
            trials.append(f"{clips[-1]},{i % 4},clips/9.wav,melody.csv,notes.csv,tunes/{i}.mid")
    (folder / "clips.csv").write_text("\n".join(clips))
    (folder / "trials.csv").write_text("\n".join(trials))
    for name in ("demo.db", "melody.csv", "notes.csv"):
        shutil.copy(demo / name, folder)


def ask_server(server: subprocess.Popen[bytes], clip: bytes, count: int) -> None:
    assert server.stdout
    url = json.loads(server.stdout.readline())["url"] + "api/identify"
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        for _ in range(count):
            direct.open(url, clip).read()
    finally:
        server.terminate()


def measure(line: str, folder: Path, scale: int) -> tuple[float, float]:
    """CPU seconds, and the peak of memory in MB."""
    is_server = line.startswith("serve")
    process = subprocess.Popen(
        ["whosings", *shlex.split(line), "--jobs", "1", "--quiet"],
        cwd=folder,
        stdout=subprocess.PIPE if is_server else subprocess.DEVNULL,
    )
    if is_server:
        ask_server(process, (folder / "clips/0.wav").read_bytes(), 20 * scale)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{line} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main(build: str, pattern: str = "") -> None:
    os.environ["PATH"] = f"{Path(build).absolute()}:{os.environ['PATH']}"
    os.environ["WHOSINGS_DB"] = "whosings.db"
    with tempfile.TemporaryDirectory(prefix="whosings-") as root:
        demo = Path(root)
        prepare = """demo_songs; whosings enroll --db demo.db singers
            whosings notes new/by-Alto.wav -o . --csv >notes.csv
            whosings melody new/by-Alto.wav --csv >melody.csv"""
        subprocess.run(["sh", "-ec", prepare], cwd=demo, check=True, capture_output=True)
        for scale in (1, 10):
            (demo / str(scale)).mkdir()
            make_inputs(demo, demo / str(scale), scale)
        print("| Usual input | Command | CPU s | at 10 times | MB | at 10 times |")
        print("|---|---|---|---|---|---|")
        for usual, lines in CASES.items():
            for line in (line for line in lines if re.search(pattern, f"{usual} {line}")):
                (s, mb), (more_s, more_mb) = (measure(line, demo / str(n), n) for n in (1, 10))
                cells = f"{s:.2f} | {more_s:.2f} | {mb:.0f} | {more_mb:.0f}"
                print(f"| {usual} | `{line}` | {cells} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
