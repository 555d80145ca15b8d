"""filmfit's models as a scikit-learn estimator."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from . import _core
from ._arguments import Kind, number, whole
from ._columns import Column, as_numbers
from ._frames import Data, as_frame, columns, is_polars
from ._notes import tell
from ._results import Model
from ._runs import free_name, has_index
from ._spec import spec
from ._tables import from_columns

# The share of a normal distribution within one deviation of its mean.
ONE_DEVIATION = 0.6826894921370859


class Regressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """One response from the columns of X. A frame's words and categories are labels, and booleans are 0 and 1.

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
        table = as_frame(X, "X")
        if is_polars(table):
            return columns(table.rename(dict(zip(table.columns, names, strict=True))))
        return columns(table.set_axis(names, axis="columns"))

    def fit(self, X: Data, y: Any) -> "Regressor":
        if y is None:
            raise ValueError("Regressor requires y to be passed, but the target y is None")
        values = np.asarray(validate_data(self, y=y, y_numeric=True), float)
        given = [as_numbers(column) for column in self._columns(X, reset=True)]
        check_consistent_length(X, values)
        # A step of a pipeline may renumber the rows of X, so the index cannot overrule their order.
        if has_index(X) and hasattr(y, "iloc") and not y.index.equals(X.index):
            tell(["X and y have different indexes. Their rows were paired by place, as everywhere in scikit-learn."])
        factors = [column.name for column in given]
        response = free_name("y", set(factors))
        table, categorical, _ = from_columns([*given, Column(response, values.tobytes())])
        options = spec("fit", self.get_params(), factors=factors, responses=[response], categorical=categorical)
        core = _core.Model.fit(table, options, whole("threads", self.threads))
        self.model_ = Model(core, f"# filmfit.{self!r} in Python")
        tell(self.model_.summary["notes"])
        return self

    def _predict(self, X: Data, level: float, needs_interval: bool) -> list[NDArray[np.float64]]:
        check_is_fitted(self)
        table = from_columns(self.model_._as_fitted(self._columns(X, reset=False))).table
        predicted = self.model_._core.predict(table, number("level", level), whole("threads", self.threads))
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
