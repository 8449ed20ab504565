"""Prepare the corpus and train every network further, each behind those that it hears through.

The same command goes on from where it stopped.
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path

SHIPPED = Path(__file__).parent.parent / "models"
RECIPES = ("voice", "encoder", "embedding", "notes")
TRIAL_SOUNDS = 8
TRIAL_TAKES = ("--shards", 1, "--shard-size", 100)


def run(module: str, *arguments: object) -> None:
    print(f"== {module}", flush=True)
    command = [sys.executable, "-m", f"training.{module}", *map(str, arguments)]
    if status := subprocess.run(command).returncode:
        sys.exit(status)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds */train.csv")
    parser.add_argument("-o", "--output", type=Path, required=True, help="for the weight files")
    parser.add_argument("--work", type=Path, default=Path("runs"), help="caches and checkpoints")
    parser.add_argument("--minutes", type=float, default=float("inf"), help="stop then")
    parser.add_argument("--trial", action="store_true", help="two steps each, on a few sounds")
    options = parser.parse_args()
    if options.output.resolve() == SHIPPED.resolve():
        parser.error("the recipes start from the weights in that folder, so choose another")
    deadline = time.monotonic() + 60 * options.minutes

    most = ["--most", TRIAL_SOUNDS] if options.trial else []
    run("prepare", options.data, "--work", options.work, *most)
    for name in RECIPES:
        weights = options.output / f"{name}.weights"
        if weights.with_suffix(".vectors").exists():  # which a recipe writes last
            continue
        arguments = ["-o", weights, "--work", options.work, "--start-from", SHIPPED / weights.name]
        arguments += ["--models", SHIPPED if name == "voice" else options.output]
        arguments += ["--minutes", (deadline - time.monotonic()) / 60]
        if options.trial:
            arguments += ["--steps", 2, *(TRIAL_TAKES if name in ("encoder", "embedding") else ())]
        run(name, *arguments)
        if not weights.with_suffix(".vectors").exists():
            print("The time is up. The same command goes on from here.")
            return


if __name__ == "__main__":
    main()
