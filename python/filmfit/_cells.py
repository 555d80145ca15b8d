"""One Python value as the text that the library reads, in a cell or in a setting."""

import datetime
import re
from typing import Any

# As a workbook's booleans are read.
BOOLEANS = ("FALSE", "TRUE")


def seconds(value: Any) -> float | None:
    """The length of a duration, and None for anything else."""
    import numpy as np

    if isinstance(value, np.timedelta64):
        return float(value / np.timedelta64(1, "s"))
    return value.total_seconds() if isinstance(value, datetime.timedelta) else None


def text(value: Any) -> str:
    """A duration carries its unit, so that a factor in any other unit refuses it."""
    import numpy as np

    if isinstance(value, bool | np.bool_):
        return BOOLEANS[bool(value)]
    length = seconds(value)
    return str(value) if length is None else f"{unambiguous(length)} s"


def unambiguous(number: Any) -> str:
    """A number as text in which no reader can take the point for a mark of thousands: 1.2340 for 1.234."""
    return re.sub(r"\b[1-9]\d{0,2}\.\d{3}\b", r"\g<0>0", str(number))


def cell(value: Any) -> str:
    """A cell of a column that mixes types. Such a column is read as a file's text is."""
    return value if isinstance(value, str) else unambiguous(text(value))
