"""Writes expected.json: Gaussian processes at fixed hyperparameters, for the Rust tests.

python3 crates/filmfit-lanes/tests/oracle/make_expected.py

The covariance is written here from the formulas of docs/methods.md, one pair of runs at a time.
scikit-learn does the rest, with every replicate as a run of its own.
"""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from scipy.special import boxcox, inv_boxcox
from scipy.stats import norm
from sklearn.gaussian_process import GaussianProcessRegressor, kernels

AMPLITUDE = 0.7
NOISE = 0.04
SHARED = 0.25
JITTER = 1e-8
# scikit-learn takes no NaN, so this stands for a factor that does not apply.
ABSENT = -99.0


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


def network(factors, a, b):
    def inputs(one, other):
        return 1 + sum(factor.relevance * factor.product(one[j], other[j]) for j, factor in enumerate(factors))

    k = np.array([[inputs(a, a), inputs(a, b)], [inputs(b, a), inputs(b, b)]])
    for _ in range(3):
        size = 1 + 2 * np.diag(k)
        k = 0.3 + 2.5 * np.arcsin(2 * k / np.sqrt(np.outer(size, size)))
    return AMPLITUDE * k[0, 1]


@dataclass
class Case:
    factors: list[Factor]
    recipes: np.ndarray
    counts: list[int]
    y: np.ndarray
    new: np.ndarray
    power: float
    shift: float

    def answers(self, family):
        def covariance(a, b, **_):
            return polynomial(self.factors, a, b) + family(self.factors, a, b) + NOISE * SHARED * np.array_equal(a, b)

        kernel = kernels.PairwiseKernel(metric=covariance) + kernels.WhiteKernel(NOISE * (1 - SHARED) + JITTER)
        warped = boxcox(self.y + self.shift, self.power)
        process = GaussianProcessRegressor(kernel, alpha=0, optimizer=None, normalize_y=True)
        process.fit(np.repeat(self.recipes, self.counts, axis=0), warped)
        mean, deviation = process.predict(self.new, return_std=True)
        jacobian = (self.power - 1) * np.log(self.y + self.shift).sum() - len(self.y) * np.log(warped.std())
        constants = len(self.y) / 2 * np.log(2 * np.pi) + np.log(self.counts).sum() / 2
        return {
            "median": self.unwarp(mean),
            "lower": self.unwarp(mean + norm.ppf(0.05) * deviation),
            "log_likelihood": process.log_marginal_likelihood() + jacobian + constants,
        }

    def unwarp(self, warped):
        values = inv_boxcox(warped, self.power) - self.shift
        # Only up to the largest response is filmfit's warp the plain Box-Cox transform.
        assert (values <= self.y.max()).all()
        return values.tolist()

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
            "new": settings(self.new),
            "smooth": self.answers(smooth),
            "network": self.answers(network),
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


expected = {case.__name__: case().expected() for case in (straight_numbers, bends_and_categories)}
Path(__file__).with_name("expected.json").write_text(json.dumps(expected) + "\n")
