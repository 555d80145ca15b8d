"""The local page in Chromium, from a file to a recipe."""

import http.client
import json
import os
import random
import re
import shlex
import shutil
import subprocess
import zipfile
from pathlib import Path
from urllib.parse import urlsplit

import openpyxl
import pytest
from conftest import COMMAND, cli
from logs import as_cells, drifting, troubled
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=60_000)
PASTE = """text => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
}"""


@pytest.fixture
def address(lab):
    with subprocess.Popen([*COMMAND, "serve", "--port=0", "--no-open"], stdout=subprocess.PIPE, text=True) as server:
        yield server.stdout.readline().strip()
        server.terminate()


@pytest.fixture
def page(address):
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page, faults = browser.new_page(viewport={"width": 1280, "height": 800}), []
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda sent: sent.url.startswith((address, "data:")) or faults.append(sent.url))
        page.goto(address)
        # The examples are listed once the page listens for pasted cells.
        expect(page.locator("#example option")).to_have_count(4)
        yield page
        browser.close()
    assert not faults


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def choose(page, factors, responses):
    for name in factors + responses + responses:
        page.locator("#cells thead button").filter(has_text=name).click()


def fit(page):
    press(page, "Fit")
    expect(page.frame_locator("#fit-report").locator(".verdict").first).to_be_visible()


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("link", name=name, exact=True).click()
    started.value.save_as(started.value.suggested_filename)
    return Path(started.value.suggested_filename)


def picture(page, name):
    if folder := os.environ.get("FILMFIT_SCREENSHOTS"):
        page.wait_for_timeout(300)
        page.screenshot(path=Path(folder) / f"{name}.png")


def synthetic_log():
    """A workbook with the third sheet and the columns of the real one, and made-up numbers."""
    draw = random.Random(1)
    book = openpyxl.Workbook()
    book.remove(book.active)
    for batch, runs in enumerate((12, 20, 79)):
        sheet = book.create_sheet(f"batch {batch}")
        sheet.append(["Temp [C]", "speed [mm/s]", "sprayFL", "plamsaH [cm]", "gasFL", "plasmaDC", "PCE [%]"])
        for _ in range(runs):
            settings = [draw.randint(1, 5) for _ in range(6)]
            sheet.append([*settings, round(10 + 2 * settings[0] - settings[1] + draw.gauss(0, 0.5), 2)])
    book.save("log.xlsx")
    return "log.xlsx"


@pytest.fixture(params=["synthetic", "real"])
def workbook(request, lab):
    if request.param == "synthetic":
        return synthetic_log()
    if "FILMFIT_TEST_DATA" not in os.environ:
        pytest.skip("set FILMFIT_TEST_DATA to test on a real workbook")
    return shutil.copy(Path(os.environ["FILMFIT_TEST_DATA"]) / "workbooks/perovskite_spray_log.xlsx", lab)


def test_a_workbook_leads_to_a_recipe_with_the_command_lines_numbers(workbook, page):
    picture(page, "1-start")
    page.locator("#file").set_input_files(workbook)
    page.get_by_role("combobox", name="Sheet").select_option(index=2)
    expect(page.locator("#notes")).to_contain_text("79 runs")
    choose(page, ["Temp", "speed", "sprayFL", "plamsaH", "gasFL", "plasmaDC"], ["PCE"])
    picture(page, "2-table")
    fit(page)
    picture(page, "3-verdicts")
    press(page, "Explore the model")
    page.get_by_label("Goal for PCE").select_option("at least")
    page.get_by_label("PCE [%]: limit").fill("14")
    expect(page.locator("#chance")).to_contain_text("chance")
    picture(page, "4-profiler")
    press(page, "Find recipes")
    expect(page.locator("#recipe-result svg")).to_be_visible()
    picture(page, "5-recipes")
    press(page, "Suggest next runs")
    expect(page.locator("#suggest-result tbody tr")).to_have_count(4)
    picture(page, "6-next-runs")
    press(page, "Downloads")
    ours, sheet = download(page, "Model").read_bytes(), download(page, "Run sheet (CSV)").read_bytes()
    assert "held-out-1-PCE.pdf" in zipfile.ZipFile(download(page, "Figures of the fit")).namelist()
    picture(page, "7-downloads")
    fitting, recipe, suggest = (shlex.split(line)[1:] for line in page.locator("#commands").inner_text().splitlines())
    cli(*fitting)
    cli(*suggest, "-o", "theirs.csv")
    assert (Path("model.json").read_bytes(), Path("theirs.csv").read_bytes()) == (ours, sheet)
    press(page, "Recipes")
    press(page, "Show recipe 1 in the profiler")
    expected = cli(*recipe)["recipes"][0]["responses"]["PCE [%]"]["value"]
    expect(page.get_by_label("Predicted PCE")).to_have_attribute("title", repr(expected))


def test_the_example_is_explored_studied_and_exported_and_survives_a_reload(page):
    page.get_by_label("Example").select_option("annealing.csv")
    expect(page.locator("#cells th.response")).to_have_count(3)
    fit(page)
    press(page, "Run the paper's study")
    expect(page.frame_locator("#study-report").get_by_text("3 layers").first).to_be_visible()
    picture(page, "8-study")
    press(page, "Profiler")
    temperature = page.get_by_role("spinbutton", name="temperature")
    plot = page.get_by_role("img", name="index along temperature").bounding_box()
    page.mouse.click(plot["x"] + plot["width"] / 2, plot["y"] + 20)
    assert abs(float(temperature.input_value()) - 550) < 5
    temperature.fill("900")
    expect(page.locator("#flag")).to_contain_text("outside the measured 300 to 800")
    page.get_by_role("combobox", name="atmosphere").select_option("vacuum")
    temperature.fill("460")
    for name, aim, values in (
        ("index", "at least", {"limit": "2"}),
        ("thickness (nm)", "target", {"value": "40", "±": "1"}),
    ):
        page.get_by_label(f"Goal for {name}").select_option(aim)
        for part, value in values.items():
            page.get_by_label(f"{name}: {part}").fill(value)
    page.reload()
    expect(temperature).to_have_value("460")
    expect(page.locator("#chance")).to_contain_text("% chance")
    picture(page, "profiler")
    press(page, "Downloads")
    press(page, "Prepare the Excel workbook")
    assert zipfile.is_zipfile(download(page, "Excel workbook"))
    page.locator("#file").set_input_files(download(page, "Model"))
    expect(page.frame_locator("#fit-report").locator("pre")).to_contain_text("opened from model.json")


def test_a_late_answer_never_replaces_a_newer_one(page):
    page.get_by_label("Example").select_option("annealing.csv")
    fit(page)
    press(page, "Profiler")
    held = []
    page.route("**/api/profile", lambda route: held.append(route), times=1)
    for value in ("900", "500"):
        page.get_by_role("spinbutton", name="temperature").fill(value)
        page.wait_for_timeout(300)
    with page.expect_response(lambda response: "profile" in response.url and "500" in response.request.post_data):
        held[0].continue_()
    page.wait_for_timeout(300)
    expect(page.locator("#flag")).to_be_empty()


def test_pasted_cells_with_markup_in_a_name_stay_text_and_a_bad_file_is_survived(page, lab):
    rows = [f"{t}\t{'n/a' if t == 5 else t * t % 7 + t}" for t in range(12)]
    page.evaluate(PASTE, "\n".join(["<img src=x>\t<b>d</b>", *rows]))
    expect(page.locator("#cells td.odd")).to_have_text("n/a")
    (lab / "paper.csv").write_bytes(b"%PDF-1.7")
    page.locator("#file").set_input_files("paper.csv")
    said = subprocess.run([*COMMAND, "inspect", "paper.csv"], capture_output=True, text=True, check=False).stderr
    expect(page.get_by_role("alert")).to_have_text(said.removeprefix("error: ").strip())
    picture(page, "9-bad-file")
    choose(page, ["<img src=x>"], ["<b>d</b>"])
    fit(page)
    press(page, "Profiler")
    page.get_by_label("Goal for").select_option("maximum")
    press(page, "Find recipes")
    expect(page.locator("#recipe-result thead")).to_contain_text("<img src=x>")
    assert all(frame.locator("img").count() == 0 for frame in page.frames)


def test_a_fit_is_cancelled_and_the_page_goes_on(page):
    chance = random.Random(0)
    rows = ["\t".join(f"{chance.random():.4f}" for _ in range(4)) for _ in range(3000)]
    page.evaluate(PASTE, "\n".join(["aa\tbb\tcc\tyy", *rows]))
    choose(page, ["aa", "bb", "cc"], ["yy"])
    press(page, "Fit")
    press(page, "Cancel")
    expect(page.get_by_role("alert")).to_contain_text("Cancelled")
    expect(page.get_by_role("button", name="Verdicts")).to_be_disabled()
    page.get_by_label("Example").select_option("sio2.csv")
    expect(page.locator("#cells th.factor")).to_have_count(2)
    fit(page)


def test_only_the_page_itself_is_served(address):
    url = urlsplit(address)

    def ask(path, body=None, **headers):
        connection = http.client.HTTPConnection(url.hostname, url.port, timeout=60)
        connection.request("POST" if body else "GET", path, body, headers)
        answer = connection.getresponse()
        return answer.status, answer.read()

    state = f"{url.path}api/state"
    assert url.hostname == "127.0.0.1" and ask(state)[0] == ask(state, Origin=f"http://{url.netloc}")[0] == 200
    assert {ask(path)[0] for path in ("/", "/api/state", f"/{'0' * 32}/api/state", url.path[:-2] + "/")} == {403}
    for foreign in ({"Host": f"example.org:{url.port}"}, {"Origin": "http://example.org"}, {"Origin": "null"}):
        assert ask(state, **foreign)[0] == 403
    assert ask(f"{url.path}..%2Fannealing.csv")[0] == ask(f"{url.path}result/fit/annealing.csv")[0] == 404
    status, answer = ask(f"{url.path}api/file?name=big.csv", b"1" * 100_000_001)
    assert status == 413 and "100 MB" in json.loads(answer)["error"]


def test_a_remedy_is_a_button_and_reaches_the_command_line(page, lab):
    rows = "".join(f"{10 * run}\t{run**0.5 if run != 3 else 'n.d.'}\n" for run in range(1, 9))
    page.evaluate(PASTE, f"heat\tdepth\n{rows}")
    choose(page, ["heat"], ["depth"])
    press(page, "Fit")
    expect(page.locator("#message")).to_contain_text("cell B4")
    assert "--" not in page.locator("#message").inner_text()
    press(page, "Set “Odd cells mean: n.d.=missing”")
    expect(page.locator("#notes")).not_to_contain_text("gives no value")
    fit(page)
    press(page, "Downloads")
    expect(page.locator("#commands")).to_contain_text("-x heat -y depth --treat n.d.=missing")


def test_an_outcome_failures_and_a_slip_reach_the_profiler_and_the_recipes(page):
    page.evaluate(PASTE, as_cells(troubled()))
    choose(page, ["heat", "load"], ["index", "tape", "carbon"])
    fit(page)
    expect(page.frame_locator("#fit-report").get_by_text("6 runs failed")).to_be_visible()
    picture(page, "findings")
    press(page, "Profiler")
    expect(page.locator("#findings")).to_contain_text("Row 7 has index")
    expect(page.locator("#findings")).to_contain_text("“Bounds: carbon=..”")
    page.get_by_label("Goal for tape").select_option("fail")
    page.get_by_role("spinbutton", name="heat").fill("600")
    page.get_by_role("spinbutton", name="load").fill("400")
    expect(page.get_by_label("Predicted Chance of failing")).to_have_text(re.compile(r"[6-9]\d %"))
    expect(page.locator("#grid")).to_contain_text("chance of fail")
    picture(page, "outcome-profiler")
    page.get_by_label("Goal for tape").select_option("pass")
    expect(page.locator("#chance")).to_have_text(re.compile(r"^(<1|1?\d) % chance"))
    press(page, "Find recipes")
    expect(page.locator("#recipe-result thead")).to_contain_text("failing")
    expect(page.locator("#recipe-result tbody tr").first).to_contain_text("%, fail")
    picture(page, "outcome-recipes")
    assert "--" not in page.locator("#explore").text_content()


def test_the_group_the_order_and_bounds_have_fields(page):
    page.evaluate(PASTE, as_cells(drifting()))
    choose(page, ["power"], ["rate"])
    page.get_by_text("Groups, drift and bounds").click()
    page.get_by_label("Group by").select_option("boat")
    page.get_by_label("Order by").select_option("stamp")
    page.get_by_label("Bounds").fill("rate=0..")
    picture(page, "circumstances")
    fit(page)
    page.reload()
    press(page, "Profiler")
    for words in ("same boat share an error", "drifts along stamp", "at or above 0"):
        expect(page.locator("#findings")).to_contain_text(words)
    press(page, "Suggest next runs")
    expect(page.locator("#suggest-result tbody tr")).to_have_count(4)
    press(page, "Downloads")
    assert page.locator("#commands").inner_text().count("--group boat --order stamp") == 2
