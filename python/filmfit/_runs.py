"""The runs to fit: a table with the names of its factors and responses, or X with the values of y."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from . import _arguments as arguments
from ._columns import Column
from ._core import InputError
from ._frames import Data, Frame, as_frame, columns, index_columns, is_polars
from ._names import column_name, is_among
from ._notes import tell
from ._tables import Given, Reading, from_columns, from_path, is_path


class Runs(NamedTuple):
    given: Given
    factors: list[str]
    responses: list[str]


def runs(data: Data, x: Any, y: Any, reading: Reading | None) -> Runs:
    x, y = (list(given) if isinstance(given, Iterator) else given for given in (x, y))
    if is_path(data):
        if _are_values(y, None):
            raise InputError("with a path, y names columns; to give its values, open the file with read_table first")
        factors, responses = arguments.names("x", x), arguments.names("y", y)
        return Runs(from_path(data, reading, factors + responses), factors, responses)
    table = as_frame(data)
    if y is None and _are_values(x, table):
        x, y = None, x
    if not _are_values(y, table):
        given = from_columns(columns(table) + index_columns(table), reading)
        return Runs(given, _names("x", x, table), _names("y", y, table))
    measured = _measured(_aligned(y, table) if has_index(data) and has_index(y) else y, table)
    return _joined(table, x, measured, reading)


def has_index(data: Data) -> bool:
    """Whether its rows have labels of the user's own, and not those that a conversion to pandas gives them."""
    return any(map(has_index, data.values())) if isinstance(data, Mapping) else hasattr(data, "iloc")


def _is_label(given: Any, table: Frame) -> bool:
    """A tuple is one name where the columns are a MultiIndex, and otherwise several."""
    return isinstance(given, tuple) and any(isinstance(label, tuple) and label == given for label in table.columns)


def _names(keyword: str, given: Any, table: Frame) -> list[str]:
    return arguments.names(keyword, [given] if _is_label(given, table) else given)


def _are_values(given: Any, table: Frame | None) -> bool:
    """Whether an argument holds measurements, and not the names of columns."""
    if not arguments.is_several(given) or (table is not None and _is_label(given, table)):
        return False
    if isinstance(given, Mapping) or len(getattr(given, "shape", ())) > 1:
        return True
    items = list(given)
    has_one_for_each_run = table is not None and len(items) == len(table)
    labels = [] if table is None else list(table.columns)
    if all(isinstance(item, str | tuple) for item in items):
        return has_one_for_each_run and not all(is_among(item, labels) for item in items)
    # Numbers can be names too, in a frame that was made from an array.
    return has_one_for_each_run or not {column_name(item) for item in items} <= set(map(column_name, labels))


def _aligned(y: Any, table: Frame) -> Any:
    """The rows of y in the order of the table's."""
    y = as_frame(y, "y") if isinstance(y, Mapping) else y
    if y.index.equals(table.index):
        return y
    is_reordered = len(y) == len(table) and y.index.is_unique and table.index.is_unique
    if not (is_reordered and y.index.nlevels == table.index.nlevels and y.index.isin(table.index).all()):
        raise InputError(
            "X and y have different indexes, so it is not clear which rows belong together; "
            "give y.loc[X.index] to pair them by label, or y.to_numpy() to pair them by place"
        )
    tell(["The index of y is in another order than that of X, so their rows were paired by label."])
    return y.reindex(table.index)


def _measured(y: Any, table: Frame) -> list[Column]:
    """The responses, under their own names or else under ones that the table does not have."""
    values = as_frame(y, "y")
    if len(values) != len(table):
        raise InputError(f"y needs one value for each of the {len(table)} runs, and has {len(values)}")
    own = list(y.columns) if hasattr(y, "columns") else list(y) if isinstance(y, Mapping) else [getattr(y, "name", "")]
    taken = set(map(column_name, table.columns))
    # A number that X has too is one that pandas made up.
    if any(name in (None, "") or (isinstance(name, int) and str(name) in taken) for name in own):
        own = [""] if values.shape[1] == 1 else list(range(values.shape[1]))
        own = [free_name(f"y{suffix}", taken) for suffix in own]
    if is_polars(values):
        return columns(values.rename(dict(zip(values.columns, own, strict=True))))
    return columns(values.set_axis([column_name(name) for name in own], axis="columns"))


def free_name(name: str, taken: set[str]) -> str:
    return name if name not in taken else free_name("response" if name == "y" else f"{name}_", taken)


def _joined(table: Frame, x: Any, measured: list[Column], reading: Reading | None) -> Runs:
    """With no `x`, every column is a factor. With one, y takes the place of a column of its name."""
    settings, responses = columns(table), [column.name for column in measured]
    factors = [column.name for column in settings] if x is None else _names("x", x, table)
    if both := [name for name in responses if name in factors]:
        raise InputError(f'"{both[0]}" is both y and a factor; drop it from X, or name the factors with x=')
    others = [column for column in settings + index_columns(table) if column.name not in responses]
    return Runs(from_columns(others + measured, reading), factors, responses)
