"""Chromium and Firefox, which reach only loopback, and what a reader would find wrong with a page in them."""

import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

FAULTS = (Path(__file__).parent / "faults.js").read_text()
# The width of A4 within margins of 1 cm.
PAPER = 718
BROWSERS = ["chromium", "firefox"]
# Playwright cannot have Firefox pose as paper or as a dark screen, so the page's own conditions are rewritten.
POSE = """([media, scheme]) => {
  window.conditions ??= [...document.styleSheets[0].cssRules].filter((rule) => rule.media).map((rule) => [rule, rule.media.mediaText]);
  for (const [rule, text] of window.conditions.filter(([, text]) => /screen|print/.test(text))) {
    rule.media.mediaText = text.includes(media) && (scheme === "dark" || !text.includes("dark")) ? "all" : "not all";
  }
}"""


@contextmanager
def launched(name):
    flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-quic", "--no-proxy-server"]
    preferences = {"network.dns.forceResolve": "127.0.0.1", "network.proxy.type": 0, "network.trr.mode": 5}
    options = {
        "chromium": {"executable_path": shutil.which("chromium"), "args": flags},
        "firefox": {
            "executable_path": shutil.which("firefox-esr"),
            "channel": "moz-firefox",
            "firefox_user_prefs": preferences,
        },
    }
    with sync_playwright() as playwright, getattr(playwright, name).launch(**options[name]) as browser:
        yield browser


def is_chromium(page):
    return page.evaluate("navigator.userAgent.includes('Chrome')")


def pose(page, media, scheme="light"):
    if is_chromium(page):
        page.emulate_media(media=media, color_scheme=scheme)
    else:
        page.evaluate(POSE, [media, scheme])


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


def faults(page, media="screen"):
    return page.evaluate(FAULTS, media == "print")
