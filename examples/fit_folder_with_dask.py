"""Fits every table of a folder on a Dask cluster, one task for each, and prints the held-out scores.

    python fit_folder_with_dask.py TABLES MODELS -x atmosphere,temperature -y thickness

Without --scheduler it starts a local cluster. With one, the workers must see both folders.
"""

import argparse
from pathlib import Path
from typing import Any

import filmfit
import pandas as pd
from dask.distributed import Client


def fit_one(table: Path, models: Path, x: str, y: str) -> list[dict[str, Any]]:
    """One row for each response. A table that cannot be fitted gets a row that says why."""
    try:
        # Dask shares out the cores, so each fit keeps to one.
        model = filmfit.fit(table, x, y, threads=1)
    except filmfit.InputError as error:
        return [{"table": table.name, "error": str(error)}]
    model.save(models / f"{table.name}.json")
    chosen = model.scores.query("model == 'gp'").to_dict("records")
    return [{"table": table.name, "verdict": model.verdicts[row["response"]], **row} for row in chosen]


def fit_folder(client: Any, tables: Path, models: Path, x: str, y: str) -> pd.DataFrame:
    models.mkdir(parents=True, exist_ok=True)
    paths = sorted(path.resolve() for path in tables.iterdir() if path.suffix in {".csv", ".xlsx", ".xls", ".ods"})
    results = client.gather(client.map(fit_one, paths, models=models.resolve(), x=x, y=y))
    return pd.DataFrame([row for rows in results for row in rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tables", type=Path)
    parser.add_argument("models", type=Path)
    parser.add_argument("-x", required=True)
    parser.add_argument("-y", required=True)
    parser.add_argument("--scheduler")
    parser.add_argument("--workers", type=int, default=2)
    args = parser.parse_args()
    local = {"n_workers": args.workers, "threads_per_worker": 1, "dashboard_address": None}
    with Client(args.scheduler, **({} if args.scheduler else local)) as client:  # type: ignore[no-untyped-call]
        print(fit_folder(client, args.tables, args.models, args.x, args.y).to_csv(index=False))


if __name__ == "__main__":
    main()
