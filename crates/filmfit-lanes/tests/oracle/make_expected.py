"""Writes expected.json: scikit-learn's Gaussian process at fixed hyperparameters, for the Rust tests.

python3 crates/filmfit-lanes/tests/oracle/make_expected.py
"""

import json
from pathlib import Path

import numpy as np
from scipy.special import boxcox, inv_boxcox
from scipy.stats import norm
from sklearn.gaussian_process import GaussianProcessRegressor, kernels

TREND, RELEVANCE, CURVATURE = np.array([0.3, 0.1]), np.array([2.0, 0.5]), np.array([0.2, 0.4])
OWN, OWN_RATE, AMPLITUDE, NOISE, SHARED, POWER = np.array([0.2, 0.05]), np.array([1.5, 3.0]), 0.7, 0.04, 0.25, 0.5

chance = np.random.default_rng(0)
recipes, new = chance.random((11, 2)), chance.random((5, 2))
counts = [1, 3, 1, 1, 2, 1, 1, 1, 1, 1, 1]
x = np.repeat(recipes, counts, axis=0)
y = np.exp(np.sin(3 * x[:, 0]) * x[:, 1] + 0.1 * chance.normal(size=len(x)))


def polynomial(a, b):
    return 1 + 4 * (TREND * a) @ b + (4 * (CURVATURE * a) @ b) ** 2 + NOISE * SHARED * np.array_equal(a, b)


def smooth(a, b, **_):
    own = sum(OWN[j] * kernels.Matern(1 / OWN_RATE[j], nu=2.5)([[a[j]]], [[b[j]]])[0, 0] for j in range(2))
    return polynomial(a, b) + AMPLITUDE * kernels.Matern(RELEVANCE**-0.5, nu=2.5)([a], [b])[0, 0] + own


def network(a, b, **_):
    pair = np.array([a, b])
    q = 1 + 4 * (pair * RELEVANCE) @ pair.T
    for _ in range(3):
        size = 1 + 2 * np.diag(q)
        q = 0.3 + 2.5 * np.arcsin(2 * q / np.sqrt(np.outer(size, size)))
    return polynomial(a, b) + AMPLITUDE * q[0, 1]


warped = boxcox(y, POWER)
expected = {"x": recipes.ravel().tolist(), "counts": counts, "y": y.tolist(), "new": new.ravel().tolist()}
for family in (smooth, network):
    kernel = kernels.PairwiseKernel(metric=family) + kernels.WhiteKernel(NOISE * (1 - SHARED) + 1e-8)
    process = GaussianProcessRegressor(kernel, alpha=0, optimizer=None, normalize_y=True).fit(x - 0.5, warped)
    mean, deviation = process.predict(new - 0.5, return_std=True)
    jacobian = (POWER - 1) * np.log(y).sum() - len(y) * np.log(warped.std())
    constants = len(y) / 2 * np.log(2 * np.pi) + np.log(counts).sum() / 2
    expected[family.__name__] = {
        "median": inv_boxcox(mean, POWER).tolist(),
        "lower": inv_boxcox(mean + norm.ppf(0.05) * deviation, POWER).tolist(),
        "likelihood": process.log_marginal_likelihood() + jacobian + constants,
    }
Path(__file__).with_name("expected.json").write_text(json.dumps(expected) + "\n")
