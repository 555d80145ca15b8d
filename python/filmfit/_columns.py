"""One column of pandas or polars as the library's: numbers, or labels with their codes."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from . import _cells

# What pandas infers of a column of objects that are all numbers, or all missing.
NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "empty")


class Column(NamedTuple):
    name: str
    # The bytes of float64 numbers, or of int32 codes in which -1 is a gap.
    raw: bytes
    labels: list[str] | None = None
    # The frame's own word for what it holds, which the library cannot see in the labels.
    is_category: bool = False
    is_boolean: bool = False


def _durations(name: str, seconds: Any) -> Column:
    """Always in seconds, so that the runs and the recipes to predict agree whatever their lengths."""
    return Column(name if name.endswith(("(s)", "[s]")) else f"{name} (s)", seconds.tobytes())


def _booleans(name: str, values: Any) -> Column:
    """From 0, 1 and NaN."""
    import numpy as np

    return Column(name, np.nan_to_num(values, nan=-1).astype("int32").tobytes(), [*_cells.BOOLEANS], is_boolean=True)


def as_numbers(column: Column) -> Column:
    """Booleans as 0 and 1. Any other column stays as it is."""
    import numpy as np

    if not column.is_boolean:
        return column
    codes = np.frombuffer(column.raw, "int32")
    return Column(column.name, np.where(codes < 0, np.nan, codes).tobytes())


def _labels(name: str, series: Any, text: Callable[[Any], str]) -> Column:
    import pandas as pd

    codes, labels = pd.factorize(series)
    return Column(name, codes.astype("int32").tobytes(), [text(label) for label in labels])


def _objects(name: str, series: Any) -> Column:
    """A column whose type says nothing, by what its cells hold."""
    import numpy as np
    import pandas as pd

    is_filled = series.notna().to_numpy()
    cells = series.to_numpy(dtype=object)[is_filled]
    kind = pd.api.types.infer_dtype(cells)

    def with_gaps(values: Iterable[Any], dtype: type = float) -> Any:
        whole: Any = np.full(len(series), np.nan, dtype)
        whole[is_filled] = values
        return whole

    if kind in NUMBERS:
        return Column(name, with_gaps(cells).tobytes())
    if kind == "boolean":
        return _booleans(name, with_gaps(cells))
    if kind in ("timedelta", "timedelta64"):
        return _durations(name, with_gaps([_cells.seconds(cell) for cell in cells]))
    # Text comes before the search for equal cells, since lists have no hash and True equals 1.
    return _labels(name, with_gaps(cells if kind == "string" else [_cells.cell(cell) for cell in cells], object), str)


def from_pandas(name: str, series: Any) -> Column:
    import pandas as pd

    types, dtype = pd.api.types, series.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return _labels(name, series, _cells.text)._replace(is_category=True)
    if types.is_bool_dtype(dtype):
        return _booleans(name, series.to_numpy(dtype="float64", na_value=float("nan")))
    if types.is_any_real_numeric_dtype(dtype):
        return Column(name, series.to_numpy(dtype="float64", na_value=float("nan")).tobytes())
    if dtype.kind == "m":
        return _durations(name, series.dt.total_seconds().to_numpy(dtype="float64", na_value=float("nan")))
    if dtype.kind == "M" or isinstance(dtype, pd.StringDtype):
        return _labels(name, series, str)
    return _objects(name, series)


def from_polars(name: str, series: Any) -> Column:
    import numpy as np
    import pandas as pd
    import polars as pl

    dtype = series.dtype
    if dtype == pl.Boolean:
        return _booleans(name, series.cast(pl.Float64).to_numpy())
    if dtype.is_numeric():
        return Column(name, series.cast(pl.Float64).to_numpy().tobytes())
    if dtype == pl.Duration:
        return _durations(name, series.to_numpy() / np.timedelta64(1, "s"))
    is_category = dtype in (pl.Categorical, pl.Enum)
    if not (is_category or dtype == pl.String or dtype.is_temporal()):
        return _objects(name, pd.Series(series.to_list(), dtype=object))
    text = series.cast(pl.String)
    labels = text.drop_nulls().unique(maintain_order=True).to_list()
    codes = text.cast(pl.Enum(labels)).to_physical().cast(pl.Int32).fill_null(-1)
    return Column(name, codes.to_numpy().tobytes(), labels, is_category)
