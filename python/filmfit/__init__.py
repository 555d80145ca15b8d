"""Process models, recipes and next experiments from a table of 10 to 300 runs.

model = filmfit.fit("runs.xlsx", x=["atmosphere", "temperature"], y="thickness")
model.recipe("thickness=40+-1")
"""

from typing import TYPE_CHECKING, Any

from ._calls import fit, load, read_table, study, suggest
from ._core import VERSION, InputError
from ._notes import Note
from ._results import Model, Study

if TYPE_CHECKING:
    from ._estimator import Regressor as Regressor

__version__ = VERSION
__all__ = ["InputError", "Model", "Note", "Study", "fit", "load", "read_table", "study", "suggest"]


def __getattr__(name: str) -> Any:
    # Only those who use the estimator need scikit-learn.
    if name == "Regressor":
        from ._estimator import Regressor

        return Regressor
    raise AttributeError(f"module 'filmfit' has no attribute {name!r}")
