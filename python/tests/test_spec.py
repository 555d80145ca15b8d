"""Keywords are the library's options, and messages are in Python's terms."""

import inspect

import filmfit
import pytest
from conftest import EXAMPLES, cli
from filmfit._spec import options
from filmfit._tables import Reading

X = EXAMPLES["annealing"][0]
# Arguments that are tables, or that do not change the answer.
NO_OPTIONS = {"self", "data", "candidates", "reading", "threads"}


def keys(task):
    return {option.key for option in options(task)}


@pytest.mark.parametrize("call", [filmfit.fit, filmfit.study, filmfit.suggest, filmfit.Model.recipe])
def test_the_keywords_are_the_options_of_the_task(call):
    keywords = {{"x": "factors", "y": "responses"}.get(name, name) for name in inspect.signature(call).parameters}
    # `recipe` takes its categories from the model.
    apart = keys("inspect") if call is filmfit.Model.recipe else set(Reading.__annotations__)
    assert keywords - NO_OPTIONS == keys(call.__name__) - apart


def test_reading_has_the_options_for_reading():
    assert set(Reading.__annotations__) == keys("inspect") - {"categorical"}


def test_suggest_takes_the_model_of_fit_as_on_the_command_line(lab):
    sheet = filmfit.suggest("annealing.csv", X, "max index", model="linear")
    flags = ["-x", X, "--goal", "max index"]
    linear, default = (cli("suggest", "annealing.csv", *flags, *more) for more in (["--model", "linear"], []))
    [theirs] = linear["suggestions"]
    assert sheet["index predicted"][0] == pytest.approx(theirs["responses"]["index"]["value"], rel=1e-4)
    assert linear != default


def test_an_error_names_keywords_and_has_its_place_and_remedy(tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("T,d\n10,2\n20,n.d.\n30,4\n40,5\n")
    with pytest.raises(filmfit.InputError, match='reading={"treat": "n.d.=missing"}') as caught:
        filmfit.fit(path, "T", "d")
    error = caught.value
    assert (error.kind, error.place["file"], error.place["cell"]) == ("cell", "log.csv", "B3")
    remedy = error.remedies[1]
    with pytest.warns(filmfit.Note):
        model = filmfit.fit(path, "T", "d", reading={remedy["option"]: remedy["value"]})
    assert model.summary["responses"][0]["rows"] == 3


def test_a_note_names_keywords():
    with pytest.warns(filmfit.Note, match='add categorical="solvent"'):
        model = filmfit.fit({"solvent": [1, 2, 3, 1, 2, 3], "d": [5, 1, 9, 6, 2, 8]}, "solvent", "d")
    assert "--" not in repr(model) + str(model.summary["notes"])


def test_a_remedy_can_be_passed_back_to_each_call_that_reads(tmp_path):
    path = tmp_path / "unclear.csv"
    path.write_text("T\td\n1,250\t2\n2,500\t3\n3,750\t5\n")
    runs = {"T": [1, 2, 3, 4], "d": [2, 3, 5, 6]}
    model = filmfit.fit(runs, "T", "d", validate=False)
    with pytest.raises(filmfit.InputError) as caught:
        model.recipe("max d", candidates=path)
    reading = {remedy["option"]: remedy["value"] for remedy in caught.value.remedies}
    assert reading == {"decimal_comma": True}
    assert model.recipe("max d", candidates=path, reading=reading)["T"][0] == 3.75
    assert filmfit.suggest(runs, "T", "max d", candidates=path, reading=reading)["T"][0] in (1.25, 2.5, 3.75)
    assert list(filmfit.read_table(path, reading=reading)["T"]) == [1.25, 2.5, 3.75]


def test_a_listed_label_may_hold_a_comma():
    design = filmfit.suggest(ranges={"solvent": ["1,2-DCB", "CB"], "P": "1..2"}, count=4)
    assert set(design["solvent"]) == {"1,2-DCB", "CB"}
