"""The filmfit binary as a predictor and as a chooser of the next run."""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from tasks import LEVEL, Chooser, Predictor, Row, Task


def call(binary: str, *args: str) -> Any:
    done = subprocess.run([binary, *args, "--json"], capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"filmfit {' '.join(args)}: exit {done.returncode}: {done.stderr.strip()[-300:]}")
    return json.loads(done.stdout)


def predictor(binary: str, model: str) -> Predictor:
    def predict(task: Task, train: list[Row], test: list[Row]) -> list[tuple[float, float | None, float | None]]:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            table = task.write(folder / "train.csv", train, [*task.inputs, task.output])
            saved = str(folder / "model.json")
            flags = [f"--response={task.output}", f"--model={model}", "--no-validate", "--no-report", "--threads=1"]
            call(binary, "fit", table, *task.input_flags(), *flags, "-o", saved)
            new = task.write(folder / "test.csv", test, task.inputs)
            answer = call(binary, "predict", saved, new, f"--level={LEVEL}", "--threads=1")
        cells = [row["responses"][task.output] for row in answer["predictions"]]
        return [(cell["value"], cell.get("lower"), cell.get("upper")) for cell in cells]

    return predict


def chooser(binary: str) -> Chooser:
    def choose(task: Task, seen: list[Row], rest: list[Row]) -> int:
        with tempfile.TemporaryDirectory() as name:
            table = task.write(Path(name) / "runs.csv", seen, [*task.inputs, task.output])
            candidates = task.write(Path(name) / "candidates.csv", rest, task.inputs)
            flags = [f"--goal={task.goal} {task.output}", f"--candidates={candidates}", "--count=1", "--threads=1"]
            chosen = call(binary, "suggest", table, *task.input_flags(), *flags)["suggestions"][0]["factors"]
        return [task.recipe(row) for row in rest].index(task.recipe(chosen))

    return choose
