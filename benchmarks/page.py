"""How fast the page starts and follows an option, in Chromium: python -m benchmarks.page FILE"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.timing import duration, print_row
from tests.support.browsers import Page, chromium

_ROUNDS, _ROWS = 3, 10_000
# From the change of a control until the result and its first charts have been painted.
_TIMED_CHANGE = """const [id, value, done] = arguments, control = document.getElementById(id);
const start = performance.now(), frame = () => new Promise(requestAnimationFrame);
control.value = value;
for (const name of ["input", "change"]) control.dispatchEvent(new Event(name, { bubbles: true }));
new MutationObserver(async (_, observer) => {
  if (document.body.dataset.state === "busy") return;
  observer.disconnect();
  for (let count = 0; count < 3; count++) await frame();
  done((performance.now() - start) / 1000);
}).observe(document.body, { attributes: true });"""
_FIRST_PAINT = "return performance.getEntriesByName('first-contentful-paint')[0].startTime / 1000"


def start_up(built: Path, folder: Path) -> tuple[float, float]:
    """Each start has a new browser, so nothing is cached."""
    with chromium(folder) as driver:
        driver.get("about:blank")
        start = time.perf_counter()
        page = Page(driver, built)
        page.press("Fit line")
        page.until(lambda: page.all("canvas"))
        return driver.execute_script(_FIRST_PAINT), time.perf_counter() - start


def changes(built: Path, folder: Path) -> None:
    random = np.random.default_rng(0)
    with chromium(folder) as driver:
        page = Page(driver, built)
        for analysis, width in (("Fit line", 1), ("Regression", 5)):
            x = random.normal(100, 20, (_ROWS, width))
            table = np.column_stack([x, x.sum(axis=1) + random.normal(0, 20, _ROWS)])
            header = ",".join([*(f"X{n}" for n in range(width)), "Sales"])
            np.savetxt(path := folder / "rows.csv", table, "%.2f", ",", header=header, comments="")
            page.start_again()
            page.give(path)
            # Each of these makes a new fit.
            options = [("errors", "hc1"), ("errors", "hc3"), ("degree", "2"), ("errors", "")]
            times = [
                driver.execute_async_script(_TIMED_CHANGE, f"option.{name}", value)
                for name, value in [*options, ("errors", "hc1")]
            ]
            label = f"{analysis}, {_ROWS:,} × {width}: a changed option"
            print_row(label, duration(statistics.median(times)), duration(max(times)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, metavar="FILE", help="as `sheetfit page` built it")
    file = parser.parse_args().file.resolve()
    print("| Case | Median | Slowest |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as name:
        starts = zip(*(start_up(file, Path(name)) for _ in range(_ROUNDS)), strict=True)
        for label, own in zip(("The page is drawn", "The first chart"), starts, strict=True):
            print_row(label, duration(statistics.median(own)), duration(max(own)))
        changes(file, Path(name))
