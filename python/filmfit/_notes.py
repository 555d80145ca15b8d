"""Notes, as warnings."""

import inspect
import warnings
from collections.abc import Iterable


class Note(UserWarning):
    """Something to know about a table or an answer, such as a run that was left out."""


def tell(notes: Iterable[str]) -> None:
    """Warns at the caller's own line, however deep in the package the note arose."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    for note in notes:
        warnings.warn(note, Note, stacklevel=level)
