"""Failures, outcomes, limits, slips, groups and drift from Python."""

import filmfit
import pandas as pd
import polars as pl
import pytest
from conftest import cli
from logs import drifting, troubled

HARSH, MILD = {"heat": 600, "load": 400}, {"heat": 100, "load": 100}


@pytest.fixture(scope="module")
def model():
    return filmfit.fit(troubled(), ["heat", "load"], ["index", "tape", "carbon"])


def test_labels_and_failure_have_the_command_lines_chances(model, lab):
    predicted = model.predict([HARSH, MILD])
    assert list(predicted["tape predicted"]) == ["fail", "pass"]
    assert predicted["chance of failure"][0] > 0.5 > predicted["chance of failure"][1]
    model.save("model.json")
    (point,) = cli("predict", "model.json", "--at", "heat=600,load=400")["predictions"]
    assert point["failure"] == pytest.approx(predicted["chance of failure"][0])
    assert point["responses"]["tape"]["chances"]["pass"] == pytest.approx(predicted["tape chance of pass"][0])
    assert model.predict(pl.DataFrame([HARSH]))["tape predicted"].to_list() == ["fail"]


def test_a_goal_names_a_label(model):
    best = model.recipe(["tape=pass", "max index"]).iloc[0]
    assert best["tape predicted"] == "pass" and best["chance"] > 0.5 > best["chance of failure"]
    sheet = filmfit.suggest(troubled(), ["heat", "load"], ["tape=pass", "max index"], count=2)
    assert {"tape chance of pass", "chance of failure"} <= set(sheet.columns)


def test_every_call_names_a_suspect_row(model, lab):
    assert model.suspect_rows == {"index": [7], "tape": [], "carbon": []}
    for call in (
        lambda: filmfit.fit(troubled(), ["heat", "load"], "index", validate=False).export("model.onnx"),
        lambda: model.predict(MILD),
        lambda: model.recipe("max index"),
        lambda: filmfit.suggest(troubled(), ["heat", "load"], "max index"),
    ):
        with pytest.warns(filmfit.Note) as notes:
            call()
        assert any("Row 7 has index" in str(note.message) for note in notes)


def test_findings_are_worded_in_keywords(model):
    assert 'bounds="carbon=.."' in repr(model) and "--" not in repr(model)
    free = filmfit.fit(troubled(), ["heat", "load"], "carbon", bounds={"carbon": ".."}, validate=False)
    assert "are held" not in repr(free)


def test_booleans_are_an_outcome():
    runs = pd.DataFrame({"heat": range(12)})
    fitted = filmfit.fit(runs, pd.Series(runs["heat"] < 6, name="intact"), validate=False)
    assert list(fitted.predict({"heat": [0, 11]})["intact predicted"]) == ["TRUE", "FALSE"]


def test_the_group_and_the_order_are_stated_or_refused():
    stated = filmfit.fit(drifting(), "power", "rate", group="boat", order="stamp", validate=False)
    assert (stated.group, stated.order) == ({"rate": "boat"}, {"rate": "stamp"})
    assert "drifts along stamp" in stated.report()
    refused = filmfit.fit(drifting(), "power", "rate", group="none", order="none", validate=False)
    assert (refused.group, refused.order) == ({"rate": None}, {"rate": None})
    assert "chance of failure" not in refused.predict({"power": 200})
