"""Scores the peers on the tasks and stores the figures beside the tables.

pip install scikit-learn botorch baybe
python peers.py accuracy botorch sklearn_gp svr extra_trees random_forest quadratic linear
python peers.py campaign baybe random
"""

import argparse
import json
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import tasks
from scipy.stats import norm
from sklearn import ensemble, gaussian_process, linear_model, model_selection, pipeline, preprocessing, svm
from tasks import Guesses, Row, Task

warnings.filterwarnings("ignore")
Z = norm.ppf(0.5 + tasks.LEVEL / 2)


def encode(task: Task, train: list[Row], test: list[Row]) -> tuple[Any, Any, Any]:
    """Numbers scaled to [0, 1] on the training rows, categories one-hot."""
    columns: list[Any] = []
    for k in task.inputs:
        if k in task.categorical:
            columns += [[row[k] == level for row in train + test] for level in sorted({row[k] for row in train})]
        else:
            x = np.array([float(row[k]) for row in train + test])
            columns.append((x - x[: len(train)].min()) / (np.ptp(x[: len(train)]) or 1))
    matrix = np.array(columns, float).T
    return matrix[: len(train)], np.array([task.measured(row) for row in train]), matrix[len(train) :]


def point_model(make: Callable[[int], Any]) -> tasks.Predictor:
    def predict(task: Task, train: list[Row], test: list[Row]) -> Guesses:
        x, y, new = encode(task, train, test)
        mean, sd = y.mean(), y.std() or 1
        return [(v * sd + mean, None, None) for v in make(x.shape[1]).fit(x, (y - mean) / sd).predict(new)]

    return predict


def sklearn_gp(task: Task, train: list[Row], test: list[Row]) -> Guesses:
    x, y, new = encode(task, train, test)
    k = gaussian_process.kernels
    kernel = k.ConstantKernel() * k.Matern(np.ones(x.shape[1]), (1e-2, 1e2), nu=2.5) + k.WhiteKernel(0.1, (1e-6, 10))
    mean, sd = gaussian_process.GaussianProcessRegressor(kernel, normalize_y=True).fit(x, y).predict(new, True)
    return list(zip(mean, mean - Z * sd, mean + Z * sd, strict=False))


def botorch(task: Task, train: list[Row], test: list[Row]) -> Guesses:
    import torch
    from botorch.fit import fit_gpytorch_mll
    from botorch.models import SingleTaskGP
    from gpytorch.mlls import ExactMarginalLogLikelihood

    torch.set_num_threads(1)
    x, y, new = map(torch.tensor, encode(task, train, test))
    model = SingleTaskGP(x, y[:, None])
    fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model))
    with torch.no_grad():
        posterior = model.posterior(new, observation_noise=True)
        mean, sd = posterior.mean[:, 0].numpy(), posterior.variance[:, 0].sqrt().numpy()
    return list(zip(mean, mean - Z * sd, mean + Z * sd, strict=False))


def baybe(task: Task, seen: list[Row], rest: list[Row]) -> int:
    import pandas as pd
    import torch
    from baybe import Campaign
    from baybe.parameters import CategoricalParameter, NumericalDiscreteParameter
    from baybe.searchspace import SearchSpace, SubspaceDiscrete
    from baybe.targets import NumericalTarget

    torch.set_num_threads(1)
    pool = pd.DataFrame([task.recipe(row) for row in seen + rest], columns=task.inputs)
    parameters = [
        CategoricalParameter(k, sorted(set(pool[k])))
        if k in task.categorical
        else NumericalDiscreteParameter(k, sorted(set(pool[k])), tolerance=0)
        for k in task.inputs
    ]
    space = SearchSpace(discrete=SubspaceDiscrete.from_dataframe(pool, parameters))
    objective = NumericalTarget(task.output, minimize=task.goal == "min").to_objective()
    campaign = Campaign(space, objective, allow_recommending_already_measured=False)
    campaign.add_measurements(pool[: len(seen)].assign(**{task.output: [task.measured(row) for row in seen]}))
    return [task.recipe(row) for row in rest].index(tuple(campaign.recommend(1)[task.inputs].iloc[0]))


def scaled(*steps: Any) -> Any:
    return pipeline.make_pipeline(preprocessing.StandardScaler(), *steps)


def tuned_svr(inputs: int) -> Any:
    grid = {"C": [1, 10, 100], "gamma": np.array([0.1, 0.3, 1]) / inputs}
    folds = model_selection.KFold(5, shuffle=True, random_state=0)
    return scaled(model_selection.GridSearchCV(svm.SVR(), grid, cv=folds, scoring="neg_mean_squared_error"))


PEERS = {
    "botorch": botorch,
    "sklearn_gp": sklearn_gp,
    "svr": point_model(tuned_svr),
    "extra_trees": point_model(lambda _: ensemble.ExtraTreesRegressor(random_state=0)),
    "random_forest": point_model(lambda _: ensemble.RandomForestRegressor(random_state=0)),
    "quadratic": point_model(
        lambda _: scaled(preprocessing.PolynomialFeatures(2), linear_model.RidgeCV(np.logspace(-3, 2, 11)))
    ),
    "linear": point_model(lambda _: linear_model.LinearRegression()),
    "baybe": baybe,
    "random": lambda task, seen, rest: 0,  # the candidates arrive shuffled
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kind", choices=["accuracy", "campaign"])
    parser.add_argument("peers", nargs="+", choices=PEERS)
    parser.add_argument("--tables", type=Path, default=tasks.TABLES)
    args = parser.parse_args()
    score, listing = getattr(tasks, args.kind), getattr(tasks, f"{args.kind}_tasks")
    for peer in args.peers:
        figures = {t.name: score(t, PEERS[peer]) for t in listing(args.tables)}
        path = args.tables / "scores" / args.kind / f"{peer}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({t: {k: round(v, 5) for k, v in f.items()} for t, f in figures.items()}, indent=1))


if __name__ == "__main__":
    main()
