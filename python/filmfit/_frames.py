"""Paths, frames and arrays to tables, and columns back to frames. numpy and pandas load on first use."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypedDict

from . import _core

# A path, a pandas or polars frame, a dict of columns, or a 2-D array whose columns are named x0, x1, ….
Data = Any
# A polars frame where one was given, and otherwise a pandas frame.
Frame = Any
Names = str | Iterable[str]
Column = tuple[str, bytes, list[str] | None]


class Reading(TypedDict, total=False):
    """How a table is read, as the command line's flags of the same names say it."""

    sheet: str
    cells: str
    encoding: str
    delimiter: str
    decimal_comma: bool
    treat: list[str]


class Given(NamedTuple):
    table: _core.Table
    # The columns that a frame itself calls categories.
    categorical: list[str]
    path: str | None


def names(given: Names) -> list[str]:
    return [given] if isinstance(given, str) else [str(name) for name in given]


def to_json(**fields: Any) -> str:
    """Settings for the library, which has the default of each that is None."""
    return json.dumps({name: value for name, value in fields.items() if value is not None}, default=lambda n: n.item())


def is_polars(data: Data) -> bool:
    return type(data).__module__.startswith("polars")


def _pandas_column(name: str, series: Any) -> Column:
    import pandas as pd

    if pd.api.types.is_any_real_numeric_dtype(series.dtype):
        return name, series.to_numpy(dtype="float64", na_value=float("nan")).tobytes(), None
    codes, labels = pd.factorize(series)
    return name, codes.astype("int32").tobytes(), [str(label) for label in labels]


def _polars_column(series: Any) -> Column:
    import polars as pl

    if series.dtype.is_numeric():
        return series.name, series.cast(pl.Float64).to_numpy().tobytes(), None
    text = series.cast(pl.String)
    labels = text.drop_nulls().unique(maintain_order=True).to_list()
    codes = text.cast(pl.Enum(labels)).to_physical().cast(pl.Int32).fill_null(-1)
    return series.name, codes.to_numpy().tobytes(), labels


def as_pandas(data: Data) -> Any:
    import pandas as pd

    if isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, Mapping):
        return pd.DataFrame([data] if all(pd.api.types.is_scalar(value) for value in data.values()) else data)
    return pd.DataFrame(data).rename(columns=lambda name: f"x{name}" if isinstance(name, int) else name)


def columns(data: Data) -> tuple[list[Column], list[str]]:
    """The columns, and the names of those that are categories by their type."""
    if is_polars(data):
        typed = [series.name for series in data if str(series.dtype).startswith(("Categorical", "Enum"))]
        return [_polars_column(series) for series in data], typed
    items = [(str(name), series) for name, series in as_pandas(data).items()]
    return [_pandas_column(*item) for item in items], [name for name, series in items if series.dtype == "category"]


def take(data: Data, reading: Reading | None, wanted: Iterable[str] = ()) -> Given:
    if unknown := set(reading or {}) - set(Reading.__annotations__):
        raise TypeError(f"unknown ways of reading: {sorted(unknown)}; there are {list(Reading.__annotations__)}")
    options = to_json(**(reading or {}), wanted=list(wanted))
    if isinstance(data, str | os.PathLike):
        return Given(_core.Table.open(data, options), [], os.path.abspath(data))
    converted, categorical = columns(data)
    return Given(_core.Table.from_columns(converted, options), categorical, None)


def frame(given: list[Column], like: Data = None) -> Frame:
    import numpy as np

    if is_polars(like):
        import polars as pl

        def series(name: str, raw: bytes, labels: list[str] | None) -> Any:
            if labels is None:
                return pl.Series(name, np.frombuffer(raw), nan_to_null=True)
            return pl.Series(name, [*labels, None], pl.String).gather(np.frombuffer(raw, "int32") % (len(labels) + 1))

        return pl.DataFrame([series(*column) for column in given])
    import pandas as pd

    def values(raw: bytes, labels: list[str] | None) -> Any:
        return np.frombuffer(raw) if labels is None else np.array([*labels, None], object)[np.frombuffer(raw, "int32")]

    return pd.DataFrame({name: values(raw, labels) for name, raw, labels in given})
