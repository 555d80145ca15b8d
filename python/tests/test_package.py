import os
import pickle
import re
import signal
import subprocess
import sys
import threading

import filmfit
import numpy as np
import pandas as pd
import polars as pl
import pytest
from conftest import EXAMPLES, ROOT, cli, fit_example, run
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

X, Y = EXAMPLES["annealing"]


def test_python_and_the_command_line_agree_and_open_each_others_files(lab):
    theirs = fit_example("annealing")
    ours = filmfit.fit("annealing.csv", X, Y)
    ours.save("python.json")
    assert ours.summary == theirs
    assert (lab / "python.json").read_bytes() == (lab / "model.json").read_bytes()
    point = cli("predict", "python.json", "--at", "atmosphere=N2,temperature=525")["predictions"][0]
    for model in (filmfit.load("model.json"), pickle.loads(pickle.dumps(ours))):
        row = model.predict({"atmosphere": "N2", "temperature": 525}).iloc[0]
        numbers = [row[f"thickness {word} (nm)"] for word in ("predicted", "lower", "upper")]
        assert numbers == list(point["responses"]["thickness (nm)"].values())


def test_study_recipe_and_suggest_agree_with_the_command_line(lab):
    study = filmfit.study("annealing.csv", X, "index", depths=(1, 2), repeats=2, validation=5)
    flags = ["--depths=1..2", "--repeats=2", "--validation=5", "--no-report"]
    assert study.summary == cli("study", "annealing.csv", "-x", X, "-y", "index", *flags)
    assert len(study.scores) == 5 and "<svg" in study.report() and "2 layers" in repr(study)
    fit_example("annealing")
    found = filmfit.load("model.json").recipe(["thickness=40+-1"], ranges={"temperature": "300..800:10"})
    theirs = cli("recipe", "model.json", "--goal=thickness=40+-1", "--range=temperature=300..800:10")["recipes"]
    assert list(found["chance"]) == [recipe["chance"] for recipe in theirs]
    sheet = filmfit.suggest("annealing.csv", X, "max index", count=3)
    theirs = cli("suggest", "annealing.csv", "-x", X, "--goal=max index", "--count=3")["suggestions"]
    assert sorted(sheet["temperature (°C)"]) == sorted(run["factors"]["temperature (°C)"] for run in theirs)
    assert len(filmfit.suggest(ranges={"T": "300..800:50", "gas": ["O2", "N2"]}, y="n", count=6)) == 6


def test_frames_and_arrays_keep_names_and_categories(lab):
    table = filmfit.read_table("annealing.csv")
    expected = filmfit.fit("annealing.csv", X, "index", validate=False).predict("annealing.csv")["index predicted"]
    for frame in (table, table.astype({"atmosphere": "category"}), pl.DataFrame(table.to_dict("list"))):
        predicted = filmfit.fit(frame, X, "index", validate=False).predict(frame)
        assert type(predicted) is type(frame) and list(predicted["atmosphere"]) == list(table["atmosphere"])
        assert list(predicted["index predicted"]) == list(expected)
    coded = pd.DataFrame({"tool": pd.Categorical([3, 7, 3, 7, 3]), "y": [1, 5, 2, 6, 1.5]}, index=list("abcde"))
    model = filmfit.fit(coded, "tool", "y")
    assert model.summary["factors"][0]["levels"] == ["3", "7"] and list(model.predict(coded).index) == list("abcde")
    x = np.asfortranarray(np.random.default_rng(0).random((20, 2)))
    line = filmfit.fit(x, 3 * x[:, 1], model="linear")
    assert np.allclose(line.predict(x[::2])["y predicted"], 3 * x[::2, 1])


def test_errors_have_the_command_lines_words_and_notes_are_warnings(lab):
    with pytest.raises(filmfit.InputError) as error:
        filmfit.fit("annealing.csv", X, "thicknes")
    assert f"error: {error.value}\n" == run("fit", "annealing.csv", "-x", X, "-y", "thicknes").stderr
    with pytest.warns(filmfit.Note, match="control"):
        model = filmfit.fit("annealing.csv", X, "index")
    with pytest.raises(filmfit.InputError, match="input"):
        model.save("annealing.csv")
    assert "Usable" in model._repr_html_()


def test_a_long_fit_lets_other_threads_run_and_stops_on_ctrl_c():
    x = np.random.default_rng(0).random((2500, 12))
    timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    fitted = None
    with pytest.raises(KeyboardInterrupt):
        fitted = filmfit.fit(x, np.sin(9 * x).sum(axis=1), compare_all=True)
    assert fitted is None


def test_importing_loads_no_other_package():
    code = "import sys, filmfit; print({'numpy', 'pandas', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_estimator_passes_scikit_learns_checks():
    check_estimator(filmfit.Regressor(), on_skip=None)


def test_the_estimator_gives_intervals_and_works_in_pipelines(lab):
    table = filmfit.read_table("annealing.csv").dropna()
    x, y = table[["atmosphere", "temperature (°C)"]], table["thickness (nm)"]
    assert cross_val_score(filmfit.Regressor(), x, y, cv=KFold(3, shuffle=True, random_state=0)).min() > 0.8
    value, deviation = filmfit.Regressor().fit(x, y).predict(x, return_std=True)
    lower, upper = filmfit.Regressor().fit(x, y).predict_interval(x).T
    assert ((lower < value - deviation) & (value + deviation < upper) & (deviation > 0)).all()
    line = make_pipeline(StandardScaler(), filmfit.Regressor("linear")).fit(x.iloc[:, 1:], y)
    assert line.score(x.iloc[:, 1:], y) > 0.5
    with pytest.raises(ValueError, match="validate=True"):
        line.predict(x.iloc[:, 1:], return_std=True)


def test_a_folder_is_fitted_on_two_dask_workers(lab):
    (lab / "tables").mkdir()
    for name in ("a", "b", "c"):
        (lab / "tables" / f"{name}.csv").write_bytes((lab / "annealing.csv").read_bytes() if name != "c" else b"")
    script = [sys.executable, ROOT / "examples/fit_folder_with_dask.py", "tables", "models", "-x", X, "-y", "index"]
    lines = subprocess.check_output(script, text=True, timeout=200).splitlines()
    assert [line.split(",")[:2] for line in lines[1:3]] == [["a.csv", "usable"], ["b.csv", "usable"]]
    assert "empty" in lines[3] and filmfit.load("models/b.csv.json").verdicts == {"index": "usable"}


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_documented_python_runs(lab, page):
    assert run("demo").returncode == 0
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert blocks
    exec("\n".join(blocks), {})
