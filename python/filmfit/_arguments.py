"""Arguments as the library's settings. A wrong type is refused here, by the keyword's name and in Python's terms."""

import math
import numbers
import os
import reprlib
from collections.abc import Iterable, Mapping
from typing import Any, Literal, SupportsIndex

from . import _cells
from ._core import InputError
from ._names import column_name

Path = str | os.PathLike[str]
Kind = Literal["gp", "network", "paper", "svr", "linear"]
Names = str | Iterable[Any]
# Such as {"temperature": "300..800:25", "atmosphere": ["O2", "N2"]}, or the command line's "name=…" texts.
Settings = Mapping[Any, Any] | Names
# One number, the least and the most, or a range.
Span = SupportsIndex | Iterable[SupportsIndex]

# A category has no more levels than this, so a longer `range` is the steps of a dial.
MOST_LEVELS = 100


def wrong(keyword: str, expected: str, given: Any) -> InputError:
    return InputError(f"{keyword} should be {expected}, not {reprlib.repr(given)} ({type(given).__name__})")


def is_several(given: Any) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str | bytes) and getattr(given, "ndim", 1) > 0


def as_list(given: Any) -> list[Any]:
    """One value or several. A set is sorted, since its order changes from one run of Python to the next."""
    if isinstance(given, set | frozenset):
        return sorted(given, key=str)
    return list(given) if is_several(given) else [] if given is None else [given]


def _plain(given: Any) -> Any:
    """A NumPy scalar as Python's own."""
    return given.item() if getattr(given, "ndim", None) == 0 else given


def number(keyword: str, given: Any) -> float:
    value = _plain(given)
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not math.isfinite(value):
        raise wrong(keyword, "a finite number", given)
    return float(value)


def whole(keyword: str, given: Any, bits: int = 32) -> int:
    value = _plain(given)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int) or value < 0:
        raise wrong(keyword, "a whole number, 0 or more", given)
    if value >= 2**bits:
        raise wrong(keyword, f"less than 2**{bits}", given)
    return value


def flag(keyword: str, given: Any) -> bool | None:
    value = _plain(given)
    if value is not None and not (isinstance(value, int) and value in (0, 1)):
        raise wrong(keyword, "True or False", given)
    return None if value is None else bool(value)


def choice(keyword: str, given: Any, choices: list[str]) -> str:
    if not (isinstance(given, str) and given in choices):
        raise wrong(keyword, f"one of {', '.join(map(repr, choices))}", given)
    return given


def character(keyword: str, given: Any) -> str:
    if not (isinstance(given, str) and len(given) == 1):
        raise wrong(keyword, "one character", given)
    return given


def span(keyword: str, given: Span) -> str:
    """The least and the most, as "1..4"."""
    values = [whole(keyword, value) for value in as_list(given)]
    is_pair = len(values) == 2 and not isinstance(given, range)
    if not values or not (is_pair or values == list(range(values[0], values[0] + len(values)))):
        raise wrong(keyword, "a number, a pair of the least and the most, or a range in steps of 1", given)
    return f"{values[0]}..{values[-1]}"


def path(given: Any) -> str:
    if not isinstance(given, str | os.PathLike):
        raise wrong("path", "a str or a Path", given)
    return os.path.expanduser(os.fsdecode(given))


def name(keyword: str, given: Any) -> str | None:
    if is_several(given) and not isinstance(given, tuple):
        raise wrong(keyword, "the name of one column", given)
    return None if given is None else column_name(given)


def names(keyword: str, given: Names | None) -> list[str]:
    labels = as_list(given)
    if any(is_several(label) and not isinstance(label, tuple) for label in labels):
        raise wrong(keyword, "the name of a column, or a list of names", given)
    return [column_name(label) for label in labels]


def texts(keyword: str, given: Names, example: str) -> list[str]:
    values = as_list(given)
    if isinstance(given, Mapping) or not all(isinstance(value, str) for value in values):
        raise wrong(keyword, f'text such as "{example}", or a list of such texts', given)
    return values


def assignments(keyword: str, given: Settings) -> list[str]:
    """The command line's "name=…" texts. A Series with names in its index, such as a frame's row, is a dict."""
    is_row = hasattr(given, "iloc") and not all(isinstance(value, str) and "=" in value for value in given)
    if not isinstance(given, Mapping) and not is_row:
        return texts(keyword, given, "name=…")
    pairs: Any = given
    return [f"{column_name(key)}={_values(f'{keyword}[{key!r}]', value)}" for key, value in pairs.items()]


def _values(keyword: str, given: Any) -> str:
    """What follows "name=". The gaps and repeats of a frame's column are not values to choose from."""
    import pandas as pd

    if isinstance(given, tuple):
        raise InputError(f'{keyword}: write a range as text, such as "300..800:25", and single values as a list')
    if isinstance(given, range) and len(given) > MOST_LEVELS:
        low, high = sorted((given[0], given[-1]))
        return f"{low}..{high}:{abs(given.step)}"
    values = as_list(given)
    if isinstance(given, Mapping) or any(map(is_several, values)) or all(map(pd.isna, values)):
        raise wrong(keyword, 'a value, a list of values or text such as "300..800:25"', given)
    labels = dict.fromkeys(_cells.text(value) for value in values if not pd.isna(value))
    return ",".join(f'"{label}"' if "," in label and is_several(given) else label for label in labels)
