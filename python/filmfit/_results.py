"""Models and studies."""

import html
import json
import warnings
from collections.abc import Mapping
from os import PathLike
from typing import Any

from . import _core
from ._frames import Data, Frame, Names, Reading, as_pandas, frame, names, take, to_json

Path = str | PathLike[str]
# Such as {"temperature": "300..800:25", "atmosphere": ["O2", "N2"]}, or the command line's "name=…" texts.
Settings = Mapping[str, Any] | Names


class Note(UserWarning):
    """Something to know about a table or an answer, such as a run that was left out."""


def tell(notes: list[str]) -> None:
    for note in notes:
        warnings.warn(note, Note, stacklevel=3)


def assignments(given: Settings) -> list[str]:
    def text(value: Any) -> str:
        return ",".join(map(str, value)) if isinstance(value, list) else str(value)

    if not isinstance(given, Mapping):
        return names(given)
    if any(isinstance(value, tuple) for value in given.values()):
        raise _core.InputError('write a range as text, such as "300..800:25", and single values as a list')
    return [f"{name}={text(value)}" for name, value in given.items()]


def space(ranges: Settings, fix: Settings, require: Names, same: Names) -> dict[str, list[str]]:
    return {"ranges": assignments(ranges), "fix": assignments(fix), "require": names(require), "same": names(same)}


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
            _core.save(path, page.encode(), self._source)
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
        return as_pandas(rows)


class Model(_Result):
    """A fitted model of each response. Print it, or show it in a notebook."""

    def __init__(self, core: _core.Model, call: str, source: str | None = None) -> None:
        super().__init__(core, call, source)
        self._core = core

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._core.to_bytes(), self._call)

    def _factors(self) -> list[str]:
        return [factor["name"] for factor in self.summary["factors"]]

    @property
    def verdicts(self) -> dict[str, str | None]:
        """For each response: usable, trend_only, no_evidence or too_few; None without validation."""
        return {response["name"]: response["verdict"] for response in self.summary["responses"]}

    @property
    def scores(self) -> Frame:
        """Held-out scores: one row for each response and kind of model."""
        return as_pandas(
            [
                {"response": response["name"], **model, "training": model["training"]["r2"]}
                for response in self.summary["responses"]
                for model in response["models"]
            ]
        ).rename(columns={"training": "training r2"})

    def predict(self, data: Data, *, level: float = 0.9, reading: Reading | None = None, threads: int = 0) -> Frame:
        """Each row's factors, each response with its interval, and why a row is an extrapolation.

        One recipe may be a dict, such as {"atmosphere": "O2", "temperature": 550}.
        """
        given = take(data, reading, self._factors() if isinstance(data, str | PathLike) else ())
        predicted = frame(self._core.predict(given.table, level, threads), data)
        if hasattr(data, "iloc"):
            predicted.index = data.index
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
        threads: int = 0,
    ) -> Frame:
        """The recipes most likely to meet goals such as "index>=2.0", with their chances and windows."""
        options = to_json(goals=names(goals), count=count, seed=seed, **space(ranges, fix, require, same))
        listed = None if candidates is None else take(candidates, None, self._factors()).table
        columns, notes = self._core.recipe(options, listed, threads)
        tell(notes)
        return frame(columns, candidates)

    def save(self, path: Path) -> None:
        """Writes the model file, which the command line opens too."""
        _core.save(path, self._core.to_bytes(), self._source)

    def export(self, path: Path) -> list[str]:
        """Writes a workbook (.xlsx) or ONNX (.onnx), and says how true it is to each response's model."""
        content, statements = self._core.export(path)
        _core.save(path, content, self._source)
        return statements


def _unpickle(content: bytes, call: str) -> Model:
    return Model(_core.Model.from_bytes(content), call)
