"""A study, watched in a browser from its start to its end, and through what can go wrong on the way."""

import signal
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest
from browser import faults, opened
from conftest import ECITON
from playwright.sync_api import expect
from proxy import proxy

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


def coordinator(stack, http="0", *flags):
    """The process, the address for workers, and that of the page."""
    words = ["coordinator", "study.toml", "--listen", "0", "--http", http, "--linger", "0s", "--out", "out"]
    process = stack.enter_context(started(*words, *flags))
    return process, *(
        next(line for line in process.stderr if said in line).split()[-1] for said in ["listening on", "live page at"]
    )


@pytest.fixture
def stack(eciton):
    Path("study.toml").write_text(STUDY)
    expect.set_options(timeout=30_000)
    with ExitStack() as stack:
        yield stack


def port_of(address):
    return str(urlsplit(address).port)


def finish(stack, process, workers):
    stack.enter_context(started("worker", workers, "--threads", "1"))
    assert process.wait(60) == 0


def assert_shows_the_stored_report(stack, browser, page):
    expect(page.locator("#progress")).to_contain_text("The work has ended")
    stored, _ = stack.enter_context(opened(browser, Path("out/report.html")))
    for part in ["header", "#best", "#learnt", "#again"]:
        assert page.locator(part).text_content() == stored.locator(part).text_content()


@pytest.mark.parametrize("token", [TOKEN, ""])
def test_the_page_follows_a_study_to_its_end(stack, browser, monkeypatch, token):
    monkeypatch.setenv("ECITON_TOKEN", token)
    first, _, address = coordinator(stack)
    for path in ["", "progress", "report"]:
        with pytest.raises(HTTPError, match="401"):
            build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port_of(address)}/{path}")
    # With no token set, the address is ready to open.
    address = address.replace("//", f"//me:{token}@") if token else address
    page, errors = stack.enter_context(opened(browser, address, width=375))
    expect(page.locator("#progress")).to_contain_text("no worker is connected")
    expect(page.locator("#heard")).to_contain_text("Last heard from at")
    assert faults(page) == []

    # All of this would be lost if the page were loaded again, or its parts replaced.
    page.evaluate("window.mark = 'kept'")
    page.locator("#dataset-0 > summary").click()
    page.locator("#dataset-1 > summary").click()
    page.locator("#summary").get_by_role("button", name="dataset").dblclick()
    page.locator("#settings-scroll").evaluate("frame => frame.scrollTo(40, 0)")
    expect(page.locator("#gone")).to_be_hidden()
    assert errors == []

    # One is asked to stop, and the other is killed.
    first.send_signal(signal.SIGTERM if token else signal.SIGKILL)
    expect(page.locator("#gone")).to_contain_text("is gone")
    first.wait()
    second, workers, _ = coordinator(stack, port_of(address))
    expect(page.locator("#gone")).to_be_hidden()

    finish(stack, second, workers)
    page.wait_for_timeout(2500)
    expect(page.locator("#gone")).to_be_hidden()
    assert page.evaluate("window.mark") == "kept" and faults(page) == []
    assert [page.locator(f"#dataset-{number}").evaluate("own => own.open") for number in (0, 1)] == [False, True]
    assert page.locator("#summary tbody th").all_text_contents() == ["wine", "iris"]
    assert page.evaluate("document.activeElement.textContent") == "dataset"
    assert page.locator("#settings-scroll").evaluate("frame => frame.scrollLeft") == 40
    # The browser logs each request that finds no coordinator.
    assert all(error.startswith("Failed to load resource") for error in errors)
    assert_shows_the_stored_report(stack, browser, page)


def test_it_tells_a_coordinator_that_hangs_from_one_with_another_token(stack, browser, monkeypatch):
    first, _, address = coordinator(stack)
    page, _ = stack.enter_context(opened(browser, address))
    first.send_signal(signal.SIGSTOP)
    expect(page.locator("#gone")).to_contain_text("does not answer")
    expect(page.locator("#gone")).to_contain_text("Last heard from at")
    first.send_signal(signal.SIGCONT)
    expect(page.locator("#gone")).to_be_hidden()
    first.kill()
    first.wait()
    monkeypatch.setenv("ECITON_TOKEN", TOKEN)
    coordinator(stack, port_of(address))
    expect(page.locator("#gone")).to_contain_text("refuses this page's token")


def test_it_goes_on_through_a_proxy_that_cuts_the_line(stack, browser):
    process, workers, address = coordinator(stack)
    line = stack.enter_context(proxy(int(port_of(address))))
    page, _ = stack.enter_context(opened(browser, address.replace(port_of(address), str(line.server_address[1]), 1)))
    for line.fault, line.longest, says in [("mute", 0, "does not answer"), ("cut", 200, "cannot be reached")]:
        expect(page.locator("#gone")).to_contain_text(says)
    # Now the progress comes whole, and the report in part.
    line.longest = 12_000
    expect(page.locator("#gone")).to_be_hidden()
    cuts = line.cuts
    stack.enter_context(started("worker", workers, "--threads", "1"))
    expect(page.locator("#progress")).to_contain_text("The work has ended")
    page.wait_for_timeout(1500)
    assert line.cuts > cuts and page.locator("#again").is_visible()
    line.fault = None
    assert process.wait(60) == 0
    assert_shows_the_stored_report(stack, browser, page)


def test_eight_tabs_all_get_the_finished_report(stack, browser):
    process, workers, address = coordinator(stack)
    first, _ = stack.enter_context(opened(browser, address))
    tabs = [first, *(first.context.new_page() for _ in range(7))]
    for tab in tabs[1:]:
        tab.goto(address)
    for tab in tabs:
        expect(tab.locator("#heard")).to_contain_text("Last heard from at")
    finish(stack, process, workers)
    for tab in tabs:
        expect(tab.locator("#verdict")).to_contain_text("Over 2 datasets")
        expect(tab.locator("#gone")).to_be_hidden()


def test_an_ended_page_sees_a_short_rerun_and_keeps_its_focus_as_rows_move(stack, browser, eciton):

    Path("study.toml").write_text(STUDY.replace("wine.csv", "breast-cancer.csv"))
    process, workers, address = coordinator(stack)
    page, _ = stack.enter_context(opened(browser, address))
    finish(stack, process, workers)
    expect(page.locator("#progress")).to_contain_text("18/18 runs")
    page.locator("#summary").get_by_role("link", name="iris").focus()
    text = Path("study.toml").read_text()
    Path("study.toml").write_text(text.replace("[[dataset]]", "[[dataset]]\npath = 'wine.csv'\n[[dataset]]", 1))
    eciton("run", "study.toml", "--out", "out", "--http", port_of(address))
    assert page.locator("#summary tbody th").all_text_contents() == ["wine", "iris", "breast-cancer"]
    assert page.evaluate("document.activeElement.textContent") == "iris"
    assert_shows_the_stored_report(stack, browser, page)


def test_a_worker_that_has_left_keeps_its_reason_and_its_table_fits_a_phone(stack, browser):
    Path("study.toml").write_text(
        STUDY + "[[algorithm]]\nkind = 'command'\ncommand = ['true', '{train}', '{test}', '{out}']"
    )
    _, workers, address = coordinator(stack, "0", "--allow-programs")
    page, _ = stack.enter_context(opened(browser, address, width=375))
    worker = stack.enter_context(started("worker", workers, "--threads", "1"))
    expect(page.locator("#workers")).to_contain_text("--allow-programs")
    worker.kill()
    expect(page.locator("#workers")).to_contain_text("lost")
    expect(page.locator("#workers")).to_contain_text("--allow-programs")
    assert faults(page) == [] and page.locator("#workers").bounding_box()["width"] < 375
