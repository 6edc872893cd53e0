"""The tables in LaTeX and the drawings in Graphviz, all with names that are hard to quote."""

import csv
import json
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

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
    # A long name is wrapped.
    assert all(name.replace(" ", "") in texts("out/tables/critical-difference.svg").replace(" ", "") for name in NAMES)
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
