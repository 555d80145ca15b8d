"""filmfit's models as a scikit-learn estimator."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _core
from ._calls import Kind
from ._frames import Column, Data, columns, to_json
from ._results import Model, tell

# The share of a normal distribution within one deviation of its mean.
ONE_DEVIATION = 0.6826894921370859


class Regressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """One response from the columns of X. A frame's columns of text or categories are labels.

    `validate` holds out recipes as `filmfit.fit` does, which gives a verdict, and gives intervals to
    the kinds that have none of their own: paper, svr and linear. The fitted `filmfit.Model` is `model_`.
    """

    def __init__(self, model: Kind = "gp", *, validate: bool = False, seed: int = 1, threads: int = 0) -> None:
        self.model = model
        self.validate = validate
        self.seed = seed
        self.threads = threads

    def _columns(self, X: Data, reset: bool) -> list[Column]:
        """Named as at fitting, since scikit-learn matches columns by place."""
        is_frame = hasattr(X, "columns")
        X = validate_data(self, X, reset=reset, skip_check_array=is_frame, ensure_min_samples=3 if reset else 1)
        names = getattr(self, "feature_names_in_", [f"x{place}" for place in range(self.n_features_in_)])
        return [(name, raw, labels) for name, (_, raw, labels) in zip(names, columns(X)[0], strict=True)]

    def fit(self, X: Data, y: Any) -> "Regressor":
        if y is None:
            raise ValueError("Regressor requires y to be passed, but the target y is None")
        y = np.asarray(validate_data(self, y=y, y_numeric=True), float)
        given = self._columns(X, reset=True)
        factors = [name for name, _, _ in given]
        response = next(name for name in ("y", "response", f"y{len(factors)}") if name not in factors)
        table = _core.Table.from_columns([*given, (response, y.tobytes(), None)], "{}")
        labelled = [name for name, _, labels in given if labels is not None]
        chosen = to_json(factors=factors, responses=[response], categorical=labelled)
        options = to_json(model=self.model, validate=self.validate, seed=self.seed)
        self.model_ = Model(_core.Model.fit(table, chosen, options, self.threads), f"# filmfit.{self!r} in Python")
        tell([note for note in self.model_.summary["notes"] if note.startswith("Left out")])
        return self

    def _predict(self, X: Data, level: float, needs_interval: bool) -> list[NDArray[np.float64]]:
        check_is_fitted(self)
        table = _core.Table.from_columns(self._columns(X, reset=False), "{}")
        predicted = self.model_._core.predict(table, level, self.threads)
        value, lower, upper = (np.frombuffer(raw).copy() for _, raw, _ in predicted[-4:-1])
        if needs_interval and np.isnan(lower).all():
            raise ValueError(
                f'model="{self.model}" takes its intervals from held-out errors; fit it with validate=True'
            )
        return [value, lower, upper]

    def predict(self, X: Data, return_std: bool = False) -> Any:
        """The median of a new run; with `return_std`, also half the width of its central 68 % interval."""
        value, lower, upper = self._predict(X, ONE_DEVIATION, return_std)
        return (value, (upper - lower) / 2) if return_std else value

    def predict_interval(self, X: Data, level: float = 0.9) -> NDArray[np.float64]:
        """The lower and upper end, as two columns, of the range that should hold the share `level` of new runs."""
        return np.column_stack(self._predict(X, level, needs_interval=True)[1:])
