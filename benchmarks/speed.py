"""Speed of filmfit beside the fastest peers, one thread each, in one run.

    python3 speed.py search target/release/filmfit   # needs g++ and Debian's libceres-dev
    python3 speed.py model target/release/filmfit    # needs scikit-learn and botorch
    python3 speed.py suggest target/release/filmfit  # needs baybe too

search: every three-layer network of widths 3 to 12, trained to a loss goal; time per network that
reached it. filmfit is timed as a whole process; Ceres gets the better of its two solvers.
model: fit the default model and predict 50 runs. filmfit is timed as two whole processes with
their files; the peers' Gaussian processes are timed warm, without their imports.
suggest: the next run among about 500 candidates, timed in the same way.
"""

import argparse
import math
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import product
from tasks import Task

# rows: factors, loss goal, filmfit's restarts, Ceres' stride through the shapes
SEARCHES = {13: (2, 1e-10, 8, 3), 60: (4, 1e-4, 1, 17), 300: (4, 5e-4, 1, 37)}
MODEL_ROWS = (20, 40, 120, 300)


def synthetic(rows: int, factors: int, seed: int) -> Task:
    chance, names, table = random.Random(seed), [f"x{j}" for j in range(factors)], []
    for n in range(rows):
        grid = [n % 3 - 1, (n // 3 + n % 3 / 2) / 2.5 - 1]
        x = grid if factors == 2 else [chance.uniform(-1, 1) for _ in names]
        y = 0.6 * math.tanh(2 * x[1]) + 0.3 * x[0] * x[1] + 0.3 * math.sin(3 * sum(x[2:3])) + 0.1 * sum(x[3:])
        table.append(dict(zip([*names, "y"], map(str, [*x, y + chance.gauss(0, 0.02)]), strict=False)))
    return Task("synthetic", names, [], "y", table)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def ceres() -> str:
    source, built = Path(__file__).with_name("ceres_search.cc"), Path(tempfile.gettempdir()) / "ceres_search"
    if not built.exists() or built.stat().st_mtime < source.stat().st_mtime:
        flags = ["-O3", "-march=native", "-std=c++17", "-I/usr/include/eigen3"]
        subprocess.run(["g++", *flags, source, "-o", built, "-lceres", "-lglog"], check=True)
    return str(built)


def search(binary: str, rows: int, seed: int) -> dict[str, float]:
    factors, goal, restarts, stride = SEARCHES[rows]
    task, theirs = synthetic(rows, factors, seed), []
    with tempfile.TemporaryDirectory() as folder:
        table = task.write(Path(folder) / "table.csv", task.rows, [*task.inputs, "y"])
        for solver in ("cgnr", "dense"):
            command = [ceres(), table, solver, "3", "12", str(stride), str(goal), "200"]
            micros, reached, _ = map(float, subprocess.check_output(command).split())
            theirs.append(micros / 1e6 / max(reached, 1e-9))
        flags = f"--depths=3 --widths=3..12 --restarts={restarts} --validation=none --loss-goal={goal}"
        flags += " --epochs=200 --patience=0 --threads=1 --no-report"
        start = time.perf_counter()
        answer = product.call(binary, "study", table, *task.input_flags(), "-y", "y", *flags.split())
        elapsed = time.perf_counter() - start
    counts = answer["responses"][0]["search"]
    if counts["fits"] != 1000 * restarts:
        raise SystemExit(f"expected {1000 * restarts} fits, got {counts['fits']}")
    return {"filmfit": elapsed / max(counts["reached_goal"], 1e-9), "Ceres": min(theirs)}


def model(binary: str, rows: int, seed: int) -> dict[str, float]:
    os.environ["OMP_NUM_THREADS"] = "1"
    import peers

    task = synthetic(rows + 50, 5, seed)
    work = (task, task.rows[:rows], task.rows[rows:])
    methods = {"filmfit": product.predictor(binary, "gp"), "BoTorch": peers.botorch, "scikit-learn": peers.sklearn_gp}
    truth = [task.measured(row) for row in task.rows[rows:]]
    ours, theirs = (math.dist(truth, [p[0] for p in methods[name](*work)]) for name in ("filmfit", "BoTorch"))
    if rows > 100 and ours > 1.15 * theirs:
        raise SystemExit(f"at {rows} runs the error is {ours / theirs:.2f} times BoTorch's, so the time does not count")
    return {name: min(seconds(partial(predict, *work)) for _ in range(3)) for name, predict in methods.items()}


def suggest(binary: str, rows: int, seed: int) -> dict[str, float]:
    os.environ["OMP_NUM_THREADS"] = "1"
    import peers

    # BayBE is slow on factors with hundreds of levels, so each gets nine.
    task = synthetic(rows + 500, 5, seed)
    stepped = (row | {name: str(round(4 * float(row[name])) / 4) for name in task.inputs} for row in task.rows)
    pool = list({task.recipe(row): row for row in stepped}.values())
    work = (task, pool[:rows], pool[rows:])
    methods = {"filmfit": product.chooser(binary), "BayBE": peers.baybe}
    return {name: min(seconds(partial(choose, *work)) for _ in range(3)) for name, choose in methods.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    kinds = {"search": (search, tuple(SEARCHES)), "model": (model, MODEL_ROWS), "suggest": (suggest, (40,))}
    parser.add_argument("kind", choices=kinds)
    parser.add_argument("binary")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    measure, sizes = kinds[args.kind]
    for rows in sizes:
        times = measure(args.binary, rows, args.seed)
        ours = times.pop("filmfit")
        others = (f"{name} {t * 1e3:.3f} ms ({t / ours:.1f} times ours)" for name, t in times.items())
        print(f"{rows:4} runs: filmfit {ours * 1e3:.3f} ms", *others, sep="; ")


if __name__ == "__main__":
    main()
