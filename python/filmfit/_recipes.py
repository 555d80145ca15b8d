"""The recipes to predict, in each of the shapes that one or several of them come in."""

from collections.abc import Mapping, Sequence
from typing import Any

from ._arguments import is_several
from ._core import InputError
from ._frames import Data, Frame, as_frame, is_polars
from ._names import column_name, is_among


def as_recipes(data: Data, factors: list[str]) -> Frame:
    """A frame with one recipe to a row."""
    import numpy as np
    import pandas as pd

    if isinstance(data, pd.Series):
        return _from_series(data, factors)
    if is_polars(data) and hasattr(data, "to_frame") and not data.name:
        return _from_values(data.to_list(), factors)
    if isinstance(data, tuple) and hasattr(data, "_asdict"):
        return _from_dict(data._asdict(), factors)
    if isinstance(data, Mapping):
        return _from_dict(data, factors)
    if isinstance(data, Sequence | np.ndarray) and is_several(data) and not _has_names(data):
        return _from_values(data, factors)
    return as_frame(data)


def _has_names(rows: Any) -> bool:
    """Whether the first row is a dict, a Series, a named tuple or a record."""
    first = rows[0] if len(rows) else None
    is_record = getattr(getattr(first, "dtype", None), "names", None) is not None
    return is_record or hasattr(first, "keys") or hasattr(first, "_asdict")


def _from_dict(data: Mapping[Any, Any], factors: list[str]) -> Frame:
    """One recipe if each factor has one value, though a remark beside them may be a list."""
    settings = [value for name, value in data.items() if is_among(name, factors)]
    is_one = settings and not any(map(is_several, settings))
    return as_frame([{column_name(name): value for name, value in data.items()}] if is_one else data)


def _from_series(series: Any, factors: list[str]) -> Frame:
    """A frame's row, unless it is the column of the only factor, or has no names at all."""
    if len(factors) == 1 and is_among(series.name, factors):
        return series.to_frame()
    if series.index.dtype.kind not in "iu" or set(factors) <= set(map(column_name, series.index)):
        return series.to_frame().T
    if isinstance(series.name, str):
        return series.to_frame()
    recipes = _from_values(series.to_numpy(), factors)
    return recipes.set_axis(series.index) if len(factors) == 1 else recipes


def _from_values(values: Any, factors: list[str]) -> Frame:
    """Values without names are x0, x1, … for a model that has such factors, and otherwise its factors in order."""
    is_one = len(factors) > 1 and len(values) > 0 and not is_several(values[0])
    recipes = as_frame([list(values)] if is_one else values)
    if recipes.shape[1] == len(factors) and set(factors) != set(recipes.columns):
        return recipes.set_axis(factors, axis="columns")
    if not set(factors) & set(recipes.columns):
        raise InputError(f"a recipe without names needs one value for each of {factors}, and has {recipes.shape[1]}")
    return recipes
