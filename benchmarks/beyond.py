"""Real tables that are not one clean number for each run, beside the stored peers, on the same splits.

    python3 beyond.py KIND target/release/filmfit [--tables DIR]

outcomes: a label as the response; the Brier score of the chance of success, over that of the base rate.
typos: one of 20 responses has a slipped decimal point; RMSE, beside the same without the slip.
censored: the lowest third of 30 responses is written as "<limit"; RMSE, beside the same with all values known.

Without a binary it prints the peers alone.
"""

import argparse
import math
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import fmean, geometric_mean, pvariance
from typing import Any

import product
import tasks
from accuracy import Figures
from tasks import Guesses, Predictor, Row, Task

FOLDERS = {"outcomes": "outcomes", "typos": "more_tables", "censored": "more_tables"}


@dataclass(frozen=True)
class Trial:
    """One split. `train` is what a method is shown, and `clean` is the same before it was spoiled."""

    train: list[Row]
    clean: list[Row]
    test: list[Row]


def outcome_trials(task: Task, good: str) -> Iterator[Trial]:
    for size in (20, 60) if len(task.rows) > 60 else (20,):
        for train, test in tasks.splits(task, size):
            if len({row[task.output] == good for row in train}) == 2:
                yield Trial(train, train, test)


def with_slip(task: Task, rows: list[Row], factor: float) -> list[Row]:
    return [rows[0] | {task.output: repr(task.measured(rows[0]) * factor)}, *rows[1:]]


def with_limit(task: Task, rows: list[Row]) -> list[Row]:
    limit = sorted(map(task.measured, rows))[len(rows) // 3]
    return [row | {task.output: f"<{limit}"} if task.measured(row) < limit else row for row in rows]


def spoiled_trials(task: Task, kind: str) -> Iterator[Trial]:
    if len(task.inputs) <= 12 and min(map(task.measured, task.rows)) > 0:
        for at, (clean, test) in enumerate(tasks.splits(task, 20 if kind == "typos" else 30)):
            train = with_slip(task, clean, 10 if at % 2 else 0.1) if kind == "typos" else with_limit(task, clean)
            yield Trial(train, clean, test)


def score(task: Task, trials: list[Trial], predict: Predictor, good: str | None) -> dict[str, float]:
    """RMSE over the deviation of what was asked. For outcomes it is squared, which is the Brier score's share."""
    guesses = [guess for trial in trials for guess in predict(task, trial.train, trial.test)]
    truths = [float(row[task.output] == good) if good else task.measured(row) for t in trials for row in t.test]
    pairs = list(zip(truths, guesses, strict=True))
    share = fmean((y - value) ** 2 for y, (value, _, _) in pairs) / pvariance(truths)
    covered = [low <= y <= high for y, (_, low, high) in pairs if low is not None and high is not None]
    figures = {"error": share if good else math.sqrt(share)} | ({"coverage": fmean(covered)} if covered else {})
    return {name: round(figure, 5) for name, figure in figures.items()}


def chance_of(binary: str, good: str, task: Task, train: list[Row], test: list[Row]) -> Guesses:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        table = task.write(folder / "train.csv", train, [*task.inputs, task.output])
        saved, new = str(folder / "model.json"), task.write(folder / "test.csv", test, task.inputs)
        flags = [f"--response={task.output}", "--no-validate", "--no-report", "--threads=1"]
        product.call(binary, "fit", table, *task.input_flags(), *flags, "-o", saved)
        points = product.call(binary, "predict", saved, new, "--threads=1")["predictions"]
    return [(point["responses"][task.output]["chances"][good], None, None) for point in points]


def measure(binary: str, kind: str, folder: Path, clean: bool = False) -> Figures:
    def of_table(table: dict[str, Any], rows: list[Row]) -> dict[str, float]:
        task = Task(table["name"], table["inputs"], table["categorical"], table["outputs"][0], rows)
        good = table["good"] if kind == "outcomes" else None
        trials = outcome_trials(task, good) if good else spoiled_trials(task, kind)
        shown = [replace(trial, train=trial.clean) if clean else trial for trial in trials]
        predict = partial(chance_of, binary, good) if good else product.predictor(binary, "gp")
        return score(task, shown, predict, good) if shown else {}

    with ThreadPoolExecutor(2) as pool:
        scored = pool.map(lambda table: (table[0]["name"], of_table(*table)), tasks.tables(folder))
        return {name: figures for name, figures in scored if figures}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kind", choices=FOLDERS)
    parser.add_argument("binary", nargs="?")
    parser.add_argument("--tables", type=Path)
    args = parser.parse_args()
    folder = args.tables or tasks.TABLES.with_name(FOLDERS[args.kind])
    methods = tasks.stored(folder, args.kind)
    if args.binary and args.kind != "outcomes":
        methods["clean table"] = measure(args.binary, args.kind, folder, clean=True)
    if args.binary:
        methods["filmfit"] = measure(args.binary, args.kind, folder)
    if not methods:
        parser.error(f"{folder} has no stored peers for {args.kind}; name the binary")
    print(f"{'error':32}", *(f"{name[:14]:>14}" for name in methods))
    for table in next(iter(methods.values())):
        print(f"{table:32}", *(f"{figures[table]['error']:14.3f}" for figures in methods.values()))
    errors = (geometric_mean(t["error"] for t in figures.values()) for figures in methods.values())
    print(f"{'geometric mean':32}", *(f"{error:14.3f}" for error in errors))
    if args.kind != "outcomes":
        shares = (fmean(t.get("coverage", math.nan) for t in figures.values()) for figures in methods.values())
        print(f"{'90 % coverage':32}", *(f"{share:14.3f}" for share in shares))


if __name__ == "__main__":
    main()
