"""The report in Chromium, the tables in LaTeX and the drawings in Graphviz, all with names that are hard to quote."""

import csv
import html.parser
import json
import os
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import ECITON

NAMES = ["<script>document.title='run'</script>", "=SUM(A1) & \"b\" 'c'", "[x]_1 \\N 50% #}$^~{ &lt;"]


@pytest.fixture
def study(eciton):
    rows = list(csv.reader(Path("iris.csv").read_text().splitlines()))
    classes = dict(zip(["setosa", "versicolor", "virginica"], NAMES, strict=True))
    with open("odd.csv", "w", newline="") as out:
        csv.writer(out).writerows([[*NAMES, "class"], *([*row[1:4], classes[row[4]]] for row in rows[1:])])
    text = f"name = {json.dumps(NAMES[0])}\nkeep = ['predictions']\n[protocol]\nfolds = 3\n"
    for name, kind in zip(NAMES, ["clus-hmc", "ann-miner", "ant-miner"], strict=True):
        text += f"[[dataset]]\nname = {json.dumps(name)}\npath = 'odd.csv'\n"
        text += f"[[algorithm]]\nname = {json.dumps(name)}\nkind = '{kind}'\n"
    Path("study.toml").write_text(text)
    eciton("run", "study.toml", "--out", "out")


class Page(html.parser.HTMLParser):
    """A page as Chromium holds it once it has loaded."""

    def __init__(self, url):
        super().__init__()
        self.tags, self.texts = [], []
        flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
        flags += " --disable-component-update --disable-sync --user-data-dir=browser --dump-dom"
        flags += " --no-sandbox" if os.geteuid() == 0 else ""
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        command = [shutil.which("chromium"), *flags.split(), only_loopback, url]
        self.feed(subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        assert all(value.startswith("data:") for name, value in attributes if name in ("src", "href"))

    def handle_data(self, data):
        self.texts.append(data)


def test_the_report_opens_and_names_stay_text(study):
    page = Page(Path("out/report.html").resolve().as_uri())
    assert "script" not in page.tags and page.tags.count("svg") >= 4
    assert {*NAMES, "Friedman and Holm", "Sample models", "Running it again"} <= set(page.texts)


def test_the_live_page_opens(study):
    command = [ECITON, "coordinator", "study.toml", "--listen", "0", "--http", "0", "--out", "live"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as coordinator:
        try:
            page = Page(next(line for line in coordinator.stderr if "live page at" in line).split()[-1])
        finally:
            coordinator.terminate()
    assert "progress" in page.tags and "script" not in page.tags and set(NAMES) <= set(page.texts)
    assert any("no worker is connected" in text for text in page.texts)


def test_the_tables_compile(study):
    tables = "\n\n".join(f"\\input{{{path}}}" for path in Path("out/tables").glob("*.tex"))
    assert tables.count("input") == 7
    Path("paper.tex").write_text(
        f"\\documentclass{{article}}\\usepackage{{booktabs}}\\begin{{document}}{tables}\\end{{document}}"
    )
    subprocess.run(["pdflatex", "-halt-on-error", "-interaction=batchmode", "paper.tex"], check=True)
    assert Path("paper.pdf").stat().st_size > 0


def texts(path):
    return " ".join(text.text or "" for text in ElementTree.parse(path).iterfind(".//{*}text"))


def test_names_stay_text_in_figures_and_drawings(eciton, study):
    assert all(name in texts("out/tables/critical-difference.svg") for name in NAMES)
    for kind in ["mlp", "clus-hmc", "ant-miner"]:
        eciton("train", "odd.csv", "--algorithm", kind, "--out", "model.json")
        eciton("export", "model.json", "--to", "model.svg")
        eciton("export", "model.json", "--to", "model.dot")
        subprocess.run(["dot", "-Tsvg", "-o", "dot.svg", "model.dot"], check=True)
        assert all(name in texts(path) for name in NAMES for path in ["model.svg", "dot.svg"])


def test_no_cell_is_a_formula(eciton, study):
    paths = list(Path("out").rglob("*.csv"))
    cells = {cell for path in paths for row in csv.reader(path.read_text().splitlines()) for cell in row}
    assert "'" + NAMES[1] in cells and not any(cell.startswith("=") for cell in cells)
    assert set(json.loads(eciton("compare", "out/summary.csv", "--json"))["ranks"]) == set(NAMES)
