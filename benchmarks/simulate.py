"""Writes six synthetic pools for `campaign.py --tables DIR`.

The real pools were mostly chosen by optimisers, so they crowd around their best run and reward
picking at random. These are spread evenly: 500 recipes, a tilted process window, a lesser second
one, and 2 % noise.

    python3 simulate.py DIR SEED
"""

import csv
import json
import math
import random
import sys
from collections.abc import Callable
from pathlib import Path


def window(factors: int, chance: random.Random) -> Callable[[list[float]], float]:
    centre = [chance.uniform(0.1, 1.0) for _ in range(factors)]
    axes = [[(j == k) + chance.gauss(0, 0.3) for j in range(factors)] for k in range(factors)]
    widths = [0.25 * math.sqrt(factors) * chance.lognormvariate(0, 0.5) for _ in range(factors)]

    def height(x: list[float]) -> float:
        along = (sum(a * (v - c) for a, v, c in zip(axis, x, centre, strict=False)) for axis in axes)
        return math.exp(-sum((distance / width) ** 2 for distance, width in zip(along, widths, strict=False)))

    return height


def main(folder: Path, seed: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    chance, index = random.Random(seed), []
    for number, factors in enumerate((2, 3, 4, 4, 5, 6)):
        name, inputs = f"synthetic_{number}", [f"x{j}" for j in range(factors)]
        first, second = window(factors, chance), window(factors, chance)
        with (folder / f"{name}.csv").open("w", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow([*inputs, "y"])
            for _ in range(500):
                x = [round(chance.random(), 2) for _ in inputs]
                writer.writerow([*x, round(0.2 + first(x) + 0.4 * second(x) + chance.gauss(0, 0.02), 3)])
        columns = {"inputs": inputs, "categorical": [], "outputs": ["y"]}
        index.append({"name": name, "file": f"{name}.csv", **columns, "campaign": {"output": "y", "goal": "max"}})
    (folder / "index.json").write_text(json.dumps(index, indent=1))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
