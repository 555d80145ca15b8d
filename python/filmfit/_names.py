"""The names of columns, which are text in filmfit and may be anything in pandas."""

import re
from collections.abc import Iterable, Sequence
from typing import Any


def column_name(label: Any) -> str:
    """The levels of a MultiIndex are joined by spaces, less the blanks that pandas calls "Unnamed"."""
    if not isinstance(label, tuple):
        return str(label).strip()
    levels = (str(level).strip() for level in label if level is not None)
    return " ".join(level for level in levels if level and not re.fullmatch(r"Unnamed: \d+_level_\d+", level))


def bare(label: Any) -> str:
    """Without unit, case or spaces, to tell what shape an argument has. The library does the real matching."""
    return "".join(re.sub(r"(?<=.)[(\[].*[)\]]$", "", column_name(label)).lower().split())


def is_among(label: Any, others: Iterable[Any]) -> bool:
    return bare(label) in map(bare, others)


def unique_name(names: Sequence[str], place: int) -> str:
    """The name, with the letter that its column would have in a sheet if another has that name too: `d@C`."""
    if names.count(names[place]) == 1:
        return names[place]
    letters, number = "", place + 1
    while number:
        number, last = divmod(number - 1, 26)
        letters = chr(ord("A") + last) + letters
    return f"{names[place]}@{letters}"
