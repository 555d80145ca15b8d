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
    # `recipe` reads its candidates as the model's table was read.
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
    path.write_text("T,d\n10,2\n20,<0.1\n30,4\n40,5\n")
    with pytest.raises(filmfit.InputError, match='reading={"treat": "<0.1=missing"}') as caught:
        filmfit.fit(path, "T", "d")
    error = caught.value
    assert (error.kind, error.place["file"], error.place["cell"]) == ("cell", "log.csv", "B3")
    remedy = error.remedies[0]
    with pytest.warns(filmfit.Note):
        model = filmfit.fit(path, "T", "d", reading={remedy["option"]: remedy["value"]})
    assert model.summary["responses"][0]["rows"] == 3


def test_a_note_names_keywords():
    with pytest.warns(filmfit.Note, match='add categorical="solvent"'):
        model = filmfit.fit({"solvent": [1, 2, 3, 1, 2, 3], "d": [5, 1, 9, 6, 2, 8]}, "solvent", "d")
    assert "--" not in repr(model) + str(model.summary["notes"])
