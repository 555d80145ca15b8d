"""Milliseconds from moving a factor on the page to its next frame. Needs Playwright and Chromium.

python3 profiler.py target/release/filmfit
"""

import os
import shutil
import subprocess
import sys
from statistics import quantiles

from playwright.sync_api import Page, sync_playwright
from scaling import process

MOVES = """async () => {
    const slider = document.querySelector("input[type=range]"), times = [];
    for (let move = 0; move < 100; move++) {
        const painted = new Promise((done) => new MutationObserver(done).observe(document.querySelector(".plot"), { childList: true }));
        const start = performance.now();
        slider.value = Number(slider.min) + ((slider.max - slider.min) * (move * 37 % 100)) / 100;
        slider.dispatchEvent(new Event("input"));
        await painted;
        await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
        times.push(performance.now() - start);
    }
    return times;
}"""  # noqa: E501


def load(page: Page, recipes: int) -> None:
    """A synthetic table of five factors, with its columns chosen."""
    page.click("nav [data-step=table]")
    content = process(recipes, 5, 1).to_csv(index=False).encode()
    page.set_input_files("#file", {"name": "runs.csv", "mimeType": "text/csv", "buffer": content})
    page.get_by_text(f"{recipes} runs in rows").wait_for()
    if not page.locator("th.response").count():
        for column in (0, 1, 2, 3, 4, 5, 5):
            page.locator("#cells thead button").nth(column).click()


def measure(page: Page, name: str) -> None:
    page.click("#run-fit")
    page.wait_for_selector("#verdicts", timeout=120_000)
    for busy in (False, True):
        if busy:
            load(page, 3000)
            page.click("#run-fit")
        page.click("nav [data-step=profiler]")
        page.wait_for_timeout(500)
        cuts = quantiles(page.evaluate(MOVES), n=20)
        assert page.is_visible("#cancel") == busy
        print(f"{name}{', beside a fit' if busy else ''}: median {cuts[9]:.0f} ms, 95th percentile {cuts[18]:.0f} ms")
    page.click("#cancel")
    page.click("#dismiss")


def main() -> None:
    command = [os.path.abspath(sys.argv[1]), "serve", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as playwright:
        assert server.stdout
        try:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.goto(server.stdout.readline())
            page.select_option("#example", "annealing.csv")
            measure(page, "annealing example")
            load(page, 300)
            measure(page, "300 runs")
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
