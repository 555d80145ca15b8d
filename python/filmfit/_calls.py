"""The package's functions. A keyword that has the name of one of the library's options is passed on as that."""

import json
from typing import Any, Literal

from . import _arguments as arguments
from . import _core
from ._arguments import Kind, Names, Path, Settings, Span, names
from ._frames import Data, Frame, frame
from ._notes import tell
from ._results import Model, Study
from ._runs import runs
from ._spec import spec
from ._tables import Given, Reading, for_another_table, from_path, take, take_candidates, to_pandas

WidthRule = Literal["total", "cap"]


def _call(function: str, given: Given, options: str) -> str:
    """The call, for the report."""
    fields = [f"{key}={value!r}" for key, value in json.loads(options).items()]
    return f"# filmfit.{function} in Python, on {'a file' if given.path else 'a frame'}, with\n{', '.join(fields)}"


def read_table(path: Path, reading: Reading | None = None, **keywords: Any) -> Frame:
    """A laboratory's file as a pandas frame, with units in the names. The keys of `reading` may be keywords too."""
    options: Any = {**(reading or {}), **keywords}
    table = from_path(path, options).table
    # With no columns to go by, this may be another sheet than `fit` would pick from the path.
    if options.get("sheet") is None and len(table.sheets) > 1:
        tell([f'Read the sheet "{table.sheet}" of {table.sheets}; sheet= picks another.'])
    tell(table.notes())
    return to_pandas(table)


def load(path: Path) -> Model:
    """Opens a model file."""
    return Model(_core.Model.load(arguments.path(path)), "# filmfit.load in Python")


def fit(
    data: Data,
    x: Any = None,
    y: Any = None,
    *,
    model: Kind | None = None,
    validate: bool = True,
    compare_all: bool = False,
    categorical: Names = (),
    group: str | None = None,
    order: str | None = None,
    bounds: Settings = (),
    measurement_error: Settings = (),
    seed: int | None = None,
    reading: Reading | None = None,
    threads: int = 0,
) -> Model:
    """Fits a model of each response `y` to the factors `x`, and validates it. In fit(X, y), y holds the values."""
    given, factors, responses = runs(data, x, y, reading)
    labels = names("categorical", categorical) + given.categorical
    options = spec("fit", locals(), factors=factors, responses=responses, categorical=labels)
    core = _core.Model.fit(given.table, options, arguments.whole("threads", threads))
    fitted = Model(core, _call("fit", given, options), given.path)
    tell(fitted.summary["notes"])
    return fitted


def study(
    data: Data,
    x: Any = None,
    y: Any = None,
    *,
    depths: Span | None = None,
    widths: Span | None = None,
    width_rule: WidthRule | None = None,
    restarts: int | None = None,
    epochs: int | None = None,
    loss_goal: float | None = None,
    patience: int | None = None,
    validation: int | Literal["loo", "none"] | None = None,
    stratify: str | None = None,
    split_column: str | None = None,
    repeats: int | None = None,
    correlate: Names = (),
    categorical: Names = (),
    measurement_error: Settings = (),
    seed: int | None = None,
    reading: Reading | None = None,
    threads: int = 0,
) -> Study:
    """Runs the paper's procedure. `depths` and `widths` are a number, a pair of the least and the most, or a range."""
    given, factors, responses = runs(data, x, y, reading)
    labels = names("categorical", categorical) + given.categorical
    options = spec("study", locals(), factors=factors, responses=responses, categorical=labels)
    core = _core.Study.run(given.table, options, arguments.whole("threads", threads))
    result = Study(core, _call("study", given, options), given.path)
    tell(result.summary["data"]["notes"])
    return result


def suggest(
    data: Data = None,
    x: Names = (),
    goals: Names = (),
    *,
    y: Names = (),
    count: int | None = None,
    ranges: Settings = (),
    fix: Settings = (),
    require: Names = (),
    same: Names = (),
    candidates: Data = None,
    model: Kind | None = None,
    validate: bool = True,
    categorical: Names = (),
    group: str | None = None,
    order: str | None = None,
    bounds: Settings = (),
    measurement_error: Settings = (),
    seed: int | None = None,
    reading: Reading | None = None,
    threads: int = 0,
) -> Frame:
    """The run sheet of the next runs for goals such as "max LIDT", in random order; with no data, a first design."""
    factors, responses, goals = names("x", x), names("y", y), arguments.texts("goals", goals, "max LIDT")
    wanted = factors + _core.response_names(spec("suggest", {}, responses=responses, goals=goals))
    given = None if data is None else take(data, reading, wanted)
    of_candidates = for_another_table(reading) if given else reading
    listed = None if candidates is None else take_candidates(candidates, of_candidates, factors)
    typed = given or listed
    labels = names("categorical", categorical) + (typed.categorical if typed else [])
    options = spec("suggest", locals(), factors=factors, responses=responses, categorical=labels)
    tables = [one.table if one else None for one in (given, listed)]
    columns, notes = _core.suggest(tables[0], options, tables[1], arguments.whole("threads", threads))
    tell(notes)
    return frame(columns, data)
