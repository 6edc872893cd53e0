"""Colonies of one's own in studies: on a cluster, through faults, and after the study."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import time
import zipfile
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, command
from sklearn.metrics import accuracy_score, log_loss

import eciton
from eciton._command import PROGRAM

#: Each ant leaves a mark, and takes long enough for a run to be saved in its middle.
SLOW = """
import os, time
import pruning, selection

def mark(count):
    if path := os.environ.get("MARKS"):
        with open(path, "a") as file:
            file.write("." * count)
        time.sleep(0.04 * count)

class Selection(selection.AntSelection):
    def quality(self, data, solution):
        mark(1)
        return super().quality(data, solution)

class Miner(pruning.PricedAntMiner):
    def build_many(self, data, pheromone, ants):
        mark(len(ants))
        return super().build_many(data, pheromone, ants)
"""


@pytest.fixture(autouse=True)
def examples(folder):
    shutil.copytree(ROOT / "examples/colonies", ".", dirs_exist_ok=True)


def run(algorithms, out="out", top=None, **options):
    study = {"protocol": {"folds": 2}, "dataset": [{"path": "wine.csv"}], **(top or {})}
    study["algorithm"] = [{"kind": "python"} | each for each in algorithms]
    return eciton.run_study(study, out, allow_programs=True, **options)


def until(probe):
    end = time.monotonic() + 120
    while not (found := probe()):
        assert time.monotonic() < end
        time.sleep(0.05)
    return found


@pytest.mark.parametrize(("learner", "ants"), [("Selection", 300), ("Miner", 600)])
def test_workers_with_no_folder_give_the_same_bytes_through_kills(learner, ants):
    for name in ("home", "one", "two"):
        Path(name).mkdir()
    Path("slow.py").write_text(SLOW)
    pd.read_csv("wine.csv")[::3].to_csv("test.csv", index=False)
    Path("study.toml").write_text(
        "keep = ['predictions']\n[[dataset]]\npath = '../wine.csv'\ntest = '../test.csv'\n"
        f"[[algorithm]]\nkind = 'python'\nlearner = 'slow.{learner}'\nparams.evaluations = {ants}"
    )
    for name in ("study.toml", "slow.py", "pruning.py", "selection.py"):
        shutil.move(name, "home")
    scores = eciton.run_study("home/study.toml", "alone", allow_programs=True, threads=1).set_index("metric")["value"]
    marks, environment = Path("marks").resolve(), {"ECITON_PYTHON": sys.executable, "ECITON_TOKEN": "x" * 20}
    marks.touch()

    with ExitStack() as stack:

        def start(*words, folder="."):
            # A worker's own mounts hide the study's folder.
            hide = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs none ../home && exec "$@"', "sh"]
            line = [*hide * (folder != "."), PROGRAM, *words, "--allow-programs"]
            log = stack.enter_context(Path(folder, "log").open("w"))
            own = os.environ | environment | ({"MARKS": str(marks)} if folder != "." else {})
            process = stack.enter_context(subprocess.Popen(line, cwd=folder, env=own, stdout=log, stderr=log))
            stack.callback(process.kill)
            return process

        def saved():
            with closing(sqlite3.connect("out/study.db", timeout=60)) as database:
                return database.execute("SELECT count(*) FROM checkpoints").fetchone()[0]

        serve = ["coordinator", "home/study.toml", "--out", "out", "--linger", "1", "--listen"]
        coordinator = start(*serve, "127.0.0.1:0")
        url = until(lambda: re.search(r"http://(127.0.0.1:\d+)", Path("log").read_text()))
        workers = [start("worker", url[0], "--threads", "1", folder=name) for name in ("one", "two")]
        until(lambda: marks.stat().st_size > scores["evaluations"] * 0.2)
        workers[0].kill()
        start("worker", url[0], "--threads", "1", folder="one")
        until(lambda: marks.stat().st_size > scores["evaluations"] * 0.7 and saved())
        coordinator.kill()
        coordinator.wait()
        before = marks.stat().st_size
        assert start(*serve, url[1]).wait(120) == 0

    assert 0 < marks.stat().st_size - before < scores["evaluations"] * 0.8
    for name in ["results.csv", *(path.relative_to("alone") for path in Path("alone/predictions").rglob("*.csv"))]:
        assert Path("out", name).read_bytes() == Path("alone", name).read_bytes()
    assert pd.read_csv("out/timings.csv")["ants_leases"][0] > 0
    pd.testing.assert_frame_equal(eciton.results("out").traces, eciton.results("alone").traces)


def test_fit_gives_the_model_of_a_study_at_any_grain():
    sys.path.insert(0, ".")
    from topologies import AnnMiner

    sys.path.pop(0)
    pd.read_csv("wine.csv")[::3].to_csv("test.csv", index=False)
    top = {"keep": ["models"], "seed": 4, "dataset": [{"path": "wine.csv", "test": "test.csv"}]}
    run([{"learner": "topologies.AnnMiner", "params": {"iterations": 6}}], top=top, grain="ants")
    X, y = eciton.read("wine.csv")
    (path,) = Path("out/models").rglob("*.json")
    ours = AnnMiner(iterations=6, random_state=4).fit(X, y)
    np.testing.assert_array_equal(eciton.load(path).predict_proba(X), ours.predict_proba(X))
    np.testing.assert_allclose(eciton.results("out").traces["best"], ours.trace_["best"], rtol=1e-6)


def test_a_colony_is_swept_tuned_searched_blended_and_reported(capfd):
    miner, selection = {"learner": "pruning.PricedAntMiner"}, {"learner": "selection.AntSelection"}
    algorithms = [
        miner | {"name": "price {params.price}", "params": {"price": [0, 0.1]}},
        miner | {"name": "tuned", "tune": {"params.min_rows": [2, 40]}, "inner_folds": 2},
        miner | {"name": "searched", "search": {"params.price": {"from": 0, "to": 0.1}}, "search_evaluations": 3},
        selection | {"name": "selection", "params": {"evaluations": 4, "ants": 2}},
        {"name": "blend", "kind": "blend", "parts": [{"kind": "python"} | miner, "prior"]},
        {
            "name": "plain",
            "estimator": "eciton.AntMinerClassifier",
            "params": {"evaluations": 200},
            "preprocess": False,
        },
    ]
    scores = run(algorithms, top={"keep": ["predictions", "models"]})
    results, means = eciton.results("out"), scores.pivot_table("value", "algorithm", "metric")
    pd.testing.assert_frame_equal(results.scores, scores, check_dtype=False)
    assert (means["accuracy"] > 0.7).all() and means.loc["price 0.1", "terms"] < means.loc["price 0", "terms"]
    assert means.loc["selection", "evaluations"] == 4 and means.loc["plain", ["terms", "evaluations"]].gt(0).all()
    assert set(results.traces["algorithm"]) == set(means.index) - {"blend"}
    assert results.settings.loc["price 0.1", "params.price"] == 0.1
    assert "Python 3" in Path("out/tables/programs.md").read_text().partition("| blend")[2].splitlines()[0]
    sizes = Path("out/tables/sizes.md").read_text()
    assert "selection" in sizes and "columns" in sizes and "IF " in Path("out/report.html").read_text()

    for (name, _), rows in results.predictions().groupby(["algorithm", "fold"]):
        own = scores.query("algorithm == @name and fold == @_").set_index("metric")["value"]
        assert accuracy_score(rows["truth"], rows["prediction"]) == pytest.approx(own["accuracy"])
        if name == "blend":
            assert log_loss(rows["truth"], rows.filter(like="p(")) == pytest.approx(own["log_loss"])
    capfd.readouterr()
    run(algorithms, top={"keep": ["predictions", "models"]}, verbose=True)
    assert "14 already finished" in capfd.readouterr().err


def test_an_exception_fails_its_run_with_its_traceback():
    Path("wrong.py").write_text(
        "import selection\ndef half(x):\n    return x / 0\n"
        "class Wrong(selection.AntSelection):\n    def quality(self, data, solution):\n        return half(1)\n"
    )
    says = "wrong.py, line 6, in quality: return half.1. . wrong.py, line 3, in half: return x / 0 . ZeroDivisionError"
    with pytest.raises(RuntimeError, match=f"(?s)2 runs failed.*{says}"):
        run([{"learner": "wrong.Wrong"}, {"kind": "prior"}])
    assert set(eciton.results("out").scores["algorithm"]) == {"prior"}
    with pytest.raises(RuntimeError, match="name it as an `estimator`"):
        run([{"learner": "sklearn.svm.SVC"}])
    for block, says in [
        ({"learner": "__main__.Mine"}, "save the class in a file"),
        ({"learner": "wrong.Wrang"}, "`wrong` has no class `Wrang`; did you mean `Wrong`"),
        ({"learner": "wrong.Wrong", "params": {"evaluation": 3}}, "did you mean `evaluations`"),
        ({"learner": "wrong.Wrong", "files": ["absent.txt"]}, "cannot read `absent.txt`"),
    ]:
        with pytest.raises(ValueError, match=says):
            run([block])


def test_the_pages_code_runs_and_its_bundle_gives_the_same_results(tmp_path_factory):
    Path("studies").symlink_to(ROOT / "studies")
    Path("examples").mkdir()
    shutil.copytree(ROOT / "examples/colonies", "examples/colonies")
    page = (ROOT / "docs/colonies.md").read_text()
    Path("page.py").write_text("".join(re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL)))
    printed = subprocess.run([sys.executable, "page.py"], check=True, capture_output=True, text=True).stdout
    assert "IF " in printed and Path("results/colonies/tables/convergence.svg").exists()
    # A price is part of the quality, and `alpha` is not.
    html = Path("results/colonies/report.html").read_text()
    assert "on iris: priced 0</title>" in html and "on iris: selection, alpha 1, selection, alpha 0</title>" in html
    command(*re.search(r"^eciton (bundle \S+ --to \S+)", page, re.MULTILINE)[1].split())

    far = tmp_path_factory.mktemp("far")
    subprocess.run([sys.executable, "-m", "zipfile", "-e", "paper.zip", far], check=True)
    assert "eciton" not in zipfile.Path("paper.zip", "requirements.txt").read_text()
    # `install.sh` tries a new environment.
    bare = {name: own for name, own in os.environ.items() if name not in ("PYTHONPATH", "ECITON_PYTHON")}
    bare |= {"VIRTUAL_ENV": sys.prefix, "PIP_NO_INDEX": "1"}
    done = subprocess.run(["sh", "run.sh"], cwd=far, env=bare, capture_output=True, text=True, check=False)
    assert done.returncode == 0 and "are as expected" in done.stdout, done.stderr
    assert (far / "results/results.csv").read_bytes() == Path("results/colonies/results.csv").read_bytes()
    assert json.dumps(str(Path.cwd()))[1:-1] not in (far / "README.md").read_text()
