"""Compare CPU times that should be equal. Each is the least of several runs, taken in turn.

    python bench/overheads.py builds SONG OLD_BUILD NEW_BUILD    two programs, and their outputs
    python bench/overheads.py python SONG BUILD                  the package, and bench_analyse

The two programs must have the same weights.
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

RUN_COUNT = 7
COMMANDS = [
    "enroll --singer A SONG",
    "index SONG",
    "identify SONG",
    "verify --singer A SONG",
    "timeline SONG",
    "find --like SONG",
    "melody SONG",
    "notes SONG",
    "intonation SONG",
    "separate SONG -o out --force",
    "features SONG -o out --force",
    "report SONG -o out.html --force",
]
TIMED_CALL = """
import sys, time, whosings
start = time.process_time()
getattr(whosings, sys.argv[1])(sys.argv[2], jobs=1)
print(time.process_time() - start)
"""


def run_program(build: str, line: str, song: str, folder: Path) -> tuple[float, bytes]:
    if line.startswith(("enroll", "index")):
        (folder / f"{line[:5]}.db").unlink(missing_ok=True)
    database = "index.db" if line.startswith(("index", "find")) else "enrol.db"
    words = [song if word == "SONG" else word for word in line.split()]
    program = Path(build, "whosings").absolute()
    command = [str(program), *words, "--db", database, "--json", "--quiet", "--jobs", "1"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return sum(after[:2]) - sum(before[:2]), output


def builds(song: str, *both: str) -> None:
    with tempfile.TemporaryDirectory() as old, tempfile.TemporaryDirectory() as new:
        sides = list(zip(both, map(Path, (old, new)), strict=True))
        for line in COMMANDS:
            runs = [
                [run_program(build, line, song, folder) for build, folder in sides]
                for _ in range(RUN_COUNT)
            ]
            old_s, new_s = (min(run[side][0] for run in runs) for side in (0, 1))
            outputs = "the same" if runs[0][0][1] == runs[0][1][1] else "different"
            print(f"{line.split()[0]}: {old_s:.3f} s, then {new_s:.3f} s; output {outputs}")


def python(song: str, build: str) -> None:
    for call in "melody", "separate":
        callers = [f"{build}/bench_analyse"], [sys.executable, "-c", TIMED_CALL]
        runs = [
            [float(subprocess.check_output([*caller, call, song])) for caller in callers]
            for _ in range(RUN_COUNT)
        ]
        c_s, python_s = map(min, zip(*runs, strict=True))
        print(f"{call}: {c_s:.3f} s from C, {python_s:.3f} s from Python: {python_s / c_s:.3f}")


if __name__ == "__main__":
    kind, song, *folders = sys.argv[1:]
    (builds if kind == "builds" else python)(os.path.abspath(song), *folders)
