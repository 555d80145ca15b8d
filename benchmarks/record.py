"""Records what each command answers, to show that a change of the code changes no result.

    python3 record.py OLD_BINARY before
    python3 record.py NEW_BINARY after
    diff -r before after

It uses the three synthetic examples and, with $FILMFIT_TEST_DATA, six measured tables. A folder holds
numbers from those tables, so keep it out of the repository.
"""

import argparse
import json
import os
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

EXAMPLES = Path(__file__).parent.parent / "crates/filmfit/data"
MEASURED = ["opv_spin_doe", "tin_sputtering", "si_wet_oxidation", "tungsten_cvd", "steel_annealing", "pedot_films"]


@dataclass
class Case:
    table: Path
    factors: list[str]
    responses: list[str]
    flags: list[str] = field(default_factory=list)


def cases() -> list[Case]:
    found = [
        Case(EXAMPLES / "annealing.csv", ["atmosphere", "temperature"], ["index", "thickness"]),
        Case(EXAMPLES / "lidt.csv", ["material", "impurity", "absorption", "ratio"], ["LIDT"]),
        Case(EXAMPLES / "sio2.csv", ["temperature", "exposure"], ["index", "thickness"]),
    ]
    if root := os.environ.get("FILMFIT_TEST_DATA"):
        folder = Path(root) / "tables"
        for entry in json.loads((folder / "index.json").read_text()):
            if entry["name"] in MEASURED:
                flags = [f"--categorical={name}" for name in entry["categorical"]]
                found.append(Case(folder / entry["file"], entry["inputs"], entry["outputs"][:2], flags))
    return found


def record(binary: str, case: Case, folder: Path) -> None:
    folder.mkdir(parents=True)

    def run(name: str, *words: str) -> str:
        done = subprocess.run([binary, *words, "--json"], cwd=folder, capture_output=True, text=True, check=True)
        (folder / f"{name}.json").write_text(json.dumps(json.loads(done.stdout), indent=1))
        return done.stdout

    table = str(case.table.resolve())
    runs = [table, "-x", ",".join(case.factors), *case.flags]
    columns = [*runs, "-y", ",".join(case.responses)]
    run("fit", "fit", *columns, "--no-report", "-o", "model")
    points = json.loads(run("predict", "predict", "model", table))["predictions"]
    name, estimates = next(iter(points[0]["responses"])), [point["responses"] for point in points]
    values = sorted(estimate[name]["value"] for estimate in estimates)
    limit = f"--goal={name}>={values[len(values) * 2 // 3]:.4g}"
    extremes = [f"--goal={aim} {name}" for aim, name in zip(["max", "min"], case.responses, strict=False)]
    for label, goals in [("limit", [limit]), ("extremes", extremes), ("both", [limit, extremes[-1]])]:
        run(f"recipe-{label}", "recipe", "model", *goals)
        run(f"suggest-{label}", "suggest", *runs, *goals, "--count=3")
    run("suggest-model", "suggest", *columns, "--count=2")
    run("study", "study", *columns, "--repeats=2", "--no-report")
    (folder / "model").unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("folder", type=Path, help="a new folder for the answers")
    arguments = parser.parse_args()
    for case in cases():
        record(str(arguments.binary.resolve()), case, arguments.folder / case.table.stem)


if __name__ == "__main__":
    main()
