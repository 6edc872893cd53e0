"""A study, watched in Chromium from its start to its end."""

import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from browser import chromium, faults, opened
from conftest import ECITON
from playwright.sync_api import expect

TOKEN = "a-token-for-the-test"
STUDY = """
[protocol]
folds = 3
[[dataset]]
path = 'iris.csv'
[[dataset]]
path = 'wine.csv'
[[algorithm]]
kind = ['prior', 'ant-miner', 'clus-hmc']
"""


@contextmanager
def started(*words):
    with subprocess.Popen([ECITON, *words], stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def coordinator(stack, http="0"):
    """The process, the address for workers, and that of the page."""
    words = ["coordinator", "study.toml", "--listen", "0", "--http", http, "--linger", "0s", "--out", "out"]
    process = stack.enter_context(started(*words))
    return process, *(
        next(line for line in process.stderr if said in line).split()[-1] for said in ["listening on", "live page at"]
    )


@pytest.mark.parametrize("token", [TOKEN, ""])
def test_the_page_follows_a_study_to_its_end(eciton, monkeypatch, token):
    monkeypatch.setenv("ECITON_TOKEN", token)
    Path("study.toml").write_text(STUDY)
    expect.set_options(timeout=30_000)
    with ExitStack() as stack:
        first, _, address = coordinator(stack)
        browser = stack.enter_context(chromium())
        stranger = stack.enter_context(browser.new_context()).request
        port = str(urlsplit(address).port)
        assert [stranger.get(f"http://127.0.0.1:{port}/{path}").status for path in ["", "end"]] == [401, 401]
        # With no token set, the address is ready to open.
        address = address.replace("//", f"//me:{token}@") if token else address
        page, errors = stack.enter_context(opened(browser, address, width=375))
        expect(page.locator("#progress")).to_contain_text("no worker is connected")
        assert faults(page) == []

        # All of this would be lost if the page were loaded again, or its parts replaced.
        page.evaluate("window.mark = 'kept'")
        page.locator("#dataset-0 > summary").click()
        page.locator("#dataset-1 > summary").click()
        page.locator("#summary").get_by_role("button", name="dataset").dblclick()
        page.locator("#settings-scroll").evaluate("frame => frame.scrollTo(40, 0)")
        expect(page.locator("#gone")).to_be_hidden()
        assert errors == []

        first.terminate()
        expect(page.locator("#gone")).to_be_visible()
        first.wait()
        second, workers, _ = coordinator(stack, port)
        expect(page.locator("#gone")).to_be_hidden()

        stack.enter_context(started("worker", workers, "--threads", "1"))
        assert second.wait(60) == 0
        expect(page.locator("#progress")).to_contain_text("The work has ended")
        page.wait_for_timeout(2500)
        expect(page.locator("#gone")).to_be_hidden()
        assert page.evaluate("window.mark") == "kept" and faults(page) == []
        assert [page.locator(f"#dataset-{number}").evaluate("own => own.open") for number in (0, 1)] == [False, True]
        assert page.locator("#summary tbody th").all_text_contents() == ["wine", "iris"]
        assert page.evaluate("document.activeElement.textContent") == "dataset"
        assert page.locator("#settings-scroll").evaluate("frame => frame.scrollLeft") == 40
        # The browser logs each request that finds no coordinator.
        assert all(error.startswith("Failed to load resource") for error in errors)

        stored, _ = stack.enter_context(opened(browser, Path("out/report.html")))
        stored.locator("#summary").get_by_role("button", name="dataset").dblclick()
        for part in ["header", "#best", "#where", "#learnt", "#again"]:
            assert page.locator(part).text_content() == stored.locator(part).text_content()
