"""Frames, dicts and arrays to columns, and columns back to frames. numpy and pandas load on first use."""

from collections.abc import Mapping
from typing import Any

from ._arguments import is_several, wrong
from ._columns import Column, from_pandas, from_polars
from ._core import InputError
from ._names import column_name, is_among

# A path, a pandas or polars frame, a dict of columns, a list of dicts, or an array whose columns are named x0, x1, ….
Data = Any
# A polars frame where one was given, and otherwise a pandas frame.
Frame = Any
# A column as `_core` takes and gives it.
Packed = tuple[str, bytes, list[str] | None]


def is_polars(data: Data) -> bool:
    return type(data).__module__.startswith("polars")


def as_frame(data: Data, keyword: str = "data") -> Frame:
    """Polars stays polars, and all else becomes pandas."""
    import pandas as pd

    if is_polars(data) and hasattr(data, "collect"):
        return data.collect()
    if is_polars(data) and hasattr(data, "to_frame"):
        return data.to_frame(data.name or "x0")
    if is_polars(data) or isinstance(data, pd.DataFrame):
        return data
    if hasattr(data, "read") and not isinstance(data, pd.Series) or not is_several(data):
        raise wrong(keyword, "a path, a frame, a dict of columns or an array", data)
    try:
        if isinstance(data, Mapping):
            return pd.DataFrame(dict(data)) if any(map(is_several, data.values())) else pd.DataFrame([data])
        return pd.DataFrame(data).rename(columns=lambda name: f"x{name}" if isinstance(name, int) else name)
    except (TypeError, ValueError) as error:
        raise InputError(f"{keyword} is not a table: {error}") from error


def columns(table: Frame) -> list[Column]:
    if is_polars(table):
        return [from_polars(column_name(series.name), series) for series in table]
    return [from_pandas(column_name(name), series) for name, series in table.items()]


def index_columns(table: Frame) -> list[Column]:
    """The named levels of a pandas index, where `set_index` and `groupby` put factors."""
    if is_polars(table):
        return []
    return [
        from_pandas(column_name(name), table.index.get_level_values(level).to_series())
        for level, name in enumerate(table.index.names)
        if name is not None and not is_among(name, table.columns)
    ]


def frame(given: list[Packed], like: Data = None) -> Frame:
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

    # By place, so that no column replaces another of the same name.
    result = pd.DataFrame({place: values(raw, labels) for place, (_, raw, labels) in enumerate(given)})
    result.columns = pd.Index([name for name, _, _ in given])
    return result
