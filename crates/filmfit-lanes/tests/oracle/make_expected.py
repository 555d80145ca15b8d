"""Writes expected.json: Gaussian processes at fixed hyperparameters, for the Rust tests.

python3 crates/filmfit-lanes/tests/oracle/make_expected.py

The covariance is written here from the formulas of docs/methods.md, one pair of runs at a time.
scikit-learn conditions on the measured runs, with every replicate as a run of its own. Limits are taken
in by SciPy's truncated normal where there is one, and by rejection sampling and SciPy's multivariate
normal distribution function where there are more.
"""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
from scipy.optimize import brentq
from scipy.special import boxcox, inv_boxcox
from scipy.stats import multivariate_normal, norm, truncnorm
from sklearn.gaussian_process import GaussianProcessRegressor, kernels

AMPLITUDE = 0.7
NOISE = 0.04
SHARED = 0.25
JITTER = 1e-8
# scikit-learn takes no NaN, so this stands for a factor that does not apply.
ABSENT = -99.0
# Rejection sampling keeps this many draws, so its means are good to 0.003 deviations.
KEPT = 100_000


@dataclass
class Factor:
    trend: float
    relevance: float
    curvature: float
    additive: float
    additive_rate: float
    bend: float = 0.0
    is_category: bool = False

    def bent(self, t):
        if t == ABSENT:
            return 0.0
        if self.bend == 0:
            return t - 0.5
        if self.bend < 0:
            return 0.5 - logarithm(1 - t, -self.bend)
        return logarithm(t, self.bend) - 0.5

    def product(self, a, b):
        return float(a == b) if self.is_category else 4 * self.bent(a) * self.bent(b)

    def squared_gap(self, a, b):
        return float(a != b) / 2 if self.is_category else (self.bent(a) - self.bent(b)) ** 2

    def correlation(self, a, b):
        return float(a == b) if self.is_category else matern(self.squared_gap(a, b) ** 0.5 * self.additive_rate)


def logarithm(t, bend):
    """ln(1 + bend t) / ln(1 + bend), and its tangent outside [0, 1]."""
    end = np.clip(t, 0, 1)
    return (np.log1p(bend * end) + (t - end) * bend / (1 + bend * end)) / np.log1p(bend)


def matern(distance):
    return kernels.Matern(nu=2.5)([[0.0]], [[distance]])[0, 0]


def polynomial(factors, a, b):
    products = np.array([factor.product(a[j], b[j]) for j, factor in enumerate(factors)])
    trend = products @ [factor.trend for factor in factors]
    quadratic = (products @ [factor.curvature for factor in factors]) ** 2
    return 1 + trend + quadratic


def smooth(factors, a, b):
    squared = sum(factor.relevance * factor.squared_gap(a[j], b[j]) for j, factor in enumerate(factors))
    additive = sum(factor.additive * factor.correlation(a[j], b[j]) for j, factor in enumerate(factors))
    return AMPLITUDE * matern(squared**0.5) + additive


def rough(factors, a, b):
    distance = additive = 0
    for j, factor in enumerate(factors):
        if factor.is_category:
            distance += factor.relevance**0.5 * (a[j] != b[j]) / 2
            additive += factor.additive * (a[j] == b[j])
        else:
            gap = abs(factor.bent(a[j]) - factor.bent(b[j]))
            distance += factor.relevance**0.5 * gap
            additive += factor.additive * np.exp(-(5**0.5) * gap * factor.additive_rate)
    return AMPLITUDE * np.exp(-distance) + additive


def network(factors, a, b):
    def inputs(one, other):
        return 1 + sum(factor.relevance * factor.product(one[j], other[j]) for j, factor in enumerate(factors))

    k = np.array([[inputs(a, a), inputs(a, b)], [inputs(b, a), inputs(b, b)]])
    for _ in range(3):
        size = 1 + 2 * np.diag(k)
        k = 0.3 + 2.5 * np.arcsin(2 * k / np.sqrt(np.outer(size, size)))
    return AMPLITUDE * k[0, 1]


FAMILIES = (smooth, network, rough)


def log_chance_above(mean, covariance):
    """That all parts of a normal vector are above zero."""
    if len(mean) == 1:
        return norm.logcdf(mean[0] / covariance[0, 0] ** 0.5)
    chance = multivariate_normal.cdf(mean, cov=covariance, maxpts=100_000, abseps=1e-7, rng=np.random.default_rng(0))
    return np.log(chance)


def moments_above(mean, covariance):
    """The mean and covariance of a normal vector, given that all its parts are above zero."""
    if len(mean) == 1:
        deviation = covariance[0, 0] ** 0.5
        centre, variance = truncnorm.stats(-mean[0] / deviation, np.inf, mean[0], deviation)
        return np.array([centre]), np.array([[variance]])
    random = np.random.default_rng(0)
    kept = np.empty((0, len(mean)))
    while len(kept) < KEPT:
        draws = random.multivariate_normal(mean, covariance, KEPT)
        kept = np.vstack([kept, draws[(draws > 0).all(axis=1)]])
    return kept.mean(axis=0), np.cov(kept.T)


def filtered_log_chance(mean, covariance):
    """log_chance_above by assumed density filtering: after each part, the rest are taken to be normal."""
    total = 0
    while len(mean):
        first = mean[:1], covariance[:1, :1]
        total += log_chance_above(*first)
        mean, covariance = given_moments(mean, covariance, *moments_above(*first))
    return total


def given_moments(mean, covariance, centre, spread):
    """The mean and covariance of the rest of a normal vector, once its first parts have these."""
    n = len(centre)
    gain = np.linalg.solve(covariance[:n, :n], covariance[:n, n:]).T
    return mean[n:] + gain @ (centre - mean[:n]), covariance[n:, n:] - gain @ (covariance[:n, :n] - spread) @ gain.T


@dataclass
class Case:
    factors: list[Factor]
    recipes: np.ndarray
    counts: list[int]
    y: np.ndarray
    new: np.ndarray
    power: float
    shift: float
    # For each recipe: its stated error, and -1 or 1 if the truth lies under or over its y.
    errors: np.ndarray | float = 0.0
    sides: np.ndarray | float = 0.0

    def __post_init__(self):
        self.errors = np.broadcast_to(self.errors, len(self.counts))
        self.sides = np.broadcast_to(self.sides, len(self.counts))
        self.recipe_of = np.repeat(np.arange(len(self.counts)), self.counts)
        self.signs = self.sides[self.recipe_of]
        self.exact, self.limited = np.flatnonzero(self.signs == 0), np.flatnonzero(self.signs)
        self.new_runs = len(self.y) + np.arange(len(self.new))
        # Limits alone have no scale, and are not warped.
        self.values, self.slopes = self.y, np.ones(len(self.y))
        if len(self.exact):
            powered = boxcox(self.y + self.shift, self.power)
            self.centre, self.spread = powered.mean(), powered.std()
            self.values = self.warp(self.y)
            self.slopes = (self.y + self.shift) ** (self.power - 1) / self.spread

    def warp(self, y):
        return (boxcox(y + self.shift, self.power) - self.centre) / self.spread

    def unwarp(self, warped):
        values = inv_boxcox(warped * self.spread + self.centre, self.power) - self.shift
        # Only up to the largest response is filmfit's warp the plain Box-Cox transform.
        assert (values <= self.y.max()).all()
        return values.tolist()

    def covariance(self, family):
        """Of the runs and then a new run at each new point, with their noise."""
        x = np.vstack([self.recipes[self.recipe_of], self.new])
        recipe = np.concatenate([self.recipe_of, self.new_runs])
        of_f = [[polynomial(self.factors, a, b) + family(self.factors, a, b) for b in x] for a in x]
        stated = (self.errors[self.recipe_of] * self.slopes) ** 2
        of_recipes = stated[np.cumsum(self.counts) - 1]
        typical = np.full(len(self.new), np.quantile(of_recipes, 0.5, method="higher"))
        own = NOISE * (1 - SHARED) + JITTER + np.concatenate([stated, typical])
        return of_f + NOISE * SHARED * (recipe[:, None] == recipe) + np.diag(own)

    def given_exact(self, covariance, seen, asked):
        """The mean and covariance of the asked runs, and the log density of the seen ones."""
        if not len(seen):
            return np.zeros(len(asked)), covariance[np.ix_(asked, asked)], 0.0
        kernel = kernels.PairwiseKernel(metric=lambda a, b, **_: covariance[int(a[0]), int(b[0])])
        process = GaussianProcessRegressor(kernel, alpha=0, optimizer=None).fit(seen[:, None], self.values[seen])
        return *process.predict(asked[:, None], return_cov=True), process.log_marginal_likelihood()

    def margins(self, covariance, seen, limited, asked):
        """The mean and covariance of how far each limited run is beyond its limit, and then of the asked runs."""
        mean, covariance, _ = self.given_exact(covariance, seen, np.concatenate([limited, asked]))
        signs = np.concatenate([self.signs[limited], np.ones(len(asked))])
        mean[: len(limited)] -= self.values[limited]
        return signs * mean, covariance * np.outer(signs, signs)

    def log_likelihood(self, covariance, seen, limited, log_chance=log_chance_above):
        """Of the responses themselves, without the 2 pi of each density."""
        of_exact = self.given_exact(covariance, seen, self.new_runs)[2]
        of_exact += np.log(self.slopes[seen]).sum() + len(seen) / 2 * np.log(2 * np.pi)
        if not len(limited):
            return of_exact
        return of_exact + log_chance(*self.margins(covariance, seen, limited, limited[:0]))

    def predict(self, covariance, seen, asked):
        """The mean and deviation of the asked runs, given the seen ones and every limit."""
        mean, covariance = self.margins(covariance, seen, self.limited, asked)
        n = len(self.limited)
        if n:
            mean, covariance = given_moments(mean, covariance, *moments_above(mean[:n], covariance[:n, :n]))
        return mean, np.diag(covariance) ** 0.5

    def leave_one_out(self, covariance, whole):
        """By fitting again without each run, or without each recipe."""
        exact, limited = self.exact, self.limited
        without = [
            self.log_likelihood(covariance, exact[exact != run], limited[limited != run]) for run in range(len(self.y))
        ]
        answers = {"log_density": sum(whole - other for other in without)}
        if len(limited) <= 1:
            tried = [self.predict(covariance, exact[exact != run], np.array([run])) for run in exact]
            mean, deviation = np.squeeze(tried).T
            answers["residuals"] = ((self.values[exact] - mean) / deviation).tolist()
        if not len(limited):
            runs_of = [self.recipe_of == recipe for recipe in range(len(self.counts))]
            means = np.array([self.values[runs].mean() for runs in runs_of])
            by_process = [self.predict(covariance, exact[~runs], exact[runs])[0][0] for runs in runs_of]
            by_mean = (means.sum() - means) / (len(means) - 1)
            answers["error_ratio"] = ((means - by_process) ** 2).sum() / ((means - by_mean) ** 2).sum()
        return answers

    def answers(self, family):
        covariance = self.covariance(family)
        mean, deviation = self.predict(covariance, self.exact, self.new_runs)
        whole = self.log_likelihood(covariance, self.exact, self.limited)
        filtered = self.log_likelihood(covariance, self.exact, self.limited, filtered_log_chance)
        constant = np.log(self.counts).sum() / 2
        answers = {
            "mean": mean.tolist(),
            "deviation": deviation.tolist(),
            "log_likelihood": whole + constant,
            "filtered_log_likelihood": filtered + constant,
            **self.leave_one_out(covariance, whole),
        }
        if not len(self.limited):
            answers["median"] = self.unwarp(mean)
            answers["lower"] = self.unwarp(mean + norm.ppf(0.05) * deviation)
        if not len(self.exact):
            both = [self.margins(covariance, self.exact, self.limited, np.array([run])) for run in self.new_runs]
            answers["chance_above_zero"] = [np.exp(log_chance_above(*margins) - whole) for margins in both]
        return answers

    def expected(self):
        def settings(recipes):
            return [None if value == ABSENT else value for value in recipes.ravel().tolist()]

        return {
            "factors": [asdict(factor) for factor in self.factors],
            "amplitude": AMPLITUDE,
            "noise": NOISE,
            "shared": SHARED,
            "power": self.power,
            "shift": self.shift,
            "x": settings(self.recipes),
            "counts": self.counts,
            "y": self.y.tolist(),
            "errors": self.errors.tolist(),
            "sides": self.sides.tolist(),
            "new": settings(self.new),
            **{family.__name__: self.answers(family) for family in FAMILIES},
        }


def straight_numbers():
    random = np.random.default_rng(0)
    recipes = random.random((11, 2))
    new = random.random((5, 2))
    counts = [1, 3, 1, 1, 2, 1, 1, 1, 1, 1, 1]
    x = np.repeat(recipes, counts, axis=0)
    y = np.exp(np.sin(3 * x[:, 0]) * x[:, 1] + 0.1 * random.normal(size=len(x)))
    factors = [Factor(0.3, 2.0, 0.2, 0.2, 1.5), Factor(0.1, 0.5, 0.4, 0.05, 3.0)]
    return Case(factors, recipes, counts, y, new, power=0.5, shift=0.0)


def bends_and_categories():
    """Both signs of a bend, points beyond each end, a new label, and a factor that does not always apply."""
    random = np.random.default_rng(1)
    recipes = np.column_stack([random.random(14), np.arange(14) % 3, random.random((14, 2)), np.arange(14) % 2])
    counts = [2, 1, 1, 1, 3, 1, 1, 1, 1, 1, 1, 1, 2, 1]
    x = np.repeat(recipes, counts, axis=0)
    y = np.exp(np.sin(3 * x[:, 0]) * x[:, 2] + 0.3 * x[:, 1] + 0.1 * random.normal(size=len(x)))
    recipes[[3, 9], 2] = ABSENT
    new = np.array(
        [
            [0.4, 0, 0.6, 0.5, 1],
            [-0.02, 1, 0.3, 0.2, 0],
            [1.3, 0, -0.2, 0.9, 0],
            [0.1, 1, 1.05, 1.2, 1],
            [0.7, 2, ABSENT, 0.4, 1],
            [0.5, 3, 0.5, 0.1, 0],
        ]
    )
    factors = [
        Factor(0.3, 2.0, 0.2, 0.2, 1.5, bend=12.0),
        Factor(0.25, 0.8, 0.15, 0.1, 2.0, bend=5.0, is_category=True),
        Factor(0.1, 0.5, 0.4, 0.05, 3.0, bend=-3.0),
        Factor(0.05, 0.3, 0.1, 0.02, 1.0),
        Factor(0.04, 0.2, 0.05, 0.03, 1.0, is_category=True),
    ]
    return Case(factors, recipes, counts, y, new, power=0.3, shift=1 / 7)


def own_errors():
    """Most runs have an error. Three of those repeat a recipe, and one repeats a recipe of plain replicates."""
    case = straight_numbers()
    recipes = np.vstack([case.recipes, case.recipes[[0, 0, 1]]])
    y = np.concatenate([case.y, case.y[[0, 0, 1]] + [0.15, -0.1, 0.3]])
    errors = np.array([0.05, 0, 0.2, 0.01, 0, 0.4, 0, 0.03, 0.08, 0.1, 0, 0.12, 0.02, 0.3])
    return replace(case, recipes=recipes, counts=[*case.counts, 1, 1, 1], y=y, errors=errors, sides=0.0)


def with_limits(recipes, limits, sides):
    case = straight_numbers()
    return replace(
        case,
        recipes=np.vstack([case.recipes, recipes]),
        counts=case.counts + [1] * len(limits),
        y=np.concatenate([case.y, limits]),
        errors=0.0,
        sides=np.concatenate([case.sides, sides]),
    )


def one_run_above():
    return with_limits([[0.5, 0.5]], [1.8], [1])


def one_run_far_below():
    """Its limit is several deviations from what the other runs say."""
    return with_limits([[0.5, 0.5]], [0.6], [-1])


def several_limits():
    """On both sides, in two panels of four, and two of them at one recipe."""
    recipes = [[0.1, 0.1], [0.5, 0.9], [0.15, 0.2], [0.45, 0.8], [0.1, 0.1], [0.95, 0.3]]
    return with_limits(recipes, [1.05, 2.1, 1.05, 2.1, 1.05, 1.05], [-1, 1, -1, 1, -1, -1])


def passes_and_fails():
    """A probit outcome: every run is known only to lie above zero or below it."""
    case = straight_numbers()
    recipes = case.recipes[:9]
    sides = np.where(recipes[:, 0] + 0.5 * recipes[:, 1] > 0.95, 1, -1)
    return Case(case.factors, recipes, [1] * 9, np.zeros(9), case.new, power=1.0, shift=0.0, sides=sides)


def weighted_mixture():
    """One component of each family, with a power of its own and another weight at each point."""
    weights = np.array([[0.7, 0.0, 0.2, 1.0, 0.01], [0.2, 0.5, 0.0, 0.0, 0.04], [0.1, 0.5, 0.8, 0.0, 0.95]])
    powers = [0.5, 1.0, 0.1]
    cases = [replace(straight_numbers(), power=power) for power in powers]
    normals = [
        case.predict(case.covariance(family), case.exact, case.new_runs)
        for case, family in zip(cases, FAMILIES, strict=True)
    ]

    def under(y):
        each = [norm.cdf(case.warp(y), *normal) for case, normal in zip(cases, normals, strict=True)]
        return (weights * each).sum(axis=0)

    def quantile(point):
        return brentq(lambda y: under(y)[point] - 0.05, 0.01, cases[0].y.max(), xtol=1e-13)

    return {
        "powers": powers,
        "weights": weights.tolist(),
        "lower": [quantile(point) for point in range(weights.shape[1])],
        "range": [1.0, 1.6],
        "chance": (under(1.6) - under(1.0)).tolist(),
    }


CASES = (
    straight_numbers,
    bends_and_categories,
    own_errors,
    one_run_above,
    one_run_far_below,
    several_limits,
    passes_and_fails,
)
expected = {case.__name__: case().expected() for case in CASES} | {"weighted_mixture": weighted_mixture()}
Path(__file__).with_name("expected.json").write_text(json.dumps(expected) + "\n")
