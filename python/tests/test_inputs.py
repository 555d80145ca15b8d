"""What pandas, polars and NumPy users hand to the package."""

import datetime
import warnings
from decimal import Decimal

import filmfit
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest

FAST = {"model": "linear", "validate": False}
X = ["T", "hours"]


@pytest.fixture
def runs():
    """d is exactly T / 10 + 3 hours."""
    table = pd.DataFrame({"T": [300, 400, 500, 600] * 2, "hours": [1, 2, 4, 1, 4, 1.5, 2, 3]}, index=list("abcdefgh"))
    return table.assign(d=table["T"] / 10 + 3 * table["hours"])


@pytest.fixture
def model(runs):
    return filmfit.fit(runs, X, "d", **FAST)


def predicted(model, data):
    result = model.predict(data)
    return list(result[next(name for name in result.columns if "predicted" in name)])


def exactly(values):
    return pytest.approx(list(values), rel=1e-5)


def factors(model):
    return {factor["name"]: factor.get("levels") for factor in model.summary["factors"]}


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_booleans_are_one_pair_of_labels_wherever_they_come_from(tmp_path):
    flags, d = [True, False] * 3, [5.0, 1.0] * 3
    columns = [flags, np.array(flags), pd.array(flags, "boolean"), pd.Categorical(flags)]
    columns += [np.array(flags, object), pd.Series([np.bool_(flag) for flag in flags], dtype=object)]
    tables = [pd.DataFrame({"plasma": column, "d": d}) for column in columns]
    tables += [{"plasma": flags, "d": d}, pl.DataFrame({"plasma": flags, "d": d})]
    tables += [workbook(tmp_path / "runs.xlsx", runs=[("plasma", "d"), *zip(flags, d, strict=True)])]
    for table in tables:
        model = filmfit.fit(table, "plasma", "d", **FAST)
        assert factors(model) == {"plasma": ["TRUE", "FALSE"]}
        assert all(predicted(model, other) == exactly(d) for other in tables)
    assert predicted(model, {"plasma": np.False_}) == exactly([1])
    assert list(model.recipe("max d", fix={"plasma": False})["plasma"]) == ["FALSE"]


@pytest.mark.parametrize(
    "table",
    [pl.DataFrame, pd.DataFrame, lambda columns: pd.DataFrame(columns).convert_dtypes()],
)
def test_a_missing_boolean_is_a_gap(table):
    with pytest.warns(filmfit.Note, match="lack of on: row 4"):
        model = filmfit.fit(table({"on": [True, False, None, True, False], "d": [5, 1, 3, 6, 2]}), "on", "d", **FAST)
    assert factors(model) == {"on": ["TRUE", "FALSE"]}


CELLS = [[1, 2], {"a": 1}, datetime.timedelta(hours=1), datetime.date(2024, 5, 1), datetime.time(9), Decimal("1.5")]
CELLS += [b"\xff", object(), np.ones(3), None, datetime.datetime(2024, 5, 1, tzinfo=datetime.timezone.utc)]


@pytest.mark.parametrize("cell", [*CELLS, {1}, 1j, pd.Period("2024-05"), pd.Interval(0, 1)], ids=type)
def test_an_unused_column_may_hold_anything(runs, cell):
    table = runs.assign(other=[cell] * 7 + [None], mixed=[cell, 1, "a", True] * 2)
    model = filmfit.fit(table, X, "d", **FAST)
    assert predicted(model, table) == exactly(runs["d"])
    assert predicted(model, table.iloc[0]) == predicted(model, table.iloc[0].to_dict()) == exactly([33])


@pytest.mark.parametrize("cell", CELLS, ids=type)
def test_an_unused_polars_column_may_hold_anything(runs, cell):
    table = pl.DataFrame({**runs.to_dict("list"), "other": [cell] * 8})
    assert predicted(filmfit.fit(table.lazy(), X, "d", **FAST), table) == exactly(runs["d"])


def test_durations_are_seconds_whatever_their_length(runs):
    lengths = [datetime.timedelta(hours=hours) for hours in runs["hours"]]
    table = runs.drop(columns="hours").assign(anneal=lengths)
    polars = pl.DataFrame({"T": list(runs["T"]), "anneal": lengths, "d": list(runs["d"])})
    for given in (table, table.astype({"anneal": object}), table.astype({"anneal": "timedelta64[s]"}), polars):
        model = filmfit.fit(given, ["T", "anneal"], "d", **FAST)
        assert list(factors(model)) == ["T", "anneal (s)"]
        for anneal in (pd.Timedelta(minutes=30), np.timedelta64(30, "m"), 1800):
            assert predicted(model, {"T": 500, "anneal": anneal}) == exactly([51.5])
    assert set(model.recipe("max d", fix={"anneal": lengths[1]})["anneal (s)"]) == {7200}
    assert list(filmfit.Regressor("linear").fit(table[["T", "anneal"]], runs["d"]).predict(table[["T", "anneal"]])) == (
        exactly(runs["d"])
    )
    in_hours = filmfit.fit(runs.rename(columns={"hours": "anneal (h)"}), ["T", "anneal"], "d", **FAST)
    with pytest.raises(filmfit.InputError, match="is in s"):
        in_hours.predict(table)
    with pytest.raises(filmfit.InputError, match="in h"):
        in_hours.recipe("max d", fix={"anneal": lengths[1]})


def test_numbers_among_words_keep_their_value_beside_decimal_commas():
    table = {"c": ["0,5", "1,5", "2,5", "3,5"], "d": [1.125, 2.125, "failed", Decimal("4.125")]}
    model = filmfit.fit(table, "c", "d", reading={"decimal_comma": True}, **FAST)
    assert predicted(model, {"c": 2.5}) == exactly([3.125])


def test_y_may_be_values(runs):
    d = runs["d"]
    shapes = [d, list(d), tuple(d), d.to_numpy(), d.to_frame(), d.to_numpy()[:, None], d.astype(object), d.astype(str)]
    shapes += [d.astype("Float64"), pl.Series("d", list(d)), pl.DataFrame({"d": list(d)}), {"d": d}]
    for x in (runs[X], runs[X].to_numpy(), pl.DataFrame(runs[X].to_dict("list"))):
        for y in shapes:
            assert predicted(filmfit.fit(x, y=y, **FAST), x) == predicted(filmfit.fit(x, y, **FAST), x) == exactly(d)
    assert list(filmfit.fit(runs[X], y=d, **FAST).verdicts) == ["d"]
    assert list(filmfit.fit(runs[X], np.c_[d, -d], **FAST).verdicts) == ["y0", "y1"]
    assert list(filmfit.fit(runs[X].set_axis(["x", "y"], axis=1), list(d), **FAST).verdicts) == ["response"]
    assert predicted(filmfit.fit(runs, X, 2 * d, **FAST), runs) == exactly(2 * d)
    with pytest.raises(filmfit.InputError, match="both y and a factor"):
        filmfit.fit(runs, y=d)
    with pytest.raises(filmfit.InputError, match="each of the 8 runs, and has 7"):
        filmfit.fit(runs[X], y=list(d)[1:])


def test_rows_of_x_and_y_are_never_paired_wrongly_in_silence(runs):
    backwards = runs["d"].iloc[::-1]
    with pytest.warns(filmfit.Note, match="paired by label"):
        assert predicted(filmfit.fit(runs[X], backwards, **FAST), runs) == exactly(runs["d"])
    for y in (runs["d"].reset_index(drop=True), runs["d"].iloc[1:], runs["d"].set_axis(list("aacdefgh"))):
        with pytest.raises(filmfit.InputError, match="different indexes"):
            filmfit.fit(runs[X], y=y)
    with pytest.warns(filmfit.Note, match="paired by place"):
        filmfit.Regressor("linear").fit(runs[X], backwards)


def test_one_recipe_and_several_in_every_shape(runs, model):
    row = runs.iloc[1]
    named = [row, row[::-1], row.to_dict(), next(runs.iloc[1:].itertuples())]
    for one in [*named, np.array([400, 2]), [400, 2], (400, 2), pd.Series([400, 2]), pl.Series([400, 2])]:
        assert predicted(model, one) == exactly([46])
    assert list(model.predict(row).index) == ["b"]
    for several in (
        runs.to_dict("records"),
        runs[X].to_numpy(),
        runs.to_records(),
        [row for _, row in runs.iterrows()],
    ):
        assert predicted(model, several) == exactly(runs["d"])
    with pytest.raises(filmfit.InputError, match="one value for each of"):
        model.predict([400, 2, 46])
    line = filmfit.fit(runs["T"], runs["T"].to_numpy() * 2, **FAST)
    for several in (runs["T"], runs["T"].to_numpy(), list(runs["T"])):
        assert predicted(line, several) == exactly(runs["T"] * 2)
    assert predicted(line, row) == exactly([800])
    with pytest.raises(filmfit.InputError, match='no column "T"'):
        line.predict(runs["hours"].reset_index(drop=True))


def test_names_need_not_be_text_or_flat(runs):
    numbered = pd.DataFrame(runs.to_numpy())
    for model in (filmfit.fit(numbered, [0, 1], 2, **FAST), filmfit.fit(numbered[[0, 1]], numbered[2], **FAST)):
        assert predicted(model, numbered.iloc[1]) == predicted(model, np.array([400, 2])) == exactly([46])
    assert list(filmfit.fit(numbered, numbered.columns[:2], numbered.columns[2:], **FAST).verdicts) == ["2"]
    tiers = runs.set_axis(pd.MultiIndex.from_tuples([("T", ""), ("anneal", "hours"), ("d", "mean")]), axis=1)
    model = filmfit.fit(tiers, ["T", ("anneal", "hours")], ("d", "mean"), **FAST)
    assert list(factors(model)) == ["T", "anneal hours"] and list(model.verdicts) == ["d mean"]
    assert predicted(model, tiers.iloc[1]) == exactly([46])
    indexed = runs.set_index(X)
    result = filmfit.fit(indexed, X, "d", **FAST).predict(indexed)
    assert result.index.equals(indexed.index) and list(result["d predicted"]) == exactly(runs["d"])


def test_of_two_columns_with_one_name_neither_is_picked_in_silence(runs):
    remark = pd.Series("ok", runs.index, "category", "remark")
    table = pd.concat([runs, 2 * runs["d"], remark, remark], axis=1)
    with pytest.raises(filmfit.InputError, match="d@C.*d@D"):
        filmfit.fit(table, X, "d")
    assert predicted(filmfit.fit(table, X, "d@D", **FAST), runs[X]) == exactly(2 * runs["d"])


def test_the_estimator_takes_booleans_dummies_and_objects_as_numbers(runs):
    x = pd.get_dummies(runs[X].assign(gas=["O2", "N2", "N2", "O2"] * 2), drop_first=True)
    y = runs["d"] + 5 * x["gas_O2"]
    for given in (x, x.astype(object), x.astype({"T": str}), x.convert_dtypes(), pl.DataFrame(x.to_dict("list"))):
        estimator = filmfit.Regressor("linear").fit(given, y)
        assert factors(estimator.model_) == {"T": None, "hours": None, "gas_O2": None}
        assert list(estimator.predict(x.astype(float).assign(T=x["T"] + 10))) == exactly(y + 1)
        assert list(estimator.predict(given)) == predicted(estimator.model_, given) == exactly(y)
    assert factors(filmfit.Regressor("linear").fit(x.astype({"T": "category"}), y).model_)["T"][0] == "300"


def test_the_estimator_gives_every_note(runs):
    with pytest.warns(filmfit.Note, match="row 3"):
        filmfit.Regressor("linear").fit(runs[X].assign(T=[300, "failed", 500, 600, 300, 400, 500, 600]), runs["d"])
    with pytest.warns(filmfit.Note, match="control"):
        filmfit.Regressor().fit(runs[X].assign(gas=["none"] + ["O2"] * 7, flow=[None, *range(7)]), runs["d"])


def test_numpy_and_pandas_values_do_in_settings(runs):
    model = filmfit.fit(runs, X, "d")
    expected = model.recipe("d=50+-4", ranges={"T": [300, 400, 500]}, fix={"hours": 2}, count=2, seed=3)
    steps = np.arange(300, 501, 100)
    for values in (steps, list(steps), range(300, 501, 100), pd.Index(steps), pd.Series([*steps, 300, None]), {*steps}):
        for fix in ({"hours": np.float32(2)}, {"hours": np.array(2)}, runs.iloc[1][["hours"]]):
            found = model.recipe("d=50+-4", ranges={"T": values}, fix=fix, count=np.int64(2), seed=np.uint8(3))
            assert found.equals(expected)
    assert model.recipe("max d", ranges={"T": range(300, 601)}, count=1)["T"][0] == 600
    sheet = filmfit.suggest(ranges={"T": steps, "gas": np.array(["O2", "N2"])}, y="d", count=np.float64(6))
    assert set(sheet["T"]) == {300, 400, 500} and set(sheet["gas"]) == {"O2", "N2"}


@pytest.mark.parametrize("depths", [range(1, 3), np.array([1, 2]), [np.int64(1), np.int32(2)], pd.Index([1, 2])])
def test_depths_and_widths_are_pairs_or_ranges(runs, depths):
    quick = {"restarts": np.int64(1), "epochs": 3, "repeats": 1, "validation": np.int64(2)}
    study = filmfit.study(runs, X, "d", depths=depths, widths=np.int64(2), **quick)
    assert list(study.scores["model"][:2]) == ["2", "2-2"]


@pytest.mark.parametrize(
    ("call", "keyword", "value"),
    [
        *[("fit", "seed", value) for value in (-1, 1.5, "1", 2**64, np.random.default_rng(0))],
        *[("fit", key, ["a"]) for key in ("model", "validate", "group", "threads", "reading", "bounds")],
        *[("study", "depths", value) for value in ("1..3", [1, 2, 4], range(1, 4, 2), [])],
        *[("study", key, "many") for key in ("restarts", "epochs", "loss_goal", "width_rule", "repeats")],
        *[("suggest", "ranges", value) for value in (5, {"T": None}, {"T": (300, 600)}, {"T": [[1, 2]]})],
        ("suggest", "count", True),
        ("suggest", "require", {"T": 5}),
        ("suggest", "candidates", 5),
    ],
)
def test_a_wrong_type_is_refused_by_its_keyword(runs, call, keyword, value):
    with pytest.raises(filmfit.InputError, match=f"^{keyword}|{keyword}="):
        getattr(filmfit, call)(runs, X, "max d" if call == "suggest" else "d", **{keyword: value})


@pytest.mark.parametrize("keyword", ["sheet", "cells", "encoding", "delimiter", "decimal_comma", "treat", "exclude"])
def test_a_wrong_way_of_reading_is_refused_by_its_keyword(keyword):
    with pytest.raises(filmfit.InputError, match=f"^{keyword} should be .*1.5"):
        filmfit.read_table("runs.csv", **{keyword: 1.5})


def test_every_path_may_start_at_home(runs, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    runs.to_csv("~/runs.csv", index=False)
    model = filmfit.fit("~/runs.csv", X, "d", model="linear")
    model.save("~/model.json")
    model.report("~/report.html")
    model.export("~/model.onnx")
    assert {"model.json", "report.html", "model.onnx"} <= {path.name for path in tmp_path.iterdir()}
    assert predicted(filmfit.load("~/model.json"), "~/runs.csv") == exactly(filmfit.read_table("~/runs.csv")["d"])
    assert model.recipe("max d", candidates="~/runs.csv")["T"][0] == 600
    with pytest.raises(filmfit.InputError, match="input"):
        model.save("~/runs.csv")


def test_sheets_count_from_one_and_a_note_says_so(tmp_path):
    path = workbook(tmp_path / "runs.xlsx", May=[X, (300, 1), (400, 2)], June=[X, (500, 1), (600, 2)])
    for sheet, name, first in [(1, "May", 300), (np.int64(2), "June", 500)]:
        with pytest.warns(filmfit.Note, match=f'is "{name}"'):
            assert filmfit.read_table(path, sheet=sheet)["T"][0] == first
    with pytest.warns(filmfit.Note, match='"May" of .*June'):
        assert filmfit.read_table(path)["T"][0] == 300
    with pytest.raises(filmfit.InputError, match="count from 1"):
        filmfit.read_table(path, sheet=0)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert filmfit.read_table(path, sheet="June")["T"][0] == 500


def test_every_call_names_the_rows_that_it_leaves_out(runs, model, tmp_path):
    path = tmp_path / "new.csv"
    path.write_text("T,hours\n350,1\n450,2\n# 999,9\n550,3\n")
    for call in (
        lambda: model.predict(path),
        lambda: model.recipe("max d", candidates=path),
        lambda: filmfit.suggest(runs, X, "max d", candidates=path, count=1),
    ):
        with pytest.warns(filmfit.Note, match="row 4") as notes:
            call()
        assert {note.filename for note in notes} == {__file__}


def test_the_frame_of_read_table_fits_as_its_file_does(tmp_path):
    text = tmp_path / "runs.csv"
    text.write_text("c;d\n0,5;1,125\n1,5;2,125\n2,5;failed\n3,5;4,125\n4,5;5,125\n")
    rows = [("c", "d"), ("0,5", 1.125), ("1,5", 2.125), ("2,5", "failed"), ("3,5", 4.125), ("n/a", 9.125)]
    for path in (text, workbook(tmp_path / "runs.xlsx", runs=rows)):
        by_path, by_frame = (filmfit.fit(data, "c", "d", **FAST) for data in (path, filmfit.read_table(path)))
        assert by_frame.summary["responses"] == by_path.summary["responses"]
        assert predicted(by_frame, {"c": 2.5}) == exactly([3.125])
