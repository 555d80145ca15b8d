"""The real tables as benchmark tasks: fixed splits, fixed campaigns, and their scores."""

import csv
import json
import math
import os
import random
import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

TABLES = Path(os.environ.get("FILMFIT_TEST_DATA", ".")) / "tables"
TRAINING_SIZES = (20, 40, 120)
LEVEL = 0.9
START_RUNS, CHOSEN_RUNS, CAMPAIGN_SEEDS = 5, 20, 16

Row = dict[str, str]


@dataclass(frozen=True)
class Task:
    """One output of one table."""

    name: str
    inputs: list[str]
    categorical: list[str]
    output: str
    rows: list[Row]
    goal: str = "max"

    def recipe(self, row: Row) -> tuple[str | float, ...]:
        return tuple(row[k] if k in self.categorical else float(row[k]) for k in self.inputs)

    def measured(self, row: Row) -> float:
        return float(row[self.output])

    def write(self, path: Path, rows: list[Row], columns: list[str]) -> str:
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, columns, extrasaction="ignore")
            writer.writeheader()
            writer.writerows(rows)
        return str(path)

    def input_flags(self) -> list[str]:
        return [f"--factor={k}" for k in self.inputs] + [f"--categorical={k}" for k in self.categorical]


# (task, training rows, test rows) -> value, lower, upper for each test row; no interval is None.
Guesses = list[tuple[float, float | None, float | None]]
Predictor = Callable[[Task, list[Row], list[Row]], Guesses]
# (task, rows measured so far, candidate rows) -> index of the candidate to run next.
Chooser = Callable[[Task, list[Row], list[Row]], int]


def tables(folder: Path) -> Iterator[tuple[dict[str, Any], list[Row]]]:
    for table in json.loads((folder / "index.json").read_text("utf-8")):
        with (folder / table["file"]).open(encoding="utf-8") as file:
            yield table, list(csv.DictReader(file))


def accuracy_tasks(folder: Path) -> Iterator[Task]:
    """The first two outputs of each table that has 8 recipes or more and 12 inputs or fewer."""
    for table, rows in tables(folder):
        for output in table["outputs"][:2]:
            task = Task(f"{table['name']}:{output}", table["inputs"], table["categorical"], output, rows)
            if len(task.inputs) <= 12 and len({task.recipe(row) for row in rows}) >= 8:
                yield task


def splits(task: Task, size: int) -> Iterator[tuple[list[Row], list[Row]]]:
    """Twice four folds of whole recipes, the training rows cut to `size`."""
    recipes = list(dict.fromkeys(task.recipe(row) for row in task.rows))
    for repeat in range(2):
        chance = random.Random(1000 * size + repeat)
        order = chance.sample(recipes, len(recipes))
        for fold in range(4):
            held_out = set(order[fold::4])
            rows = chance.sample(task.rows, len(task.rows))
            train = [row for row in rows if task.recipe(row) not in held_out][:size]
            levels = {k: {row[k] for row in train} for k in task.categorical}
            test = [r for r in rows if task.recipe(r) in held_out and all(r[k] in v for k, v in levels.items())]
            if test:
                yield train, test[:60]


def accuracy(task: Task, predict: Predictor) -> dict[str, float]:
    """RMSE and interval score over the output's deviation (geometric mean over sizes), and coverage."""
    spread = statistics.pstdev(map(task.measured, task.rows))
    errors, penalties, covered = [], [], []
    for smaller, size in zip((0, *TRAINING_SIZES), TRAINING_SIZES, strict=False):
        if 0.75 * len(task.rows) < 1.3 * smaller:
            break
        pairs = [
            (task.measured(row), *guess)
            for train, test in splits(task, size)
            for row, guess in zip(test, predict(task, train, test), strict=True)
        ]
        errors.append(math.sqrt(statistics.fmean((y - value) ** 2 for y, value, _, _ in pairs)) / spread)
        bounded = [(y, low, high) for y, _, low, high in pairs if low is not None and high is not None]
        if bounded:
            covered.append(statistics.fmean(low <= y <= high for y, low, high in bounded))
            scores = (high - low + 2 / (1 - LEVEL) * max(low - y, y - high, 0) for y, low, high in bounded)
            penalties.append(statistics.fmean(scores) / spread)
    result = {"error": statistics.geometric_mean(errors)}
    if covered:
        result |= {"coverage": statistics.fmean(covered), "interval_score": statistics.geometric_mean(penalties)}
    return result


def campaign_tasks(folder: Path) -> Iterator[Task]:
    """Tables used as a pool of possible runs, replicates averaged."""
    for table, rows in tables(folder):
        if "campaign" in table:
            output, goal = table["campaign"]["output"], table["campaign"]["goal"]
            raw = Task(table["name"], table["inputs"], table["categorical"], output, rows)
            groups: dict[tuple[str | float, ...], list[Row]] = {}
            for row in rows:
                groups.setdefault(raw.recipe(row), []).append(row)
            pool = [g[0] | {output: repr(statistics.fmean(map(raw.measured, g)))} for g in groups.values()]
            yield Task(raw.name, raw.inputs, raw.categorical, output, pool, goal)


def campaign(task: Task, choose: Chooser) -> dict[str, float]:
    """The shortfall of the best run so far, from five runs in the pool's worse half.

    It is 1 at the pool's median and 0 at its best. `shortfall` is its mean over the 20 chosen runs.
    """
    ranked = sorted(task.rows, key=task.measured, reverse=task.goal == "max")
    best, median = task.measured(ranked[0]), task.measured(ranked[len(ranked) // 2])
    curves = []
    for seed in range(CAMPAIGN_SEEDS):
        chance = random.Random(seed)
        seen = chance.sample(ranked[len(ranked) // 2 :], START_RUNS)
        rest = [row for row in chance.sample(ranked, len(ranked)) if row not in seen]
        curve = [0.0] * CHOSEN_RUNS
        for step in range(CHOSEN_RUNS):
            seen.append(rest.pop(choose(task, seen, rest)))
            curve[step] = min((best - task.measured(row)) / (best - median) for row in seen)
            if curve[step] == 0:
                break
        curves.append(curve)
    mean = [statistics.fmean(step) for step in zip(*curves, strict=False)]
    return {"shortfall": statistics.fmean(mean)} | {f"after_{n}": mean[n - 1] for n in (5, 10, 20)}


def stored(folder: Path, kind: str) -> dict[str, dict[str, dict[str, float]]]:
    """Peer -> task -> figures, as `peers.py` wrote them."""
    return {path.stem: json.loads(path.read_text()) for path in sorted((folder / "scores" / kind).glob("*.json"))}
