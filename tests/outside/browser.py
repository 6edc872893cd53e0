"""Chromium, which reaches only loopback, and what a reader would find wrong with a page in it."""

import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

FAULTS = (Path(__file__).parent / "faults.js").read_text()
# The width of A4 within margins of 1 cm.
PAPER = 718


@contextmanager
def chromium():
    flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-quic", "--no-proxy-server"]
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags) as browser,
    ):
        yield browser


@contextmanager
def opened(browser, address, width=1280, **options):
    """A page, and the errors of its console."""
    with browser.new_context(viewport={"width": width, "height": 900}, **options) as context:
        page, errors = context.new_page(), []
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.goto(address.resolve().as_uri() if isinstance(address, Path) else address)
        yield page, errors


def open_all(page):
    page.evaluate("document.querySelectorAll('details').forEach((details) => (details.open = true))")


def faults(page):
    return page.evaluate(FAULTS)
