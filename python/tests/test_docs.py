"""The Python of the README, the manual and the example runs as it is written."""

import re
import runpy
from pathlib import Path

import pytest
from conftest import ROOT, command


@pytest.mark.parametrize(
    ("page", "says"), [("README.md", ["IF "]), ("docs/python.md", ["IF ", "['oak' 'tree']", "Friedman over 3"])]
)
def test_a_pages_code_runs(page, says, capsys):
    Path("studies").symlink_to(ROOT / "studies")
    blocks = re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)
    Path("page.py").write_text("".join(blocks))
    runpy.run_path("page.py")
    printed = capsys.readouterr().out
    assert all(words in printed for words in says)


def test_the_example_gives_a_good_model_that_the_command_shows(capsys):
    runpy.run_path(str(ROOT / "examples/tuned_rules.py"))
    printed = capsys.readouterr().out
    assert float(re.search(r"test rows: (.*)", printed)[1]) > 0.9
    assert command("show", "tumours.json") in printed and "<svg" in Path("tumours.svg").read_text()
