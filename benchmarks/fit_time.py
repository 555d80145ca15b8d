"""Wall time and peak memory of a whole `fit`, with validation, beside an older binary in the same run.

    python3 fit_time.py target/release/filmfit --before OLD [--runs 20 60 300] [--seed 1] [--tables N]

The tables are synthetic, with four factors: clean, the same with sample names and dates, and the same with
failures, a detection limit, a slip, wafers and a drift. The last is set against the older binary on the clean table.
Two fits run at once, on one thread each. Memory below that of this interpreter is not resolved. It needs Linux.
"""

import argparse
import os
import random
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import logbooks
from logbooks import Logbook

# Each kind of table, and the kind on which the older binary is its baseline.
BASELINES = {"clean": "clean", "names and dates": "names and dates", "everything": "clean"}


class Cost(NamedTuple):
    wall: float
    processor: float  # steadier than the wall time on a busy machine
    megabytes: float


def tables(rng: random.Random, runs: int) -> dict[str, Logbook]:
    clean = logbooks.measured(rng, logbooks.scattered(rng, 4, runs))
    named = logbooks.dated(clean, per_day=2)
    shifted = logbooks.drifting(rng, logbooks.on_wafers(rng, named, 4), "decay")
    everything = logbooks.with_slip(rng, logbooks.with_failures(logbooks.with_limit(rng, shifted)))
    return dict(zip(BASELINES, (clean, named, everything), strict=True))


def cost(binary: str, book: Logbook) -> Cost | None:
    """None for a table that is refused."""
    with tempfile.TemporaryDirectory() as name:
        table = book.write(Path(name) / "table.csv")
        command = [binary, "fit", *table, "--no-report", "--threads=1", "--json", "-o", f"{name}/model.json"]
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
            _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
    return None if status else Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def summary(costs: list[Cost | None]) -> Cost | None:
    """The mean times and the highest peak."""
    done = [each for each in costs if each]
    if len(done) < len(costs):
        return None
    return Cost(fmean(c.wall for c in done), fmean(c.processor for c in done), max(c.megabytes for c in done))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("--before", required=True, metavar="OLD")
    parser.add_argument("--runs", type=int, nargs="+", default=[20, 60, 300])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tables", type=int, default=1, metavar="N")
    args = parser.parse_args()
    print(f"{'runs':>4}  {'table':16}{'before':>19}{'now':>19}{'ratio':>8}{'of CPU time':>13}")
    for runs in args.runs:
        books = [tables(random.Random(f"{args.seed} {runs} {at}"), runs) for at in range(args.tables)]
        binaries = {"before": args.before, "now": args.binary}
        fits = dict.fromkeys(fit for kind, base in BASELINES.items() for fit in (("before", base), ("now", kind)))
        with ThreadPoolExecutor(2) as pool:
            jobs = {(who, kind): [pool.submit(cost, binaries[who], b[kind]) for b in books] for who, kind in fits}
        costs = {fit: summary([job.result() for job in listed]) for fit, listed in jobs.items()}
        for kind, base in BASELINES.items():
            old, new = costs["before", base], costs["now", kind]
            cells = "".join(f"{c.wall:9.2f} s {c.megabytes:4.0f} MB" if c else f"{'refused':>19}" for c in (old, new))
            ratios = f"{new.wall / old.wall:8.2f}{new.processor / old.processor:13.2f}" if old and new else ""
            print(f"{runs:4}  {kind:16}{cells}{ratios}", flush=True)


if __name__ == "__main__":
    main()
