"""Synthetic logs with what laboratories record: failures, outcomes, limits, slips, groups and drift."""

import random
from itertools import product


def troubled() -> dict[str, list]:
    """Hot, thick films crack; tape fails on any hot film; carbon has a detection limit; row 7 of index has slipped."""
    draw = random.Random(1)
    log: dict[str, list] = {name: [] for name in ("heat", "load", "index", "tape", "carbon")}
    for heat, load in product(range(1, 7), range(1, 5)):
        index = (2 + 0.03 * heat + 0.01 * load + draw.gauss(0, 0.002)) * (10 if (heat, load) == (2, 2) else 1)
        carbon = 5 - 0.8 * heat + 0.1 * load + draw.gauss(0, 0.05)
        measured = [f"{index:.3f}", "pass" if heat < 4 else "fail", f"{carbon:.2f}" if carbon > 1 else "<1"]
        cells = ["failed", None, None] if heat > 3 and load > 2 else measured
        for column, cell in zip(log.values(), [100 * heat, 100 * load, *cells], strict=True):
            column.append(cell)
    return log


def drifting() -> dict[str, list]:
    """The rate falls along `stamp`, and the runs of one `boat` share an error. Neither name gives that away."""
    draw = random.Random(2)
    shared = [draw.gauss(0, 0.5) for _ in range(8)]
    power = [draw.choice((100, 150, 200, 250, 300)) for _ in range(24)]
    rate = [round(10 + 0.05 * power[run] - 0.2 * run + shared[run % 8] + draw.gauss(0, 0.05), 2) for run in range(24)]
    return {"stamp": list(range(24)), "boat": [f"b{run % 8}" for run in range(24)], "power": power, "rate": rate}


def as_cells(log: dict[str, list]) -> str:
    """As Excel copies it."""
    rows = [list(log), *zip(*log.values(), strict=True)]
    return "\n".join("\t".join("" if cell is None else str(cell) for cell in row) for row in rows)
