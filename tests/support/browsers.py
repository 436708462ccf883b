"""Chromium and WebKit, driving the built page as a user would."""

import os
import subprocess
from contextlib import contextmanager
from functools import partial

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from tests.support.readers import program

_QUIET = "--disable-background-networking --disable-component-update --disable-sync --no-first-run"
_PASTE = """
const clipboardData = new DataTransfer();
clipboardData.setData("text/plain", arguments[0]);
const paste = new ClipboardEvent("paste", { clipboardData, bubbles: true });
document.getElementById("paste").dispatchEvent(paste);
"""


@contextmanager
def chromium(downloads):
    """No name resolves in it, so it can reach only this computer."""
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    for flag in ("--headless", "--disable-gpu", "--window-size=1280,900", *_QUIET.split()):
        options.add_argument(flag)
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    # Chromium won't start as root with its sandbox.
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver"))) as driver:
        yield driver


@contextmanager
def webkit():
    """Safari's engine, on a screen of its own."""
    path, command = program("WebKitWebDriver"), [program("Xvfb"), "-displayfd", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            environment = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(path, env=environment)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            screen.terminate()


class Page:
    def __init__(self, driver, path, downloads=None):
        self.driver, self._downloads = driver, downloads
        driver.get(path.as_uri())

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def text(self, selector="#result"):
        return self.find(selector).get_property("innerText")

    def state(self):
        return self.find("body").get_attribute("data-state")

    def until(self, condition):
        return WebDriverWait(self.driver, 180, 0.05).until(lambda _: condition())

    def settle(self):
        self.until(lambda: self.state() != "busy")
        assert self.state() != "failed", self.text("#failure")

    def give(self, *paths, waits=True):
        self.find("#chooser").send_keys("\n".join(map(str, paths)))
        self.until(lambda: self.state() != "start")
        if waits:
            self.settle()

    def paste(self, text):
        self.driver.execute_script(_PASTE, text)
        self.settle()

    def button(self, label):
        path = f'//*[self::button or self::label][starts-with(normalize-space(), "{label}")]'
        found = partial(self.driver.find_elements, By.XPATH, path)
        return self.until(lambda: next((each for each in found() if each.is_displayed()), None))

    def press(self, label):
        self.button(label).click()
        self.settle()

    def set(self, name, value):
        control = self.driver.find_element(By.ID, name)
        if control.tag_name == "select":
            Select(control).select_by_visible_text(value)
        else:
            # The order in which a date is typed depends on the browser's language.
            script = """arguments[0].value = arguments[1];
            for (const name of ["input", "change"])
              arguments[0].dispatchEvent(new Event(name, { bubbles: true }));"""
            self.driver.execute_script(script, control, value)
        self.settle()

    def download(self, label, ending):
        before = set(self._downloads.iterdir())
        self.press(label)
        (path,) = self.until(lambda: set(self._downloads.glob(f"*{ending}")) - before)
        self.until(lambda: path.stat().st_size)
        return path

    def start_again(self):
        if self.state() != "start":
            self.press("Start again")
