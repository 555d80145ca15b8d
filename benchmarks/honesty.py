"""Whether what filmfit states is true, on the synthetic processes of logbooks.py. No flag names a group or an order.

    python3 honesty.py KIND target/release/filmfit [--seed 1] [--tables N] [--only FAMILY ...]

chances: the stated chance of random goals at random recipes, beside the true chance of a new run.
coverage: the true chance that a new run falls in its 90 % interval.
findings: the share of tables in which a group, a drift or a slip is found, rightly or wrongly.
noise: the share of "No evidence" verdicts on pure noise.

--tables counts the tables of each family. A ± is a standard error between tables.
"""

import argparse
import math
import random
import tempfile
from bisect import bisect
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any, TypeVar

import logbooks
import product
from logbooks import Logbook, Window
from processes import Point
from tasks import LEVEL, Task

T = TypeVar("T")
Family = Callable[[random.Random], Logbook]
BANDS = (0, 10, 30, 50, 70, 90, 100)
GOALS, RECIPES = 30, 50  # for each table, in `chances` and in `coverage`


@dataclass(frozen=True)
class Claim:
    stated: float  # %
    true: float
    accord: float  # positive where correlated errors meet two one-sided goals together, negative where they part them


@dataclass(frozen=True)
class Fitted:
    binary: str
    book: Logbook
    model: Path
    summary: dict[str, Any]  # what `fit` says of the first response

    def call(self, command: str, *args: str) -> Any:
        return product.call(self.binary, command, str(self.model), *args, "--threads=1")

    def predict(self, points: list[Point]) -> list[dict[str, Any]]:
        task = Task("synthetic", self.book.factors, [], "y", [self.book.dials(x) for x in points])
        table = task.write(self.model.with_name("new.csv"), task.rows, task.inputs)
        # A last row that happens to equal the mean of the others would raise a question.
        answer = self.call("predict", table, f"--level={LEVEL}", f"--include=2..{len(points) + 1}")
        return [point["responses"] for point in answer["predictions"]]

    def chance(self, x: Point, windows: dict[str, Window]) -> float:
        # One call for each recipe, since `--candidates` leaves out those that resemble a better one.
        dials = self.book.dials(x)
        flags = [f"--fix={name}={value}" for name, value in dials.items()]
        (recipe,) = self.call("recipe", *flags, *(f"--goal={goal(*pair)}" for pair in windows.items()))["recipes"]
        if any(abs(recipe["factors"][name] - float(value)) > 1e-9 for name, value in dials.items()):
            raise RuntimeError(f"asked for {dials}, got {recipe['factors']}")
        return float(recipe["chance"])


@dataclass(frozen=True)
class Bench:
    binary: str
    seed: int
    tables: int
    only: list[str]

    def each(
        self, families: dict[str, Family], measure: Callable[[Fitted, random.Random], T], validate: bool = False
    ) -> Iterator[tuple[str, list[T]]]:
        """Each family's name and the measure of each of its tables. A family with a refused table gets no figures."""

        def of_table(name: str, at: int) -> T:
            rng = random.Random(f"{self.seed} {name} {at}")
            book, flags = families[name](rng), ["--no-report", "--threads=1", *([] if validate else ["--no-validate"])]
            with tempfile.TemporaryDirectory() as folder:
                model = Path(folder) / "model.json"
                answer = product.call(self.binary, "fit", *book.write(model.with_name("t.csv")), *flags, f"-o{model}")
                return measure(Fitted(self.binary, book, model, answer["responses"][0]), rng)

        if unknown := set(self.only) - set(families):
            raise SystemExit(f"no family {', '.join(sorted(unknown))}; choose from {', '.join(families)}")
        with ThreadPoolExecutor(2) as pool:
            for name in self.only or families:
                try:
                    yield name, list(pool.map(partial(of_table, name), range(self.tables)))
                except SystemExit as refusal:
                    print(f"{name:20}refused: {refusal}")


def pooled(tables: list[list[float]]) -> tuple[float, float]:
    """The mean of all values, and its standard error where those of one table are not independent."""
    count, mean = sum(map(len, tables)), fmean(value for table in tables for value in table)
    return mean, math.hypot(*(sum(table) - mean * len(table) for table in tables)) / count


def goal(name: str, window: Window) -> str:
    low, high = window
    return f"{name}<={high}" if low == -math.inf else f"{name}>={low}" if high == math.inf else f"{name}={low}..{high}"


def random_window(rng: random.Random, span: Window, side: int) -> Window:
    """At least (side 1), at most (-1) or a window (0), placed within `span`."""
    low, high = span
    centre, half = rng.uniform(low, high), max((high - low) * logbooks.log_uniform(rng, 0.1, 0.8), 1e-3)
    start, end = {1: (centre, math.inf), -1: (-math.inf, centre), 0: (centre - half, centre + half)}[side]
    return round(start, 4), round(end, 4)


def claims(fitted: Fitted, rng: random.Random) -> list[Claim]:
    """Half of the goals lie anywhere in the measured range, and half in the predicted interval.

    The second half fills the middle bands. Neither half knows the truth at its recipe.
    """
    book, made = fitted.book, []
    points = [book.recipe(rng) for _ in range(GOALS)]
    ranges = {name: (min(y.values), max(y.values)) for name, y in book.responses.items()}
    for at, (x, cells) in enumerate(zip(points, fitted.predict(points), strict=True)):
        spans = ranges if at % 2 else {name: (cells[name]["lower"], cells[name]["upper"]) for name in ranges}
        sides = {name: rng.choice((-1, 1, -1, 1, 0, 0)) for name in spans}
        windows = {name: random_window(rng, span, sides[name]) for name, span in spans.items()}
        accord = book.correlation * math.prod(sides.values())
        made.append(Claim(100 * fitted.chance(x, windows), 100 * book.chance(x, windows), accord))
    return made


def print_bands(title: str, tables: list[list[Claim]]) -> None:
    print(f"{title:24}{'goals':>7}{'stated':>8}{'true':>8}{'stated - true':>15}")
    gaps = []
    for band, (low, high) in enumerate(zip(BANDS, BANDS[1:], strict=False)):
        inside = [[claim for claim in table if bisect(BANDS[1:-1], claim.stated) == band] for table in tables]
        if stated := [claim.stated for table in inside for claim in table]:
            gap, error = pooled([[claim.stated - claim.true for claim in table] for table in inside])
            gaps.append(gap)
            figures = f"{len(stated):7}{fmean(stated):8.1f}{fmean(stated) - gap:8.1f}{gap:+9.1f} ±{error:4.1f}"
            print(f"{f'{low}-{high} %':>24}{figures}")
    print(f"{'worst gap':>24}{max(gaps, key=abs, default=math.nan):+32.1f}\n")


def chances(bench: Bench) -> None:
    families: dict[str, Family] = {
        "smooth": logbooks.smooth,
        "stepped": logbooks.stepped,
        "grouped": logbooks.grouped,
        "correlated": logbooks.correlated,
    }
    for name, tables in bench.each(families, claims):
        print_bands(name, tables)
        if name == "correlated":
            # Taking the errors as independent is too cautious for one part and too bold for the other, which cancels.
            print_bands("  goals that agree", [[claim for claim in table if claim.accord > 0] for table in tables])
            print_bands("  goals that conflict", [[claim for claim in table if claim.accord < 0] for table in tables])


def covered(fitted: Fitted, rng: random.Random) -> list[float]:
    points = [fitted.book.recipe(rng) for _ in range(RECIPES)]
    intervals = ((cells["y"]["lower"], cells["y"]["upper"]) for cells in fitted.predict(points))
    return [fitted.book.chance(x, {"y": interval}) for x, interval in zip(points, intervals, strict=True)]


def drifting(kind: str, rng: random.Random) -> Logbook:
    return logbooks.drifting(rng, logbooks.dated(logbooks.smooth(rng)), kind)


def slipped(rng: random.Random) -> Logbook:
    return logbooks.with_slip(rng, logbooks.dated(logbooks.smooth(rng)))


def coverage(bench: Bench) -> None:
    families: dict[str, Family] = {
        "clean": logbooks.smooth,
        "wafers": logbooks.grouped,
        **{f"drift-{kind}": partial(drifting, kind) for kind in logbooks.DRIFTS},
        "slip": slipped,
        "limit": lambda rng: logbooks.with_limit(rng, logbooks.smooth(rng)),
    }
    print(f"{'':20}90 % coverage")
    for name, tables in bench.each(families, covered):
        share, error = pooled(tables)
        print(f"{name:20}{share:.3f} ± {error:.3f}")


def found(fitted: Fitted, _: random.Random) -> tuple[bool, bool, bool, bool]:
    summary, slip = fitted.summary, fitted.book.slip
    rows = set(summary.get("suspect_rows") or [])
    return bool(summary.get("group")), bool(summary.get("order")), slip in rows, bool(rows - {slip})


def findings(bench: Bench) -> None:
    def clean(rng: random.Random) -> Logbook:
        return logbooks.dated(logbooks.smooth(rng, rng.choice(logbooks.DESIGNS)), rng.choice((1, 1, 1, 2, 3, 5)))

    families: dict[str, Family] = {
        "clean": clean,
        "wafers": logbooks.grouped,
        **{f"drift-{kind}": partial(drifting, kind) for kind in logbooks.DRIFTS},
        "slip": slipped,
    }
    print(f"{'found, % of tables':20}", *(f"{name:>12}" for name in ("group", "drift", "the slip", "a sound row")))
    for name, tables in bench.each(families, found):
        print(f"{name:20}", *(f"{100 * fmean(column):12.1f}" for column in zip(*tables, strict=True)))


def noise(bench: Bench) -> None:
    def plain(rng: random.Random) -> Logbook:
        return logbooks.measured(rng, logbooks.scattered(rng, rng.randint(1, 5), rng.randint(15, 18)), lambda _: 10)

    def wafers(rng: random.Random) -> Logbook:
        points = logbooks.wafer_design(rng, rng.randint(1, 5), rng.randint(6, 8), 3)
        return logbooks.on_wafers(rng, logbooks.measured(rng, points, lambda _: 10), 3)

    families: dict[str, Family] = {"plain": plain, "wafers": wafers}
    for name, verdicts in bench.each(families, lambda fitted, _: str(fitted.summary["verdict"]), validate=True):
        counts = ", ".join(f"{verdict} {verdicts.count(verdict)}" for verdict in sorted(set(verdicts)))
        print(f'{name:20}"No evidence" in {100 * verdicts.count("no_evidence") / len(verdicts):.0f} % ({counts})')


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    kinds = {"chances": (chances, 60), "coverage": (coverage, 200), "findings": (findings, 200), "noise": (noise, 60)}
    parser.add_argument("kind", choices=kinds)
    parser.add_argument("binary")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tables", type=int, metavar="N")
    parser.add_argument("--only", nargs="+", default=[], metavar="FAMILY")
    args = parser.parse_args()
    measure, tables = kinds[args.kind]
    measure(Bench(args.binary, args.seed, args.tables or tables, args.only))


if __name__ == "__main__":
    main()
