"""Writes the three synthetic example tables into crates/filmfit/data.

They follow the designs and the stated ranges of Gao et al. (2024), whose own tables are not
public. The curves and the noise are invented: no number here was measured.

    python3 examples/make_tables.py
"""

import csv
import math
import random
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / "crates" / "filmfit" / "data"
TEMPERATURES = range(300, 801, 100)
Rows = list[list[str]]


def densified(temperature: float, onset: float) -> float:
    """From 0 at 300 °C to 1 at 800 °C: slow shrinkage, and a step where the film crystallises."""

    def curve(t: float) -> float:
        return 0.4 * (t - 300) / 500 + 0.6 / (1 + math.exp((onset - t) / 55))

    return (curve(temperature) - curve(300)) / (curve(800) - curve(300))


def between(ends: tuple[float, float], share: float) -> float:
    return ends[0] + (ends[1] - ends[0]) * share


def annealing(chance: random.Random) -> Rows:
    """HfO2 annealed in three atmospheres at six temperatures, and the as-deposited film."""
    # atmosphere: onset of crystallisation, then index, thickness and O/Hf at 300 and 800 °C
    atmospheres = {
        "O2": (560, (1.83, 1.97), (49.1, 38.5), (2.01, 2.00)),
        "N2": (530, (1.88, 2.00), (46.7, 36.3), (1.99, 1.84)),
        "vacuum": (480, (1.99, 2.24), (42.7, 34.7), (1.93, 1.68)),
    }
    rows = [["atmosphere", "temperature (°C)", "index", "thickness (nm)", "O/Hf"]]
    rows.append(["as-deposited", "", "1.832", "50.2", "2.04"])
    for name, (onset, index, thickness, ratio) in atmospheres.items():
        for temperature in TEMPERATURES:
            share = densified(temperature, onset)
            rows.append(
                [
                    name,
                    str(temperature),
                    f"{chance.gauss(between(index, share), 0.008):.3f}",
                    f"{chance.gauss(between(thickness, share), 0.4):.1f}",
                    f"{chance.gauss(between(ratio, (temperature - 300) / 500), 0.02):.2f}",
                ]
            )
    return rows


def lidt(chance: random.Random) -> Rows:
    """The damage threshold of 12 HfO2 and 10 SiO2 films, against their measured properties."""
    rows = [["material", "C (at.%)", "N (at.%)", "impurity (at.%)", "absorption (ppm)", "ratio", "LIDT (J/cm²)"]]
    # material, films, most impurity, least and most absorption, threshold of a clean film
    for name, films, most, absorbing, clean in (("HfO2", 12, 9, (300, 9000), 12), ("SiO2", 10, 1.6, (3, 15), 44)):
        for _ in range(films):
            dirt = chance.uniform(0.1, 1)
            carbon, nitrogen = (round(most * dirt * part * chance.lognormvariate(0, 0.15), 2) for part in (0.6, 0.4))
            deficit = max(0.0, chance.gauss(0.15 * dirt, 0.05))
            loss = 0.7 * dirt + 1.5 * deficit + chance.gauss(0, 0.06)
            absorption = absorbing[0] * (absorbing[1] / absorbing[0]) ** loss
            threshold = clean * math.exp(-0.5 * dirt - 0.5 * loss) * chance.lognormvariate(0, 0.07)
            numbers = (carbon, nitrogen, carbon + nitrogen)
            rows.append(
                [name, *(f"{n:.2f}" for n in numbers), f"{absorption:.1f}", f"{2 - deficit:.2f}", f"{threshold:.1f}"]
            )
    return rows


def sio2(chance: random.Random) -> Rows:
    """SiO2 grown at four temperatures and six exposure times, each value with its error."""
    rows = [["temperature (°C)", "exposure (s)", "index", "thickness (nm)", "O/Si"]]
    for temperature, exposure in [(t, 0.4) for t in (50, 100, 150, 200)] + [(150, e / 10) for e in range(2, 8)]:
        heat, saturation = (temperature - 50) / 150, 1 - math.exp(-exposure / 0.16)
        index = chance.gauss(1.468 + 0.014 * heat + 0.008 * saturation, 0.0015)
        thickness = chance.gauss((92 - 20 * heat + 4 * heat**2) * saturation, 0.7)
        ratio = chance.gauss(1.92 - 0.07 * heat - 0.05 * exposure, 0.015)
        cells = [f"{index:.3f}±0.003", f"{thickness:.1f}±1.5", f"{ratio:.2f}±0.03"]
        rows.append([str(temperature), str(exposure), *cells])
    return rows


def main() -> None:
    for seed, make in enumerate((annealing, lidt, sio2)):
        # The byte order mark lets Excel open the file as UTF-8.
        with (FOLDER / f"{make.__name__}.csv").open("w", newline="", encoding="utf-8-sig") as file:
            file.write("# Synthetic example: these numbers were not measured\n")
            csv.writer(file, lineterminator="\n").writerows(make(random.Random(seed)))


if __name__ == "__main__":
    main()
