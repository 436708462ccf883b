"""The built page, opened from disk in real browsers that have no network."""

import base64
import gzip
import http.server
import json
import pickle
import re
import threading

import numpy as np
import pytest
from babel.dates import get_month_names
from selenium.webdriver import ActionChains, Keys

from sheetfit.formulas import CATALOG, evaluate
from sheetfit.formulas.catalog import as_rows
from sheetfit.formulas.reference import example_arguments
from sheetfit.hosts.cli.main import main
from sheetfit.hosts.page.build.assembly import part_html
from sheetfit.hosts.page.build.examples import examples
from sheetfit.hosts.page.build.parts import bundled
from sheetfit.hosts.page.options import pairs_in
from sheetfit.hosts.page.tables import MAX_FILE_BYTES
from sheetfit.reports.kinds import REPORTS
from tests.support import nist
from tests.support.browsers import Page, chromium, webkit
from tests.support.data import CASES, ROOT
from tests.support.page import Visit
from tests.support.readers import all_text, program, validation_errors

pytestmark = pytest.mark.browser

EXAMPLES = {example.analysis: example for example in examples()}
HOUSES = ROOT / "workbook/data/house_prices.csv"
# In place of the page's session, this calculates the formulas in the file that it is given.
PROBE = """
import importlib, json, pickle, pkgutil
import holidays, sheetfit
from sheetfit.formulas import evaluate

class Session:
    def __init__(self, read, send, save):
        self.read, self.send = read, send

    def answer(self, request):
        calls = pickle.loads(self.read(json.loads(request)["uploads"][0]["id"]))
        results = {key: evaluate(*call) for key, call in calls.items()}
        # Parts of the libraries are cut from the page, and nothing that it runs may miss them.
        for module in pkgutil.walk_packages(sheetfit.__path__, "sheetfit."):
            if module.name.split(".")[1] not in ("hosts", "__main__"):
                importlib.import_module(module.name)
        results["holiday"] = holidays.country_holidays("DE", "BY", language="en_US")["2026-01-06"]
        self.send(json.dumps({"result": pickle.dumps(results).hex()}))
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    for name in ("npm", "chromedriver"):
        program(name)
    path = tmp_path_factory.mktemp("page") / "SheetFit.html"
    assert main(["page", "-o", str(path)]) == 0
    return path


@pytest.fixture(scope="module")
def opened(built, tmp_path_factory):
    downloads = tmp_path_factory.mktemp("downloads")
    with chromium(downloads) as driver:
        driver.set_network_conditions(offline=True, latency=0, throughput=0)
        yield Page(driver, built, downloads)


@pytest.fixture
def page(opened):
    opened.start_again()
    yield opened
    # A breach of the policy is logged too.
    assert [each for each in opened.driver.get_log("browser") if each["level"] == "SEVERE"] == []


def with_part(built, folder, name, change):
    """A copy of the page in which one part is changed."""
    text = built.read_text("utf-8")
    pieces = list(re.finditer(rf'<script [^>]*data-part="{name}"[^>]*>([^<]*)</script>', text))
    digits = "".join(piece[1] for piece in pieces).replace("~", "<")
    part = part_html(name, change(gzip.decompress(base64.z85decode(digits))))
    changed = text[: pieces[0].start()] + part + text[pieces[-1].end() :]
    (path := folder / "changed.html").write_text(changed, "utf-8")
    return path


def to_a_millionth(cell):
    return pytest.approx(cell, rel=1e-6, abs=1e-9) if isinstance(cell, float) else cell


def written(example, folder):
    for name, text in example.files.items():
        (folder / name).write_text(text, "utf-8", newline="")
    return [folder / name for name in example.files]


def test_the_file_is_small_and_names_its_licences(built, page):
    assert built.stat().st_size < 20_000_000
    titles = {each.get_property("textContent").split()[0] for each in page.all("footer h3")}
    assert titles >= {"sheetfit", "pyodide", "Python", "numpy", "holidays", "chart.js"}


@pytest.mark.parametrize("analysis", REPORTS)
def test_each_analysis_goes_from_files_to_a_valid_workbook(page, analysis, tmp_path):
    example = EXAMPLES[analysis]
    page.give(*written(example, tmp_path))
    page.press(analysis)
    for name, value in pairs_in(example.options).items():
        page.set(f"option.{name}", value)
    native = Visit(dict(example.files), ("analysis", analysis), ("apply", example.options))
    (finding,) = native.result.of_class("finding")
    assert page.text(".finding") == finding
    page.driver.execute_script("arguments[0].scrollIntoView()", page.find(".plot"))
    assert page.until(lambda: page.all("canvas"))
    report = page.download("Download .xlsx", ".xlsx")
    assert finding in all_text(report)
    assert validation_errors(report) == []


def test_real_downloads_and_foreign_months_are_read(page):
    exports = [CASES / "exports" / n for n in ("weeks.csv", "google.csv", "tiktok.xlsx")]
    page.give(*exports)
    assert page.text("h2:has(+ .finding)") in Visit(exports).result.text
    page.start_again()
    months = list(get_month_names(locale="de").values())[:10]
    page.paste("Monat\tUmsatz\n" + "".join(f"{m} 2026\t{90 + len(m)}\n" for m in months))
    page.press("Forecast")
    page.set("role.dates", "Monat")
    assert "Nov 2026" in page.text()


def test_it_works_by_keyboard_alone(page):
    keys = ActionChains(page.driver)
    page.find("#choose").send_keys(Keys.TAB, Keys.TAB, Keys.ENTER)
    page.settle()
    assert page.text(".finding").startswith("Each increase of 1 in Ad spend")
    page.find("#add").send_keys(Keys.TAB * 4, Keys.ARROW_RIGHT)
    page.settle()
    assert page.driver.switch_to.active_element.get_property("value") == "Regression"
    keys.send_keys(Keys.ARROW_LEFT).perform()
    page.settle()
    page.find("#tried").send_keys("99000")
    page.until(lambda: "outside the data" in page.text())
    assert page.driver.switch_to.active_element.get_property("value") == "99000"


def test_a_refusal_shows_its_cell_and_its_button_settles_it(page):
    page.paste(
        "Day\tAds\tSales\n" + "".join(f"1/{n}/2026\t{n % 4}\t{n * n}\n" for n in range(1, 9))
    )
    page.press("Forecast")
    assert page.find("#data .fault").is_displayed()
    page.press("Use dates=mdy")
    assert not page.all(".refusal, .fault")


def test_a_chart_has_tooltips_and_is_saved_and_tables_and_formulas_are_copied(page):
    page.give(HOUSES)
    canvas = page.until(lambda: page.all("canvas"))[0]
    plain = canvas.screenshot_as_png
    ActionChains(page.driver).move_to_element(canvas).perform()
    assert page.until(lambda: canvas.screenshot_as_png != plain)
    assert page.download("Save as picture", ".png").read_bytes().startswith(b"\x89PNG")
    assert "<svg" in page.download("Download as a web page", ".html").read_text("utf-8")

    def pasted(label):
        page.press(label)
        page.until(lambda: page.button(label).get_attribute("data-outcome") == "Copied")
        box = page.find("#option\\.weights")
        box.send_keys(Keys.CONTROL, "v")
        text = box.get_property("value")
        page.set("option.weights", "")
        return text

    assert "Slope\t164.5" in pasted("Copy table")
    page.find("#formula summary").click()
    assert pasted("Copy formula") == "=LR_COEFS($B$3:$B$8,$A$3:$A$8)"


def test_a_long_calculation_can_be_cancelled_and_the_choices_remain(page, tmp_path):
    values = np.random.default_rng(0).normal(size=(40_000, 24))
    np.savetxt(path := tmp_path / "long.csv", values, "%.4f", ",")
    page.give(path, waits=False)
    page.until(lambda: page.text("#status").startswith("Calculating"))
    page.press("Cancel")
    assert (page.state(), page.find("#result").get_property("inert")) == ("cancelled", True)
    page.press("Fit line")
    assert (page.state(), "40,000 rows used" in page.text("#data")) == ("done", True)


def test_a_file_past_the_limit_is_refused_unread(page, tmp_path):
    with (path := tmp_path / "huge.csv").open("wb") as file:
        file.truncate(40 * MAX_FILE_BYTES)
    page.give(path)
    assert "is over 50 MB" in page.text()


def test_names_stay_text_and_nothing_is_stored(page):
    page.paste("Ads\t<img src=x onerror=alert(1)>\n1\t3\n2\t5\n3\t8\n4\t9\n")
    assert ("<img src=x" in page.text(".finding"), page.all("img")) == (True, [])
    stored = """const done = arguments[0];
    indexedDB.databases().then((all) =>
      done([all.length, localStorage.length, sessionStorage.length, document.cookie]));"""
    assert page.driver.execute_async_script(stored) == [0, 0, 0, ""]


@pytest.mark.parametrize("analysis", REPORTS)
def test_each_example_fits_350_pixels(page, analysis):
    size = {"width": 350, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    page.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    try:
        page.press(analysis)
        root = page.find("html")
        assert page.all(".finding")
        assert root.get_property("scrollWidth") <= root.get_property("clientWidth") <= 350
    finally:
        page.driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_the_policy_keeps_the_page_and_its_worker_from_the_network(built, tmp_path):
    asked = []

    class Listener(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Listener) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        worker = f"""onmessage = ({{ data }}) => data.uploads &&
        fetch("{address}/worker", {{ mode: "no-cors" }})
          .catch(() => {{}}).then(() => postMessage({{ isDone: true }}));"""
        leaky = with_part(built, tmp_path, "worker", lambda _: worker.encode())
        text = leaky.read_text("utf-8")
        (unguarded := tmp_path / "open.html").write_text(text.replace("Content-Security-", ""))
        seen = []
        with chromium(tmp_path) as driver:
            for path in (leaky, unguarded):
                Page(driver, path).give(HOUSES)
                tries = """const [address, done] = arguments, image = new Image();
                image.onerror = () =>
                  fetch(`${address}/page`, {mode: "no-cors"}).catch(() => {}).then(() => done());
                image.src = `${address}/image`;"""
                driver.execute_async_script(tries, address)
                seen.append(set(asked))
        server.shutdown()
    assert seen == [set(), {"/worker", "/image", "/page"}]


def test_examples_match_native_python_and_nist_keeps_13_digits(built, tmp_path):
    def with_probe(bundle):
        index, _, content = bundle.partition(b"\n")
        files, start = {}, 0
        for name, size in json.loads(index):
            files[name], start = content[start : start + size], start + size
        return bundled(files | {"sheetfit/hosts/page/session.py": PROBE.encode()})

    calls = {name: (name, *example_arguments(function)) for name, function in CATALOG.items()}
    calls |= {name: ("LR_COEFS", *nist.arguments(name)) for name in nist.SETS}
    (tmp_path / "calls").write_bytes(pickle.dumps(calls))
    with chromium(tmp_path) as driver:
        page = Page(driver, with_part(built, tmp_path, "libraries", with_probe))
        page.give(tmp_path / "calls")
        found = pickle.loads(bytes.fromhex(page.text()))
    for name in CATALOG:
        expected = [list(map(to_a_millionth, row)) for row in as_rows(evaluate(*calls[name]))]
        assert as_rows(found[name]) == expected, name
    assert found["holiday"] == "Epiphany"
    assert min(min(nist.fewest_digits(name, found[name])) for name in nist.SETS) >= 13


def test_webkit_fits_a_line(built):
    with webkit() as driver:
        page = Page(driver, built)
        page.give(HOUSES)
        assert page.text(".finding") == Visit([HOUSES]).result.of_class("finding")[0]
        assert page.until(lambda: page.all("canvas"))
