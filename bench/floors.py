"""Run `evaluate` on real singing, and fail if a figure is past its limit in floors.txt.

python bench/floors.py $DATA
"""

import argparse
import json
import operator
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

COMPARISONS = {">=": operator.ge, "<=": operator.le}


@dataclass
class Limit:
    measure: str
    comparison: str
    value: float

    def admits(self, figure: object) -> bool:
        """A figure that is missing, null or NaN is never admitted."""
        return isinstance(figure, float) and COMPARISONS[self.comparison](figure, self.value)


def read_limits(path: Path) -> dict[str, list[Limit]]:
    """The limits of each line of arguments."""
    trials: dict[str, list[Limit]] = {}
    limits = None
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        words = line.split()
        if not words or words[0].startswith("#"):
            continue
        if not line[0].isspace():
            limits = trials.setdefault(line, [])
        elif limits is not None and len(words) == 3 and words[1] in COMPARISONS:
            limits.append(Limit(words[0], words[1], float(words[2])))
        else:
            sys.exit(f"{path}, line {number}: expected arguments, then lines such as ' f1 >= 0.8'")
    if not trials or not all(trials.values()):
        sys.exit(f"{path} needs a limit under each line of arguments")
    return trials


def unpack_tunes(data: Path, folder: Path) -> None:
    folder.mkdir()
    for name in "nottingham", "pop909":
        subprocess.run(["tar", "-xf", data / f"tunes/{name}.tar.xz", "-C", folder], check=True)


def evaluate(program: Path, arguments: str, data: Path, work: Path) -> dict[str, Any]:
    words = [word.replace("$TUNES", str(work / "tunes")) for word in arguments.split()]
    result = subprocess.run(
        [program, "evaluate", *words, "--json", "--quiet"],
        cwd=data,
        # `hum` would also search the tunes in the user's own database.
        env=os.environ | {"WHOSINGS_DB": str(work / "empty.db")},
        stdout=subprocess.PIPE,
    )
    if result.returncode:
        sys.exit(f"evaluate {arguments} ended with status {result.returncode}")
    figures: dict[str, Any] = json.loads(result.stdout)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--program", type=Path, default=Path("build/whosings"))
    parser.add_argument("--limits", type=Path, default=Path(__file__).with_name("floors.txt"))
    options = parser.parse_args()
    trials = read_limits(options.limits)

    miss_count = 0
    with tempfile.TemporaryDirectory() as work:
        unpack_tunes(options.data, Path(work) / "tunes")
        for arguments, limits in trials.items():
            print(arguments, flush=True)
            figures = evaluate(options.program.resolve(), arguments, options.data, Path(work))
            for limit in limits:
                figure = figures.get(limit.measure)
                is_met = limit.admits(figure)
                miss_count += not is_met
                print(
                    f"    {limit.measure:<28}{figure!s:<9}{limit.comparison} {limit.value:<7}"
                    + ("ok" if is_met else "FAILED")
                )
    if miss_count:
        sys.exit(f"Figures past their limits in {options.limits}: {miss_count}")


if __name__ == "__main__":
    main()
