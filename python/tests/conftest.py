import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
COMMAND = [sys.executable, "-m", "filmfit"]
EXAMPLES = {
    "annealing": ("atmosphere,temperature", "index,thickness,O/Hf"),
    "lidt": ("material,impurity,absorption,ratio", "LIDT"),
    "sio2": ("temperature,exposure", "index,thickness,O/Si"),
}


@pytest.fixture
def lab(tmp_path, monkeypatch):
    """An empty working folder but for the example tables."""
    for name in EXAMPLES:
        shutil.copy(ROOT / "crates/filmfit/data" / f"{name}.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run(*words):
    return subprocess.run([*COMMAND, *words], capture_output=True, text=True, check=False)


def cli(*words):
    done = run(*words, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def fit_example(name, *flags):
    x, y = EXAMPLES[name]
    return cli("fit", f"{name}.csv", "-x", x, "-y", y, "-o", "model.json", "--no-report", *flags)
