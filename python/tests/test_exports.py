import subprocess

import numpy as np
import onnxruntime
import openpyxl
import pytest
from conftest import EXAMPLES, cli, fit_example, run


def run_onnx(path, recipes):
    session = onnxruntime.InferenceSession(path)
    feed = {
        port.name: np.array([[recipe[port.name]] for recipe in recipes], object if "string" in port.type else float)
        for port in session.get_inputs()
    }
    return {
        port.name: values[:, 0] for port, values in zip(session.get_outputs(), session.run(None, feed), strict=True)
    }


def run_workbook(lab, recipes):
    """Types the recipes into model.xlsx, and returns its rows as LibreOffice works them out."""
    book = openpyxl.load_workbook("model.xlsx")
    for row, recipe in enumerate(recipes, 2):
        for column, value in enumerate(recipe.values(), 1):
            book["Predict"].cell(row, column).value = value
    book.save("typed.xlsx")
    office = ["soffice", f"-env:UserInstallation={(lab / 'office').as_uri()}", "--headless"]
    subprocess.run([*office, "--convert-to", "xlsx", "--outdir", "done", "typed.xlsx"], check=True, timeout=200)
    header, *rows = openpyxl.load_workbook("done/typed.xlsx", data_only=True)["Predict"].values
    return {name: [row[at] for row in rows[: len(recipes)]] for at, name in enumerate(header)}


def assert_reproduced(results, points):
    for name in points[0]["responses"]:
        assert list(results[name]) == pytest.approx([point["responses"][name]["value"] for point in points], abs=1e-9)


@pytest.mark.parametrize("example", EXAMPLES)
def test_the_default_model_is_copied_within_a_quarter_of_its_error(lab, example):
    fit_example(example)
    export = cli("export", "model.json", "-o", "model.onnx")
    points = export["check"]["predictions"]
    results = run_onnx("model.onnx", [point["factors"] for point in points])
    assert_reproduced(results, points)
    typed = [f"--at={k}={v}" for point in points for k, v in point["factors"].items() if v is not None]
    for response in export["responses"]:
        assert response["is_copy"] and response["largest_difference"] < 0.25 * response["held_out_error"]
        model = [
            point["responses"][response["name"]]["value"]
            for point in cli("predict", "model.json", *typed)["predictions"]
        ]
        assert np.abs(results[response["name"]] - model).max() < 0.25 * response["held_out_error"]


def test_libreoffice_reproduces_the_copy_and_warns(lab):
    fit_example("annealing")
    points = cli("export", "model.json", "-o", "model.xlsx")["check"]["predictions"][:20]
    odd = [{"atmosphere": "O2", "T": 900}, {"atmosphere": "Ar", "T": 500}, {"atmosphere": "O2", "T": None}]
    results = run_workbook(lab, [point["factors"] for point in points] + odd)
    assert_reproduced({name: values[:20] for name, values in results.items()}, points)
    assert not any(results["warning"][:20]) and "outside the measured 300 to 800" in results["warning"][20]
    assert not any(results["index"][21:]) and all("known label" in words for words in results["warning"][21:])
    assert openpyxl.load_workbook("model.xlsx")["Predict"].data_validations.dataValidation[0].type == "list"


@pytest.mark.parametrize("kind", ["paper", "linear"])
def test_a_network_or_line_is_exported_as_it_is(lab, kind):
    rows = [
        f"{atm},{t},{49 - t / 50 - off + t % 7 / 9},2"
        for atm, off in (("O2", 0), ("N2", 2))
        for t in range(300, 801, 100)
    ]
    (lab / "b.csv").write_text("\n".join(["atm,T,=1+1,ratio", *rows, "as-dep,,44.5,2"]))
    cli("fit", "b.csv", "-x=atm,T", "--response==1+1,ratio", f"--model={kind}", "--bounds==1+1=30..45", "-o", "m.json")
    points = cli("predict", "m.json", "--at=atm=O2,T=550", "--at=atm=N2,T=1500", "--at=atm=as-dep")["predictions"]
    for name in ("model.onnx", "model.xlsx"):
        assert not cli("export", "m.json", "-o", name)["responses"][0]["is_copy"]
    assert_reproduced(run_onnx("model.onnx", [point["factors"] for point in points]), points)
    assert_reproduced(run_workbook(lab, [point["factors"] for point in points]), points)
    assert np.isnan(run_onnx("model.onnx", [{"atm": "Ar", "T": 500}])["=1+1"]).all()


def fit_line(lab, values):
    """Fits a line of the last column on the others, and returns the factors' names."""
    names = [f"x{at}" for at in range(values.shape[1] - 1)]
    np.savetxt(lab / "t.csv", values, delimiter=",", header=",".join([*names, "y"]), comments="")
    cli("fit", "t.csv", "-x", ",".join(names), "-y", "y", "--model=linear", "--no-validate", "-o", "m.json")
    return names


def test_fifty_factors_stay_within_the_length_of_an_excel_formula(lab):
    x = np.random.default_rng(1).uniform(1e-7, 2e-7, (70, 50))
    names = fit_line(lab, np.column_stack([x, 1e7 * x.sum(axis=1)]))
    points = cli("export", "m.json", "-o", "model.xlsx")["check"]["predictions"][:3]
    cells = [cell for sheet in openpyxl.load_workbook("model.xlsx") for row in sheet.values for cell in row]
    assert max(len(cell) for cell in cells if isinstance(cell, str)) < 8192
    results = run_workbook(lab, [point["factors"] for point in points] + [dict.fromkeys(names, 1)])
    assert_reproduced({"y": results["y"][:3]}, points)
    assert not any(results["warning"][:3])
    assert all(f"{name} is outside the measured" in results["warning"][3] for name in names)


@pytest.mark.parametrize(("x_size", "y_size"), [(1e-48, 1), (1, 1e-48), (1e-90, 1e-90), (1e60, 1e60)])
def test_the_optimiser_of_onnx_runtime_keeps_values_beyond_single_precision(lab, x_size, y_size):
    x = np.random.default_rng(1).uniform(1, 3, (12, 2))
    fit_line(lab, np.column_stack([x_size * x, y_size * (5 + x @ [1, 2])]))
    points = cli("export", "m.json", "-o", "model.onnx")["check"]["predictions"]
    results = run_onnx("model.onnx", [point["factors"] for point in points])
    expected = [y_size * (5 + (point["factors"]["x0"] + 2 * point["factors"]["x1"]) / x_size) for point in points]
    assert list(results["y"]) == pytest.approx(expected, rel=1e-9, abs=0)


def test_an_export_is_replaced_only_until_someone_types_in_it(lab):
    fit_example("annealing", "--model=linear")
    cli("export", "model.json", "-o", "model.xlsx")
    fit_example("sio2", "--model=linear")
    cli("export", "model.json", "-o", "model.xlsx")
    office = ["soffice", f"-env:UserInstallation={(lab / 'office').as_uri()}", "--headless"]
    subprocess.run([*office, "--convert-to", "xlsx", "--outdir", "saved", "model.xlsx"], check=True, timeout=200)
    assert run("export", "model.json", "-o", "saved/model.xlsx").returncode == 2
    book = openpyxl.load_workbook("model.xlsx")
    book["Predict"]["H2"] = 41.7
    book.save("model.xlsx")
    assert run("export", "model.json", "-o", "model.xlsx").returncode == 2
    assert openpyxl.load_workbook("model.xlsx")["Predict"]["H2"].value == 41.7
