"""The package's functions. Their arguments are the command line's flags; docs/python.md lists them."""

import json
from typing import Any, Literal

from . import _core
from ._frames import Data, Frame, Given, Names, Reading, as_pandas, frame, is_polars, names, take, to_json
from ._results import Model, Path, Settings, Study, assignments, space, tell

Kind = Literal["gp", "network", "paper", "svr", "linear"]


def _runs(data: Data, x: Any, y: Any, reading: Reading | None) -> tuple[Given, list[str], list[str]]:
    """The table, its factors and its responses. With arrays, as in fit(X, y), every column of X is a factor."""
    if y is None and x is not None:
        import numpy as np

        if np.asarray(x).dtype.kind in "fiu":
            data, values = data if is_polars(data) else as_pandas(data), np.asarray(x, float)
            x, y = names(data.columns), str(getattr(x, "name", None) or "y")
            if y in x or values.shape != (len(data),):
                raise _core.InputError(f"the response needs one value for each run, and no factor may be named {y}")
            data = data.with_columns(**{y: values}) if is_polars(data) else data.assign(**{y: values})
    factors, responses = names(() if x is None else x), names(() if y is None else y)
    return take(data, reading, factors + responses), factors, responses


def _call(name: str, given: Given, *settings: str) -> str:
    """The call, for the report."""
    fields = [f"{key}={value!r}" for text in settings for key, value in json.loads(text).items() if value != []]
    return f"# filmfit.{name} in Python, on {'a file' if given.path else 'a frame'}, with\n{', '.join(fields)}"


def read_table(path: Path, **reading: Any) -> Frame:
    """A laboratory's file as a pandas frame, with units in the names. Keywords are those of `reading`."""
    table = take(path, Reading(**reading)).table  # type: ignore[typeddict-item]
    tell(table.notes())
    return frame(table.columns())


def load(path: Path) -> Model:
    """Opens a model file."""
    return Model(_core.Model.load(path), "# filmfit.load in Python")


def fit(
    data: Data,
    x: Any = None,
    y: Names | None = None,
    *,
    model: Kind | None = None,
    validate: bool = True,
    compare_all: bool = False,
    categorical: Names = (),
    group: str | None = None,
    bounds: Settings = (),
    seed: int | None = None,
    reading: Reading | None = None,
    threads: int = 0,
) -> Model:
    """Fits a model of each response `y` to the factors `x`, and validates it. fit(X, y) takes arrays."""
    given, factors, responses = _runs(data, x, y, reading)
    labels = names(categorical) + given.categorical
    chosen = to_json(factors=factors, responses=responses, categorical=labels, group=group, bounds=assignments(bounds))
    options = to_json(model=model, validate=validate, compare_all=compare_all, seed=seed)
    fitted = Model(
        _core.Model.fit(given.table, chosen, options, threads), _call("fit", given, chosen, options), given.path
    )
    tell(fitted.summary["notes"])
    return fitted


def study(
    data: Data,
    x: Any = None,
    y: Names | None = None,
    *,
    depths: int | tuple[int, int] | None = None,
    widths: tuple[int, int] | None = None,
    width_rule: Literal["total", "cap"] | None = None,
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
    """Runs the paper's procedure. `depths` and `widths` are pairs of the least and the most."""
    given, factors, responses = _runs(data, x, y, reading)
    labels, errors = names(categorical) + given.categorical, assignments(measurement_error)
    chosen = to_json(factors=factors, responses=responses, categorical=labels, measurement_error=errors)
    depths = (depths, depths) if isinstance(depths, int) else depths
    stops = {"epochs": epochs, "loss_goal": loss_goal, "patience": patience}
    search = json.loads(to_json(depths=depths, widths=widths, width_rule=width_rule, restarts=restarts, **stops))
    splits = {"stratify": stratify, "split_column": split_column, "repeats": repeats}
    options = to_json(search=search, correlate=names(correlate), seed=seed, **splits)
    core = _core.Study.run(given.table, chosen, options, None if validation is None else str(validation), threads)
    result = Study(core, _call("study", given, chosen, options, to_json(validation=validation)), given.path)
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
    categorical: Names = (),
    bounds: Settings = (),
    seed: int | None = None,
    reading: Reading | None = None,
    threads: int = 0,
) -> Frame:
    """The run sheet of the next runs for goals such as "max LIDT", in random order; with no data, a first design."""
    factors, responses, goals = names(x), names(y), names(goals)
    given = None if data is None else take(data, reading, factors + responses + _core.goal_columns(goals))
    listed = None if candidates is None else take(candidates, None, factors)
    typed = given or listed
    labels = names(categorical) + (typed.categorical if typed else [])
    chosen = to_json(factors=factors, responses=responses, categorical=labels, bounds=assignments(bounds))
    options = to_json(goals=goals, count=count, seed=seed, **space(ranges, fix, require, same))
    tables = [one.table if one else None for one in (given, listed)]
    columns, notes = _core.suggest(tables[0], chosen, options, tables[1], threads)
    tell(notes)
    return frame(columns, data)
