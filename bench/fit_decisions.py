"""Fit two decisions, and write their weights into the source.

    follow   whether a take is of its score (src/grading/verdict.c)
    hum      how likely each tune is (src/hum/odds.c)

Both learn from made-up singers of POP909's and the Nottingham tunes. `follow` also learns from the
train rows of NUS and SSVD. Build the target bench_evidence first, and everything again afterwards.

python bench/fit_decisions.py DECISION $DATA
"""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from amateurs import Array, melody_of, sing, unpack_tunes, write_take
from mixes import PROGRAM, nus_passage, rows
from numpy.random import Generator

SOURCES = {"follow": "src/grading/verdict.c", "hum": "src/hum/odds.c"}
RIDGE = 0.02
WRONG_SCORES_PASSED = 0.01

Choice = tuple[Array, int]  # a row of evidence for each contender; the right one, or -1 for none
Trial = list[Path]  # a take, its score, and a wrong score


def evidence(*arguments: object) -> list[Array]:
    command = [str(word) for word in (Path(PROGRAM).with_name("bench_evidence"), *arguments)]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return [np.array(line.split(), float) for line in output.splitlines()]


def chances(weights: Array, contenders: Array) -> Array:
    odds: Array = np.exp(contenders @ weights)
    return odds / (1 + odds.sum())


def fit(choices: list[Choice]) -> Array:
    """A multinomial logit in which "none" has the logit 0, by Newton's method."""
    weights = np.zeros(choices[0][0].shape[1])
    for turn in range(40):
        gradient, hessian = RIDGE * weights, RIDGE * np.eye(len(weights))
        for contenders, right in choices:
            shares = chances(weights, contenders)
            mean = shares @ contenders
            gradient += mean - (contenders[right] if right >= 0 else 0)
            hessian += (contenders.T * shares) @ contenders - np.outer(mean, mean)
        weights -= min(1, 0.2 + turn / 20) * np.linalg.solve(hessian, gradient)
    return weights


def write_notes(path: Path, notes: Array) -> Path:
    np.savetxt(path, notes, "%.3f", ",", header="onset_s,offset_s,midi", comments="")
    return path


def made_up_trial(pair: list[Array], stem: Path, rng: Generator) -> Trial:
    """A fifth of the scores are other singers' takes; half of those are of the same passage."""
    count = int(rng.uniform(5, 16) ** 2 / 2) if rng.random() < 0.8 else 400
    length_s = rng.choice([rng.uniform(4, 10), rng.uniform(10, 60)], p=[0.7, 0.3])
    is_sung = rng.random() < 0.2
    if is_sung and rng.random() < 0.5:
        count, length_s = int(rng.integers(12, 40)), 60
    paths = [Path(f"{stem}-{k}.csv") for k in range(3)]
    write_take(paths[0], sing(pair[0][:count], length_s, rng), rng)
    for path, tune in zip(paths[1:], pair, strict=True):
        if is_sung:
            write_take(path, sing(tune[:count], 90, rng, may_start_late=False), rng)
        else:
            write_notes(path, tune[:count] * [0.6, 0.6, 1])
    return paths


def made_up_trials(tunes: list[Path], work: Path, rng: Generator) -> list[Trial]:
    pairs = (rng.choice(len(tunes), 2, replace=False) for _ in range(1500))
    return [
        made_up_trial([melody_of(tunes[k]) for k in pair], work / str(i), rng)
        for i, pair in enumerate(pairs)
    ]


def real_trials(data: Path, rng: Generator) -> list[Trial]:
    ssvd = rows(data / "ssvd" / "train.csv")
    trials = [
        [data / "ssvd" / name for name in (row["path"], row["notes"], other["notes"])]
        for row, other in zip(ssvd, [*ssvd[7:], *ssvd[:7]], strict=True)
    ]
    nus = rows(data / "nus" / "train.csv")
    for row in nus:
        wrong = [other["path"] for other in nus if other["song"] != row["song"]]
        trials += [
            [data / "nus" / name for name in (row["path"], other["path"], rng.choice(wrong))]
            for other in nus
            if other != row and nus_passage(other) == nus_passage(row)
        ]
    return trials


def follow(data: Path, work: Path, rng: Generator) -> list[Choice]:
    trials = made_up_trials(unpack_tunes(data, work), work, rng) + real_trials(data, rng)
    found = evidence("follow", *(path for trial in trials for path in trial))
    return [(row[None], -(i % 2)) for i, row in enumerate(found)]


def hum(data: Path, work: Path, rng: Generator) -> list[Choice]:
    tunes = unpack_tunes(data, work)
    choices = []
    for size in [1, 3, 10, 30, 100, 300] * 2 + [1000, 1000, 1700, 1700] * 2:
        order = rng.permutation(len(tunes))
        places = [rng.integers(*((0, size), (size, len(tunes)))[i % 2]) for i in range(140)]
        queries = [
            write_take(
                work / f"{i}.csv", sing(melody_of(tunes[order[at]]), rng.uniform(3.5, 14), rng), rng
            )
            for i, at in enumerate(places)
        ]
        found = evidence("hum", *(tunes[k] for k in order[:size]), "--", *queries)
        for at, numbers in zip(places, found, strict=True):
            if len(numbers):
                table = numbers.reshape(min(size, 10), -1)
                choices.append((table[:, 1:], [*np.flatnonzero(table[:, 0] == at), -1][0]))
    return choices


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("decision", choices=SOURCES)
    parser.add_argument("data", type=Path)
    options = parser.parse_args()
    gather = follow if options.decision == "follow" else hum
    with tempfile.TemporaryDirectory() as work:
        choices = gather(options.data, Path(work), np.random.default_rng(0))
    weights = fit(choices)
    best = np.array([chances(weights, contenders).max() for contenders, _ in choices])
    is_right = np.array([(contenders @ weights).argmax() == right for contenders, right in choices])
    is_absent = np.array([right < 0 for _, right in choices])
    strict = np.quantile(best[is_absent], 1 - WRONG_SCORES_PASSED)
    numbers = ", ".join(f"{weight:.3f}" for weight in weights)
    source = Path(__file__).parents[1] / SOURCES[options.decision]
    text = re.sub(r"(WEIGHTS\[\w+\] = )\{[^}]*\}", rf"\1{{{numbers}}}", source.read_text("utf-8"))
    text = re.sub(r"(?<=LEAST_LOGIT = )[^;]*", f"{np.log(strict / (1 - strict)):.2f}", text)
    source.write_text(text, "utf-8")
    subprocess.run(["clang-format-22", "-i", source], check=True)
    for threshold in 0.5, 0.6, 0.7, strict:
        print(
            f"at {threshold:.2f}: {np.mean((is_right & (best >= threshold))[~is_absent]):.1%} pass"
            f" rightly, and {np.mean((best >= threshold)[is_absent]):.1%} where there is none"
        )


if __name__ == "__main__":
    main()
