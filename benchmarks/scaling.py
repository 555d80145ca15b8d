"""Seconds and peak megabytes of each command through each interface, on synthetic tables. For Linux.

    python3 scaling.py target/release/filmfit [--recipes 12 100] [--factors 2 20] [--interfaces cli python page]

With scikit-learn it also sets the default model's error on 500 new runs beside that of extra trees.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesRegressor

COMMANDS = ("inspect", "fit", "predict", "recipe", "suggest", "export", "study")
Cost = tuple[float, float, bool]


def process(recipes: int, factors: int, seed: int) -> pd.DataFrame:
    """An Arrhenius rate, a saturation, a window, an interaction and small trends, with 3 % noise."""
    chance = np.random.default_rng(seed)
    x = chance.random((recipes, factors)).round(4)
    a, b, c, d, e = (x[:, j % factors] for j in range(5))
    y = np.exp(-2 / (0.6 + a)) * 6 * b / (0.3 + b) + np.exp(-(((c - 0.6) / 0.25) ** 2)) * (0.5 + d) + 0.4 * a * e
    y += 0.05 * x[:, 5:10].sum(axis=1) + chance.normal(0, 0.03, recipes)
    return pd.DataFrame(x, columns=[f"x{j}" for j in range(factors)]).assign(y=y.round(4))


def timed(words: list[str]) -> Cost:
    start = time.perf_counter()
    child = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    return time.perf_counter() - start, usage.ru_maxrss / 1024, status == 0


def by_cli(binary: str, x: str, command: str) -> Cost:
    flags = {
        "inspect": "runs.csv",
        "fit": f"runs.csv -x {x} -y y -o model.json",
        "predict": "model.json new.csv -o predicted.csv",
        "recipe": "model.json --goal y=1.5+-0.2",
        "suggest": f"runs.csv -x {x} --goal max:y --count 4 -o next.csv",
        "export": "model.json -o model.onnx",
        "study": f"runs.csv -x {x} -y y",
    }
    # GNU time reports the command's own peak; a child of this process would start from this one's.
    seconds, _, succeeded = timed(["/usr/bin/time", "-f", "%M", "-o", "peak", binary, command, *flags[command].split()])
    return seconds, int(Path("peak").read_text().split()[-1]) / 1024, succeeded


def by_python(_: str, x: str, command: str) -> Cost:
    """The call alone, after the imports."""
    calls = {
        "inspect": "read_table('runs.csv')",
        "fit": f"fit('runs.csv', '{x}', 'y').save('model.json')",
        "predict": "load('model.json').predict('new.csv')",
        "recipe": "load('model.json').recipe('y=1.5+-0.2')",
        "suggest": f"suggest('runs.csv', '{x}', 'max y', count=4)",
        "export": "load('model.json').export('model.onnx')",
        "study": f"study('runs.csv', '{x}', 'y')",
    }
    code = f"import filmfit, pandas, time\nt = time.perf_counter()\ntry: filmfit.{calls[command]}\n"
    code += "finally: print(time.perf_counter() - t, open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    seconds, peak = map(float, done.stdout.split())
    return seconds, peak / 1024, done.returncode == 0


def by_page(binary: str, x: str, command: str) -> Cost:
    """The server's part of the page's action. Its `predict` is one move of the profiler."""
    with subprocess.Popen([binary, "serve", "--no-open"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        assert server.stdout
        address = server.stdout.readline().decode().strip()

        def call(path: str, body: bytes | dict[str, Any] | None = None) -> Any:
            data = json.dumps(body).encode() if isinstance(body, dict) else body
            request = urllib.request.Request(f"{address}api/{path}", data, {"Content-Type": "application/json"})
            return json.load(urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request))

        start = time.perf_counter()
        call("file?name=runs.csv", Path("runs.csv").read_bytes())
        if command in ("predict", "recipe", "export"):
            call("file?name=model.json", Path("model.json").read_bytes())
        model = (call("state")["model"] or {}).get("id")
        columns = {"factors": [x], "responses": ["y"]}
        orders: dict[str, dict[str, Any]] = {
            "fit": {"job": "fit", "spec": columns},
            "study": {"job": "study", "spec": columns},
            "recipe": {"job": "recipe", "model": model, "spec": {"goals": ["y=1.5+-0.2"]}},
            "suggest": {"job": "suggest", "spec": columns | {"goals": ["max y"], "count": 4}},
            "export": {"job": "onnx", "model": model},
        }
        start = start if command == "inspect" else time.perf_counter()
        if command == "predict":
            call("profile", {"model": model, "recipe": [0.5] * len(x.split(",")), "goals": []})
        elif command != "inspect":
            call("job", orders[command])
            while call("job")["job"]:
                time.sleep(0.02)
        seconds, succeeded = time.perf_counter() - start, call("state")["failure"] is None
        peak = int(Path(f"/proc/{server.pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
        server.terminate()
    return seconds, peak, succeeded


def main() -> None:
    interfaces = {"cli": by_cli, "python": by_python, "page": by_page}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary", type=os.path.abspath)
    parser.add_argument("--recipes", type=int, nargs="+", default=[12, 100, 1000, 3000])
    parser.add_argument("--factors", type=int, nargs="+", default=[2, 20])
    parser.add_argument("--interfaces", nargs="+", choices=interfaces, default=list(interfaces))
    parser.add_argument("--commands", nargs="+", choices=COMMANDS, default=COMMANDS)
    args = parser.parse_args()
    print("| Recipes × factors | Interface |", " | ".join(args.commands), "| RMSE, and extra trees' |")
    for recipes, factors in ((recipes, factors) for recipes in args.recipes for factors in args.factors):
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            runs, new = process(recipes, factors, 1), process(500, factors, 2)
            runs.to_csv("runs.csv", index=False)
            new.to_csv("new.csv", index=False)
            x = list(runs.columns[:-1])
            for name in args.interfaces:
                costs = [interfaces[name](args.binary, ",".join(x), command) for command in args.commands]
                cells = [f"{seconds:.3g} s, {peak:.0f} MB{'' if ok else ' (refused)'}" for seconds, peak, ok in costs]
                errors = ""
                if name == "cli" and "predict" in args.commands:
                    trees = ExtraTreesRegressor(random_state=0).fit(runs[x], runs["y"]).predict(new[x])
                    both = (pd.read_csv("predicted.csv")["y predicted"], trees)
                    errors = ", ".join(f"{np.sqrt(np.mean((values - new['y']) ** 2)):.3f}" for values in both)
                print(f"| {recipes} × {factors} | {name} |", " | ".join(cells), f"| {errors} |", flush=True)


if __name__ == "__main__":
    main()
