"""Debian's Chromium, driven by Playwright, and axe to judge what it shows."""

import shutil
import sys
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import pytest

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 900}}

_AXE = Path(sys.prefix) / "node_modules/axe-core/axe.min.js"
_PROGRAMS = "chromium-headless-shell", "chromium", "chromium-browser"  # the quickest first
_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if program is None:
        pytest.skip("Chromium is not installed.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=[*_OFFLINE, "--disable-gpu"])
        yield browser
        browser.close()


def new_page(browser, size=PHONE, scripts=True):
    """It has its own cookies. `page.faults` gathers script errors, breaches of the policy and requests elsewhere."""
    page = browser.new_context(**size, java_script_enabled=scripts).new_page()
    page.set_default_timeout(20_000)
    page.faults = faults = []

    def note_console(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            faults.append(message.text)

    def note_request(request):
        if urlsplit(request.url).hostname not in ("127.0.0.1", None):
            faults.append(f"It asked for {request.url}")

    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", note_console)
    page.on("request", note_request)
    return page


def axe(page):
    """What axe finds wrong with the page as it stands, a line each."""
    page.evaluate(_axe_source())
    found = page.evaluate("axe.run({resultTypes: ['violations']}).then(results => results.violations)")
    return [f"{rule['id']}: {rule['help']}: {node['html'][:160]}" for rule in found for node in rule["nodes"]]


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]


def tab_to(page, target, most=150):
    """Reach a locator by the Tab key alone."""
    element = target.element_handle()
    for _ in range(most):
        if element.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {target}")


@cache
def _axe_source():
    if not _AXE.is_file():
        pytest.skip("axe-core is not installed. `make test` installs it, if npm is there.")
    return _AXE.read_text()
