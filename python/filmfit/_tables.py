"""Paths and frames as the library's tables."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypedDict

from . import _arguments as arguments
from . import _cells, _core
from ._columns import Column
from ._frames import Data, Frame, as_frame, columns, frame, index_columns
from ._names import unique_name
from ._notes import tell


class Reading(TypedDict, total=False):
    """How a table is read, as the command line's flags of the same names say it."""

    # A name, or a number from 1.
    sheet: str | int
    cells: str
    encoding: str
    delimiter: str
    decimal_comma: bool
    treat: list[str]
    # The sheet's rows to leave out.
    exclude: list[int]
    # The sheet's rows that are runs, whatever they look like.
    include: list[int]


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


def _option(key: str, given: Any) -> Any:
    match key:
        case "sheet":
            return _sheet(given)
        case "decimal_comma":
            return arguments.flag(key, given)
        case "treat":
            return arguments.assignments(key, given)
        case "exclude" | "include":
            return [arguments.whole(key, row) for row in arguments.as_list(given)]
        case "delimiter" if not (isinstance(given, str) and len(given) == 1):
            raise arguments.wrong(key, "one character", given)
        case _ if not isinstance(given, str):
            raise arguments.wrong(key, "text", given)
    return given


def _options(reading: Reading | None, wanted: Iterable[str] = ()) -> str:
    if not isinstance(reading, Mapping | None):
        raise arguments.wrong("reading", 'a dict such as {"sheet": "May"}', reading)
    if unknown := set(reading or {}) - set(Reading.__annotations__):
        raise TypeError(f"unknown ways of reading: {sorted(unknown)}; there are {list(Reading.__annotations__)}")
    options = {key: _option(key, value) for key, value in (reading or {}).items() if value is not None}
    return arguments.to_json(**options, wanted=list(wanted))


def is_path(data: Data) -> bool:
    return isinstance(data, str | os.PathLike)


def from_path(path: arguments.Path, reading: Reading | None, wanted: Iterable[str] = ()) -> Given:
    """The `wanted` columns pick the sheet of a workbook."""
    path = arguments.path(path)
    table = _core.Table.open(path, _options(reading, wanted))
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


def take_candidates(data: Data, factors: list[str]) -> Given:
    given = take(data if is_path(data) else as_frame(data, "candidates"), None, factors)
    tell(f"Among the candidates: {note}" for note in given.table.left_out())
    return given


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
