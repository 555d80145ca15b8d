"""Paths and frames as the library's tables."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypedDict, cast

from . import _arguments as arguments
from . import _cells, _core
from ._columns import Column
from ._frames import Data, Frame, as_frame, columns, frame, index_columns
from ._names import unique_name
from ._notes import tell
from ._spec import spec


class Reading(TypedDict, total=False):
    """How a table is read, as the command line's flags of the same names say it."""

    # A name, or a number from 1.
    sheet: str | int
    cells: str
    encoding: str
    delimiter: str
    decimal_comma: bool
    treat: arguments.Settings
    # The sheet's rows to leave out, such as [7, 12] or "7,12..15".
    exclude: list[int] | str
    # The sheet's rows that are runs, whatever they look like.
    include: list[int] | str


class Given(NamedTuple):
    table: _core.Table
    # The columns that a frame itself calls categories.
    categorical: list[str]
    path: str | None


SHEET_NUMBERS = "sheets count from 1, as on the command line, and not from 0 as in pandas"


def _sheet(given: Any) -> str:
    if isinstance(given, str):
        return given
    try:
        number = arguments.whole("sheet", given)
    except _core.InputError:
        raise arguments.wrong("sheet", "a sheet's name, or its number from 1", given) from None
    if number == 0:
        raise _core.InputError(f"there is no sheet 0: {SHEET_NUMBERS}")
    return str(number)


def _options(reading: Reading | None) -> str:
    if not isinstance(reading, Mapping | None):
        raise arguments.wrong("reading", 'a dict such as {"sheet": "May"}', reading)
    if unknown := set(reading or {}) - set(Reading.__annotations__):
        raise TypeError(f"unknown ways of reading: {sorted(unknown)}; there are {list(Reading.__annotations__)}")
    given: Mapping[str, Any] = reading or {}
    for key in ("cells", "encoding"):
        if not isinstance(given.get(key), str | None):
            raise arguments.wrong(key, "text", given[key])
    return spec("inspect", given, sheet=None if given.get("sheet") is None else _sheet(given["sheet"]))


def is_path(data: Data) -> bool:
    return isinstance(data, str | os.PathLike)


def from_path(path: arguments.Path, reading: Reading | None, wanted: Iterable[str] = ()) -> Given:
    """The `wanted` columns pick the sheet of a workbook."""
    path = arguments.path(path)
    table = _core.Table.open(path, _options(reading), list(wanted))
    sheet = (reading or {}).get("sheet")
    if not isinstance(sheet, str | None) and len(table.sheets) > 1 and table.sheet != str(sheet):
        tell([f'sheet={sheet} is "{table.sheet}": {SHEET_NUMBERS}. Give its name to silence this note.'])
    return Given(table, [], os.path.abspath(path))


def from_columns(given: list[Column], reading: Reading | None = None) -> Given:
    names = [column.name for column in given]
    categorical = [unique_name(names, place) for place, column in enumerate(given) if column.is_category]
    packed = [(column.name, column.raw, column.labels) for column in given]
    return Given(_core.Table.from_columns(packed, _options(reading)), categorical, None)


def take(data: Data, reading: Reading | None, wanted: Iterable[str]) -> Given:
    if is_path(data):
        return from_path(data, reading, wanted)
    table = as_frame(data)
    return from_columns(columns(table) + index_columns(table), reading)


def for_another_table(reading: Reading | None) -> Reading:
    """Without what describes one file only."""
    return cast(Reading, {key: value for key, value in (reading or {}).items() if key in ("decimal_comma", "treat")})


def take_candidates(data: Data, reading: Reading | None, factors: list[str]) -> Given:
    return take(data if is_path(data) else as_frame(data, "candidates"), reading, factors)


def to_pandas(table: _core.Table) -> Frame:
    """A frame that is read as the table was.

    A column of numbers stays text where a cell says `failed` or `<0.1`. Its numbers are spelled anew, since
    the frame has lost what told the file's decimal mark.
    """
    result = frame(table.columns())
    for place, numbers in table.numbers_among_text():
        cells = zip(result.iloc[:, place], numbers, strict=True)
        result.isetitem(place, [cell if number is None else _cells.unambiguous(number) for cell, number in cells])
    return result
