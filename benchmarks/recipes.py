"""Recipes and batches on synthetic processes whose truth is known. Needs the filmfit package.

    python3 recipes.py [--seed N]

calibration: the chance that `recipe` states, against the true chance of its recipes, for specifications
  that are known to be met somewhere and for ones that are drawn within the measured ranges.
batches: the shortfall after each round of one run and of four, from the same five first runs.
specification: the runs that `suggest` needs to meet a specification on an annealing process.
"""

import argparse
import math
import random
import warnings
from statistics import NormalDist, fmean, median

import filmfit
from simulate import window

NOISE = 0.03


def calibration(chance: random.Random) -> None:
    for can_be_met in (True, False):
        print("specifications", "that can be met" if can_be_met else "drawn within the measured ranges")
        print_chances(chance, can_be_met)


def print_chances(chance: random.Random, can_be_met: bool) -> None:
    pairs = []
    for _ in range(400):
        names = [f"x{j}" for j in range(chance.randint(2, 4))]
        truths = {"a": window(len(names), chance), "b": window(len(names), chance)}
        runs = [[round(chance.random(), 2) for _ in names] for _ in range(chance.choice((15, 25, 40)))]
        table = {name: [run[j] for run in runs] for j, name in enumerate(names)}
        table |= {name: [truth(run) + chance.gauss(0, NOISE) for run in runs] for name, truth in truths.items()}
        # A target for one response and a floor for the other.
        aim, margin = [chance.random() for _ in names], chance.uniform(1.5, 5) * NOISE
        target, floor = truths["a"](aim), truths["b"](aim) - 2 * margin
        if not can_be_met:
            target, floor = (chance.uniform(min(table[name]), max(table[name])) for name in truths)
        model = filmfit.fit(table, names, ["a", "b"], validate=False, threads=1)
        found = model.recipe([f"a={target}+-{margin}", f"b>={floor}"], threads=1)
        for recipe, stated in zip(found[names].to_numpy().tolist(), found["chance"], strict=True):
            a, b = (NormalDist(truth(recipe), NOISE) for truth in truths.values())
            pairs.append((stated, (a.cdf(target + margin) - a.cdf(target - margin)) * (1 - b.cdf(floor))))
    for low, high in ((0, 0.3), (0.3, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1.01)):
        stated, true = zip(*(pair for pair in pairs if low <= pair[0] < high), strict=True)
        print(
            f"stated {low:.1f} to {high:.1f}: {len(true):4} recipes, mean {fmean(stated):.3f}, true {fmean(true):.3f}"
        )


def batches(chance: random.Random) -> None:
    curves: dict[int, list[list[float]]] = {1: [], 4: []}
    names = ["x0", "x1", "x2", "x3"]
    ranges = dict.fromkeys(names, "0..1:0.02")
    for seed in range(40):
        truth = window(len(names), chance)
        first = filmfit.suggest(ranges=ranges, count=5, seed=seed)[names].to_numpy().tolist()
        for count, curve in curves.items():
            runs, y = [], []
            new = first
            curve.append([])
            for _ in range(5):
                runs += new
                y += [truth(run) + chance.gauss(0, NOISE) for run in new]
                table = {"y": y, **{name: [run[j] for run in runs] for j, name in enumerate(names)}}
                curve[-1].append(1 - max(map(truth, runs)))
                new = filmfit.suggest(table, names, "max y", ranges=ranges, count=count)[names].to_numpy().tolist()
    for count, curve in curves.items():
        print(
            f"{count} a round, shortfall after 0 to 4 rounds:", *(f"{fmean(s):.3f}" for s in zip(*curve, strict=True))
        )


def annealing(chance: random.Random) -> dict[tuple[str, float], tuple[float, float]]:
    """Index and thickness at three atmospheres and 21 temperatures, with a step at a random onset."""
    truth = {}
    for gas in ("O2", "N2", "vacuum"):
        onset, index, gain, thickness = (
            chance.uniform(*ends) for ends in ((450, 650), (1.8, 2), (0.1, 0.25), (42, 49))
        )
        for t in range(300, 801, 25):
            share = 0.4 * (t - 300) / 500 + 0.6 / (1 + math.exp((onset - t) / 55))
            truth[gas, float(t)] = (index + gain * share, thickness - 10 * share)
    return truth


def specification(chance: random.Random) -> None:
    needed, on_grid = [], []
    ranges = {"gas": ["O2", "N2", "vacuum"], "T": "300..800:25"}
    for seed in range(100):
        truth = annealing(chance)
        index, thickness = chance.choice(list(truth.values()))
        meets = {at for at, (n, d) in truth.items() if n >= index - 0.02 and abs(d - thickness) <= 0.6}
        goals, rows = [f"n>={index - 0.02}", f"d={thickness}+-0.6"], list[dict[str, str | float]]()
        while not any((row["gas"], row["T"]) in meets for row in rows):
            table = {key: [row[key] for row in rows] for key in ("gas", "T", "n", "d")} if rows else None
            sheet = filmfit.suggest(table, ["gas", "T"], goals, ranges=ranges, count=1 if rows else 4, seed=seed)
            for gas, t in zip(sheet["gas"], sheet["T"], strict=True):
                n, d = truth[gas, t]
                rows.append({"gas": gas, "T": t, "n": chance.gauss(n, 0.008), "d": chance.gauss(d, 0.3)})
        needed.append(len(rows))
        on_grid.append(any(t % 100 == 0 for _, t in meets))
    print(f"runs to meet a specification: median {median(needed)}, mean {fmean(needed):.1f}, most {max(needed)}")
    print(f"the full grid of 18 holds such a run for {fmean(on_grid):.0%} of these specifications")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    warnings.simplefilter("ignore", filmfit.Note)
    for measure in (calibration, batches, specification):
        measure(random.Random(parser.parse_args().seed))


if __name__ == "__main__":
    main()
