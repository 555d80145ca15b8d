"""Models and studies."""

import html
import json
from functools import cached_property
from typing import Any

from . import _arguments as arguments
from . import _core
from ._arguments import Names, Path, Settings
from ._columns import Column, as_numbers
from ._frames import Data, Frame, as_frame, columns, frame, index_columns, is_polars
from ._names import is_among
from ._notes import tell
from ._recipes import as_recipes
from ._spec import spec
from ._tables import Reading, from_columns, from_path, is_path, take_candidates

# A frame's rows count as under a header.
FIRST_ROW = 2


class _Result:
    def __init__(self, core: _core.Model | _core.Study, call: str, source: str | None) -> None:
        self._result, self._call, self._source = core, call, source

    @property
    def summary(self) -> dict[str, Any]:
        """What the command prints with --json."""
        summary: dict[str, Any] = json.loads(self._result.summary())
        return summary

    def report(self, path: Path | None = None) -> str:
        """The HTML report, which is also saved if a path is given."""
        page = self._result.report(self._call)
        if path is not None:
            _core.save(arguments.path(path), page.encode(), self._source)
        return page

    def __repr__(self) -> str:
        return self._result.text()

    def _repr_html_(self) -> str:
        style = "width:100%;height:760px;border:0"
        return f'<iframe sandbox title="filmfit report" style="{style}" srcdoc="{html.escape(self.report())}"></iframe>'


class Study(_Result):
    """The paper's procedure on one table. Print it, or show it in a notebook."""

    @property
    def scores(self) -> Frame:
        """Training and validation scores: one row for each response and model."""
        rows = []
        for response in self.summary["responses"]:
            models = [("-".join(map(str, depth["widths"])), depth) for depth in response["depths"]]
            for name, model in models + [(name, response[name]) for name in ("linear", "svr", "mean")]:
                scores = {f"{part} {k}": v for part in ("training", "validation") for k, v in model[part].items()}
                rows.append({"response": response["name"], "model": name, **scores})
        return as_frame(rows)


class Model(_Result):
    """A fitted model of each response. Print it, or show it in a notebook."""

    def __init__(self, core: _core.Model, call: str, source: str | None = None) -> None:
        super().__init__(core, call, source)
        self._core = core

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._core.to_bytes(), self._call)

    @cached_property
    def _factors(self) -> dict[str, list[str] | None]:
        """Each factor's levels, or None for one of numbers."""
        return {factor["name"]: factor.get("levels") for factor in self.summary["factors"]}

    def _as_fitted(self, given: list[Column]) -> list[Column]:
        """Booleans are 0 and 1 to a factor of numbers."""
        numeric = [name for name, levels in self._factors.items() if levels is None]
        return [as_numbers(column) if is_among(column.name, numeric) else column for column in given]

    def _by_response(self, key: str) -> dict[str, Any]:
        return {response["name"]: response[key] for response in self.summary["responses"]}

    @property
    def verdicts(self) -> dict[str, str | None]:
        """For each response: usable, trend_only, no_evidence or too_few; None without validation."""
        return self._by_response("verdict")

    @property
    def suspect_rows(self) -> dict[str, list[int]]:
        """For each response, the rows that are probably slips or outliers. A frame's rows count from 2."""
        return self._by_response("suspect_rows")

    @property
    def group(self) -> dict[str, str | None]:
        """For each response, the column whose runs share an error, if there is one."""
        return self._by_response("group")

    @property
    def order(self) -> dict[str, str | None]:
        """For each response, the column along which it drifts, if it does."""
        return self._by_response("order")

    @property
    def scores(self) -> Frame:
        """Held-out scores: one row for each response and kind of model.

        For an outcome, `r2` is the skill of its chances, and `aa` the share of labels that were right.
        """
        return as_frame(
            [
                {"response": response["name"], **model, "training": model["training"]["r2"]}
                for response in self.summary["responses"]
                for model in response["models"]
            ]
        ).rename(columns={"training": "training r2"})

    def predict(self, data: Data, *, level: float = 0.9, reading: Reading | None = None, threads: int = 0) -> Frame:
        """Each row's factors, each response with its interval, and why a row is an extrapolation.

        An outcome has its likeliest label and each label's chance. If runs have failed, there is a "chance of failure".
        One recipe may be a dict, such as {"atmosphere": "O2", "temperature": 550}, a frame's row or a 1-D array.
        """
        level, threads = arguments.number("level", level), arguments.whole("threads", threads)
        tell(self._core.cautions())
        if is_path(data):
            table = from_path(data, reading, self._factors).table
            tell(table.left_out())
            return frame(self._core.predict(table, level, threads))
        recipes = as_recipes(data, list(self._factors))
        table = from_columns(self._as_fitted(columns(recipes) + index_columns(recipes)), reading).table
        tell(table.left_out())
        predicted = frame(self._core.predict(table, level, threads), data)
        if not is_polars(data):
            is_whole = len(predicted) == len(recipes)
            predicted.index = recipes.index if is_whole else recipes.index[[row - FIRST_ROW for row in table.rows]]
        return predicted

    def recipe(
        self,
        goals: Names,
        *,
        count: int | None = None,
        ranges: Settings = (),
        fix: Settings = (),
        require: Names = (),
        same: Names = (),
        candidates: Data = None,
        seed: int | None = None,
        reading: Reading | None = None,
        threads: int = 0,
    ) -> Frame:
        """The recipes most likely to meet goals such as "index>=2.0" or "tape=pass", with their chances and windows."""
        options = spec("recipe", locals())
        listed = None if candidates is None else take_candidates(candidates, reading, list(self._factors)).table
        found, notes = self._core.recipe(options, listed, arguments.whole("threads", threads))
        tell(notes)
        return frame(found, candidates)

    def save(self, path: Path) -> None:
        """Writes the model file, which the command line opens too."""
        _core.save(arguments.path(path), self._core.to_bytes(), self._source)

    def export(self, path: Path) -> list[str]:
        """Writes a workbook (.xlsx) or ONNX (.onnx), and says how true it is to each response's model."""
        path = arguments.path(path)
        content, statements = self._core.export(path)
        _core.save(path, content, self._source)
        tell(self._core.export_notes())
        return statements


def _unpickle(content: bytes, call: str) -> Model:
    return Model(_core.Model.from_bytes(content), call)
