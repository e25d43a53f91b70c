"""Driving the app in a real browser, with real mouse events. Tests, benchmarks and the docs' pictures share it."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from itertools import product
from pathlib import Path

from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

from reachlab.models.study import files

DEADLINE_SECONDS = 240
"""Of every wait. It only keeps a failure from hanging, so it is far longer than a busy machine needs."""


def until(condition, what=None, seconds=DEADLINE_SECONDS):
    """Wait for a function to give a true value, and return that."""
    began = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - began
        assert waited < seconds, f"still waiting for {what or condition}"
        time.sleep(min(0.02 + waited / 10, 0.25))  # each look takes time from what it waits for
    return value


def _first_on_path(*names):
    return next(filter(None, map(shutil.which, names)), None)


CHROMIUM = os.environ.get("CHROME_BIN") or _first_on_path("chromium", "chromium-browser", "google-chrome")
HEADLESS_SHELL = _first_on_path("chromium-headless-shell", "chrome-headless-shell")
CHROMEDRIVER = _first_on_path("chromedriver")
FIREFOX, GECKODRIVER = _first_on_path("firefox", "firefox-esr"), _first_on_path("geckodriver")


def chromium_options(light=False):
    """A `light` browser takes half the time: it has one process for all tabs, and no window if that can be had."""
    os.environ.update(SE_CHROMEDRIVER=CHROMEDRIVER or "", SE_OFFLINE="true", SE_AVOID_STATS="true")
    options = webdriver.ChromeOptions()
    options.binary_location = (light and HEADLESS_SHELL) or CHROMIUM or ""
    quiet = ("disable-quic", "no-first-run", "disable-background-networking", "disable-component-update")
    quiet += ("disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup",)  # pages of its own, which it loads unseen
    quiet += ("renderer-process-limit=1", "disable-site-isolation-trials", "process-per-site") * light
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in ("headless", "disable-gpu", "disable-dev-shm-usage", *quiet, *(["no-sandbox"] if as_root else [])):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return options


@contextmanager
def served(*arguments, module=("reachlab", "serve", "--no-browser", "--port", "0"), **popen):
    """The address of a `reachlab serve` in a process of its own; the arguments may give a study or a port."""
    command = [sys.executable, "-m", *module, *arguments]
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder, "log")).open("w") as errors:
        server = subprocess.Popen(command, stderr=errors, **popen)

        def address():
            assert server.poll() is None, "the server has stopped"
            return re.search(r"(http://\S+)\s", log.read_text())

        try:
            yield until(address, "the server's address")[1]
        finally:
            server.terminate()
            try:
                server.wait(DEADLINE_SECONDS)
            finally:
                server.kill()
                sys.stderr.write(re.sub(r".* is at http.*\n", "", log.read_text()))


@contextmanager
def browser(width=1280, height=720):
    with webdriver.Chrome(chromium_options()) as driver:
        yield Tab(driver).resize(width, height)


@contextmanager
def firefox(downloads=None):
    """A tab of Firefox, which saves files into the folder `downloads`."""
    options = webdriver.FirefoxOptions()
    options.binary_location = FIREFOX
    for flag in ("--headless", "--width=1280", "--height=820"):
        options.add_argument(flag)
    if downloads:
        options.set_preference("browser.download.folderList", 2)
        options.set_preference("browser.download.dir", str(downloads))
    with webdriver.Firefox(options, webdriver.FirefoxService(GECKODRIVER)) as driver:
        yield Tab(driver)


_FOLDS_AROUND = """
const closed = [...document.querySelectorAll("details:not([open])")].filter((fold) => fold.contains(arguments[0]));
return closed.map((fold) => fold.querySelector("summary")).filter((summary) => !summary.contains(arguments[0]));
"""


class Tab:
    """Wherever an element is wanted, give one, a test id, or a CSS selector that is no bare word."""

    def __init__(self, driver):
        self.driver = driver
        driver.implicitly_wait(0)
        driver.set_script_timeout(DEADLINE_SECONDS)

    def resize(self, width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        return self

    def visit(self, address):
        self.driver.get(address)
        return self.settle()

    def reload(self):
        self.driver.refresh()
        return self.settle()

    def js(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def until(self, condition, seconds=DEADLINE_SECONDS):
        """Wait for a JavaScript expression, or a function, to be true; gives its value."""

        def value():
            with suppress(StaleElementReferenceException):  # the page was redrawn between two looks at it
                return condition() if callable(condition) else self.js(f"return {condition}")

        return until(value, condition, seconds)

    def settle(self):
        """Wait until every gesture has been answered and painted."""
        self.until("window.reachlab?.state.session && !reachlab.state.queue.length")
        self.driver.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")
        return self

    def all(self, target, within=None):
        bare = target.replace("-", "").replace("_", "").isalnum()
        return (within or self.driver).find_elements(By.CSS_SELECTOR, f'[data-testid="{target}"]' if bare else target)

    def find(self, target, index=0):
        return until(lambda: self.all(target), target)[index] if isinstance(target, str) else target

    def button(self, text):
        """The visible button whose text begins so."""
        script = "return [...document.querySelectorAll('button')].find((b) => b.checkVisibility() && b.textContent.startsWith(arguments[0]))"  # noqa: E501
        return until(lambda: self.js(script, text), f"the button {text}")

    def point(self, target, x=0.5, y=0.5):
        """The pixel at these shares of an element's width and height. A pixel stands for itself.

        A menu or a fold that hides the element is opened first, with a click.
        """
        if isinstance(target, tuple):
            return target
        element = self.find(target)
        for summary in self.js(_FOLDS_AROUND, element):
            self.click(summary)
        script = "arguments[0].scrollIntoView({block: 'nearest'}); return arguments[0].getBoundingClientRect()"
        box = self.js(script, element)
        return round(box["x"] + x * box["width"]), round(box["y"] + y * box["height"])

    def mouse(self, *steps):
        """Pixels to move to, "down" and "up", and (key, "down" or "up")."""
        chain = ActionChains(self.driver, duration=0)
        for step in steps:
            if isinstance(step, str):
                chain.click_and_hold() if step == "down" else chain.release()
            elif isinstance(step[0], str):
                chain.key_down(step[0]) if step[1] == "down" else chain.key_up(step[0])
            else:
                chain.w3c_actions.pointer_action.move_to_location(*step)
                chain.w3c_actions.key_action.pause()
        chain.perform()
        return self

    def pull(self, x, y):
        """Move on with the button still down. Between calls of `mouse`, chromedriver lets a slider go."""
        move = {"type": "mouseMoved", "x": x, "y": y, "button": "left", "buttons": 1}
        self.driver.execute_cdp_cmd("Input.dispatchMouseEvent", move)
        return self

    def release(self, x, y):
        """End what `pull` went on with."""
        return self.pull(x, y).mouse((x, y), "up")

    def click(self, target, key=None):
        return self._holding(key, self.point(target), "down", "up")

    def double_click(self, target):
        """With the clicks counted here. Sent through `mouse`, they would be two single ones on a busy machine."""
        x, y = self.point(target)
        self.mouse((x, y))
        for count, kind in product((1, 2), ("mousePressed", "mouseReleased")):
            event = {"type": kind, "x": x, "y": y, "button": "left", "clickCount": count}
            self.driver.execute_cdp_cmd("Input.dispatchMouseEvent", event)
        return self.settle()

    def drag(self, source, target, key=None, moves=4):
        (x0, y0), (x1, y1) = self.point(source), self.point(target)
        path = [(x0 + (x1 - x0) * n // moves, y0 + (y1 - y0) * n // moves) for n in range(1, moves + 1)]
        return self._holding(key, (x0, y0), "down", *path, "up")

    def _holding(self, key, *steps):
        return self.mouse(*([(key, "down"), *steps, (key, "up")] if key else steps)).settle()

    def press(self, key, *held):
        chain = ActionChains(self.driver)
        for each in held:
            chain.key_down(each)
        chain.send_keys(key)
        for each in held:
            chain.key_up(each)
        chain.perform()
        return self.settle()

    def type(self, target, text):
        """Replace what a box holds, and press Enter."""
        self.click(target).js("document.activeElement.select()")
        return self.press(Keys.BACKSPACE + text + Keys.ENTER)

    def open(self, path):
        """Choose a file, as in the File menu."""
        self.js("addEventListener('reachlab:queued', () => (window.taken = true), true); window.taken = false")
        self.find("open").send_keys(str(path))
        self.until("window.taken")
        return self.settle()

    def download(self, target, folder):
        """Click, and give the path of the file that arrives."""
        self.driver.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(folder)})
        before = set(folder.iterdir())
        self.click(target)

        def arrived():
            new = set(folder.iterdir()) - before
            named = [path for path in new if path.suffix != ".crdownload" and not path.name.startswith(".")]
            return [path for path in named if path.stat().st_size]  # Chromium first holds the name with an empty file

        return self.until(arrived)[0]

    @property
    def study(self):
        return files.read(self.js("return reachlab.state.session.study").encode())

    @property
    def message(self):
        return self.js("return document.querySelector('.toast')?.textContent ?? ''")

    def plotted(self, selector=".plot"):
        """The lines of the first such plot by (group, model, signal), each without its breaks."""
        script = "return JSON.stringify(document.querySelector(arguments[0] + ' .js-plotly-plot').data)"
        traces = [trace for trace in json.loads(self.js(script, selector)) if trace.get("meta")]
        return {
            tuple(trace["meta"].get(key) for key in ("group", "model", "signal")): [
                value for value in trace["y"] if value is not None
            ]
            for trace in traces
        }

    def complaints(self):
        """The console's warnings and errors since the last look, and any region that failed to draw."""
        logged = [
            entry["message"] for entry in self.driver.get_log("browser") if entry["level"] in ("SEVERE", "WARNING")
        ]
        return logged + [each.text for each in self.all(".problem") if "a bug" in each.text]

    def screenshot(self, path):
        self.driver.save_screenshot(str(path))
        return self
