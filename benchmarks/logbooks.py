"""Synthetic tables as laboratories record them, each with the true distribution of its next run.

A table has 1 to 5 factors on dials from 0 to 100, and about 15 to 60 runs. Its signal has a deviation of 1,
and its noise is 1 % to 30 % of that. Each function below adds one complication to a table.
"""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import accumulate, product
from pathlib import Path
from statistics import NormalDist, fmean, pstdev

from processes import Point, hill
from tasks import Row, Task

Surface = Callable[[Point], float]
Window = tuple[float, float]
DESIGNS = ("scattered", "replicates", "factorial", "sweeps")
DRIFTS = ("linear", "decay", "walk")
UNIT = NormalDist()


@dataclass(frozen=True)
class Response:
    """A new run at `x` is normal, around `mean(x)` and with `deviation`."""

    values: list[float]
    mean: Surface
    deviation: float

    def plus(self, errors: list[float], shift: float = 0, deviation: float = 0) -> "Response":
        """With `errors` in the runs so far, and with a `shift` and an added `deviation` in the next."""
        values = [value + error for value, error in zip(self.values, errors, strict=True)]
        return Response(values, lambda x: self.mean(x) + shift, math.hypot(self.deviation, deviation))

    def standard(self, x: Point, window: Window) -> Window:
        mean = self.mean(x)
        return (window[0] - mean) / self.deviation, (window[1] - mean) / self.deviation


@dataclass(frozen=True)
class Logbook:
    points: list[Point]
    responses: dict[str, Response]
    text: list[Row]  # each run's further cells; one in a response's column replaces the number
    correlation: float = 0  # of the errors of two responses
    slip: int | None = None  # the sheet's row

    @property
    def factors(self) -> list[str]:
        return list("abcde"[: len(self.points[0])])

    def dials(self, x: Point) -> Row:
        return {name: f"{100 * t:.1f}" for name, t in zip(self.factors, x, strict=True)}

    def write(self, path: Path) -> list[str]:
        """Saves the table, and gives the arguments with which `fit` reads it."""
        rows = [
            text | self.dials(x) | {name: f"{y.values[at]:.4f}" for name, y in self.responses.items()} | text
            for at, (x, text) in enumerate(zip(self.points, self.text, strict=True))
        ]
        columns = [*(name for name in self.text[0] if name not in self.responses), *self.factors, *self.responses]
        task = Task("synthetic", self.factors, [], "y", rows)
        return [task.write(path, rows, columns), *task.input_flags(), f"--response={','.join(self.responses)}"]

    def noting(self, cells: list[Row]) -> "Logbook":
        return replace(self, text=[old | new for old, new in zip(self.text, cells, strict=True)])

    def recipe(self, rng: random.Random) -> Point:
        """A random recipe within the range of each factor."""
        return [round(rng.uniform(min(seen), max(seen)), 3) for seen in zip(*self.points, strict=True)]

    def chance(self, x: Point, windows: dict[str, Window]) -> float:
        """The true chance that a new run at `x` falls in the windows of one or two responses."""
        first, *others = (self.responses[name].standard(x, window) for name, window in windows.items())
        low, high = map(UNIT.cdf, first)
        if not others or high - low < 1e-9:
            return high - low
        errors = (UNIT.inv_cdf(low + (high - low) * (k + 0.5) / 200) for k in range(200))
        given = (NormalDist(self.correlation * error, math.sqrt(1 - self.correlation**2)) for error in errors)
        return (high - low) * fmean(second.cdf(others[0][1]) - second.cdf(others[0][0]) for second in given)


def log_uniform(rng: random.Random, low: float, high: float) -> float:
    return low * math.pow(high / low, rng.random())


def scattered(rng: random.Random, factors: int, runs: int) -> list[Point]:
    return [[round(rng.random(), 3) for _ in range(factors)] for _ in range(runs)]


def design(rng: random.Random, kind: str, factors: int, runs: int) -> list[Point]:
    """Replicates follow each other, and a sweep turns up one factor at a time. Half of the factorials are shuffled."""
    if kind == "replicates":
        repeats = rng.randint(2, 3)
        return [x for x in scattered(rng, factors, runs) for _ in range(repeats)][:runs]
    if kind == "factorial":
        levels = max(2, min(5, int(runs ** (1 / factors))))
        grid = [[round(k / (levels - 1), 3) for k in corner] for corner in product(range(levels), repeat=factors)]
        points = grid * max(1, round(runs / len(grid)))
        points += [[0.5] * factors] * max(3 if levels == 2 else 0, 15 - len(points))
        return rng.sample(points, len(points)) if rng.random() < 0.5 else points
    if kind == "sweeps":
        base, steps = scattered(rng, factors, 1)[0], math.ceil(runs / factors)
        return [[*base[:j], round(k / (steps - 1), 3), *base[j + 1 :]] for j in range(factors) for k in range(steps)]
    return scattered(rng, factors, runs)


def shape(rng: random.Random, factors: int) -> Surface:
    """A plane, a quadratic, a hill, a saturation, an exponential or a wave. The factors differ in weight."""
    weights = [rng.choice((-1, 1)) * log_uniform(rng, 0.1, 1) for _ in range(factors)]
    weights = [weight / math.hypot(*weights) for weight in weights]
    bends = {(i, j): rng.gauss(0, 2) * weights[i] * weights[j] for i in range(factors) for j in range(i + 1)}
    rate, phase = rng.uniform(2, 6), rng.uniform(-1, 1)

    def along(x: Point) -> float:
        return sum(weight * (t - 0.5) for weight, t in zip(weights, x, strict=True))

    shapes: list[Surface] = [
        along,
        lambda x: along(x) + sum(bend * (x[i] - 0.5) * (x[j] - 0.5) for (i, j), bend in bends.items()),
        hill(rng, factors, rng.randint(1, min(factors, 3))),
        lambda x: math.tanh(rate * along(x) + phase),
        lambda x: math.exp(rate / 2 * along(x)),
        lambda x: math.sin(rate * x[0] + 3 * phase) + 3 * along(x),
    ]
    return rng.choice(shapes)


def surface(rng: random.Random, factors: int) -> Surface:
    """A shape with a deviation of 1, at a level that keeps it positive."""
    raw, level = shape(rng, factors), log_uniform(rng, 8, 40)
    sample = [raw(x) for x in scattered(rng, factors, 200)]
    centre, spread = fmean(sample), pstdev(sample)
    return lambda x: level + (raw(x) - centre) / spread


def measured(rng: random.Random, points: list[Point], mean: Surface | None = None) -> Logbook:
    truth, noise = mean or surface(rng, len(points[0])), log_uniform(rng, 0.01, 0.3)
    response = Response([rng.gauss(truth(x), noise) for x in points], truth, noise)
    return Logbook(points, {"y": response}, [{} for _ in points])


def smooth(rng: random.Random, kind: str = "scattered") -> Logbook:
    return measured(rng, design(rng, kind, rng.randint(1, 5), rng.randint(15, 60)))


def stepped(rng: random.Random) -> Logbook:
    """A jump of 1 to 30 times the smooth part's deviation, along one factor or across an oblique plane."""
    factors = rng.randint(1, 5)
    normal = [rng.gauss(0, 1) for _ in range(factors)] if rng.random() < 0.5 else [rng.choice((-1.0, 1.0))]
    through = [rng.uniform(0.3, 0.7) for _ in normal]
    base, jump = surface(rng, factors), log_uniform(rng, 1, 30)

    def mean(x: Point) -> float:
        return base(x) + jump * (sum(n * (t - at) for n, t, at in zip(normal, x, through, strict=False)) > 0)

    return measured(rng, scattered(rng, factors, rng.randint(15, 60)), mean)


def correlated(rng: random.Random) -> Logbook:
    """A second response, z, whose error correlates with that of y by 0.5 to 0.99 in either sign."""
    book, correlation = smooth(rng), rng.choice((-1, 1)) * rng.uniform(0.5, 0.99)
    y, mean, noise = book.responses["y"], surface(rng, len(book.factors)), log_uniform(rng, 0.01, 0.3)
    errors = ((value - y.mean(x)) / y.deviation for x, value in zip(book.points, y.values, strict=True))
    shared = (rng.gauss(correlation * error, math.sqrt(1 - correlation**2)) for error in errors)
    values = [mean(x) + noise * error for x, error in zip(book.points, shared, strict=True)]
    return replace(book, responses={"y": y, "z": Response(values, mean, noise)}, correlation=correlation)


def on_wafers(rng: random.Random, book: Logbook, sites: int) -> Logbook:
    """Each `sites` runs in a row share a wafer, whose error is 1 to 4 times the noise."""
    y, wafers = book.responses["y"], [at // sites for at in range(len(book.points))]
    between = y.deviation * log_uniform(rng, 1, 4)
    errors = [rng.gauss(0, between) for _ in range(wafers[-1] + 1)]
    book = replace(book, responses={"y": y.plus([errors[wafer] for wafer in wafers], deviation=between)})
    return book.noting([{"wafer": f"W{wafer + 1:02}"} for wafer in wafers])


def wafer_design(rng: random.Random, factors: int, wafers: int, sites: int) -> list[Point]:
    """One recipe for each wafer. In half of the tables with several factors, the last is the site's position."""
    recipes = scattered(rng, factors, wafers)
    if factors > 1 and rng.random() < 0.5:
        return [[*x[:-1], round(site / (sites - 1), 3)] for x in recipes for site in range(sites)]
    return [x for x in recipes for _ in range(sites)]


def grouped(rng: random.Random) -> Logbook:
    sites = rng.randint(3, 5)
    points = wafer_design(rng, rng.randint(1, 5), rng.randint(5, 60 // sites), sites)
    return on_wafers(rng, measured(rng, points), sites)


def dated(book: Logbook, per_day: int = 1) -> Logbook:
    """With a name for each sample, and the date of each run."""
    days = (date(2026, 1, 5) + timedelta(at // per_day) for at in range(len(book.points)))
    return book.noting([{"sample": f"S{at + 1:03}", "date": day.isoformat()} for at, day in enumerate(days)])


def drifting(rng: random.Random, book: Logbook, kind: str) -> Logbook:
    """A drift of 3 to 15 times the noise from the first run to the next one; for a walk, that is its deviation."""
    y, runs = book.responses["y"], len(book.points)
    size, rate = rng.choice((-1, 1)) * y.deviation * log_uniform(rng, 3, 15), rng.uniform(1.5, 5)
    if kind == "walk":
        step = abs(size) / math.sqrt(runs)
        path = list(accumulate(rng.gauss(0, step) for _ in range(runs)))
        return replace(book, responses={"y": y.plus(path, path[-1], step)})
    shares = (at / runs for at in range(runs + 1))
    path = [size * (t if kind == "linear" else math.expm1(-rate * t) / math.expm1(-rate)) for t in shares]
    return replace(book, responses={"y": y.plus(path[:-1], path[-1])})


def with_slip(rng: random.Random, book: Logbook) -> Logbook:
    """The decimal point has slipped by one place in one of the cells that hold a number."""
    row = rng.choice([at for at, text in enumerate(book.text) if "y" not in text])
    cell = {"y": f"{book.responses['y'].values[row] * rng.choice((0.1, 10)):.4f}"}
    return replace(book.noting([cell if at == row else {} for at in range(len(book.text))]), slip=row + 2)


def with_limit(rng: random.Random, book: Logbook) -> Logbook:
    """The lowest 10 % to 35 % of the values are written as "<limit"."""
    values = book.responses["y"].values
    limit = round(sorted(values)[round(rng.uniform(0.1, 0.35) * len(values))], 4)
    return book.noting([{"y": f"<{limit}"} if value < limit else {} for value in values])


def with_failures(book: Logbook) -> Logbook:
    """The 15 % of the runs that lie farthest toward one corner have failed."""
    edge = sorted(sum(x[:2]) for x in book.points)[int(0.85 * len(book.points))]
    return book.noting([{"y": "failed"} if sum(x[:2]) >= edge else {} for x in book.points])
