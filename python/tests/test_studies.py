"""`read`, `run_study` and `compare`."""

import json
import socket
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from conftest import ROOT, command

import eciton

STUDY = """
name = "mine"
protocol.folds = 3
dataset = [{ path = "iris.csv", name = "NA" }, { path = "wine.csv", name = "=1+1" }, { path = "breast-cancer.csv", name = "007" }]
algorithm = [{ kind = "ant-miner", min_rows = [5, 20] }, { kind = "prior" }]
"""


def test_read_gives_pandas_objects():
    Path("odd.csv").write_text("x;soil;x;class;note\n1,5;clay;1;2;a\n?;NA;2;10;b\n-2,25;sand;3;2;c\n")
    with pytest.warns(eciton.Notice, match="`NA` in the nominal column `soil` is read as missing"):
        X, y = eciton.read(Path("odd.csv"), target="class", ignore="note")
    soil = pd.Categorical(["clay", None, "sand"])
    pd.testing.assert_frame_equal(X, pd.DataFrame({"x": [1.5, np.nan, -2.25], "soil": soil, "x.1": [1.0, 2, 3]}))
    pd.testing.assert_series_equal(y, pd.Series([2, 10, 2], name="class"))
    assert len(eciton.read(["iris.csv", "iris.csv"])[0]) == 300


def test_read_keeps_the_identifiers_as_the_index():
    Path("named.csv").write_text("name,x,class\n007,1,a\nb 2,2,\nc,3,b\n")
    with pytest.warns(eciton.Notice, match="left out"):
        X, y = eciton.read("named.csv", id="name")
    assert list(X.index) == list(y.index) == ["007", "c"] and X.index.name == "name" and list(X) == ["x"]


def test_read_takes_a_catalog_datasets_test_file(data_dir):
    (X, y), (later, truth) = (eciton.read("hmc/eisen_FUN", part=part, data_dir=data_dir) for part in ("train", "test"))
    assert (len(X), len(later)) == (1587, 837)
    assert 0.18 < eciton.ClusHmcClassifier().fit(X, y).score(later, truth) < 0.23


@pytest.mark.parametrize(
    ("source", "options", "says"),
    [
        ("absent.csv", {}, "absent.csv: No such file"),
        ("uci/irsi", {}, "the catalog has no `uci/irsi`; did you mean `uci/iris`"),
        ("iris.csv", {"target": "specis"}, "there is no column `specis`"),
        ("iris.csv", {"decimal": "dot"}, "point"),
        ("iris.csv", {"part": "test"}, "the dataset has no test file"),
        ([], {}, "a dataset needs a `path`"),
    ],
)
def test_read_refuses_in_the_commands_words(source, options, says):
    with pytest.raises(ValueError, match=says):
        eciton.read(source, **options)


def test_a_study_from_a_file_or_a_dict_is_the_commands(capfd):
    Path("study.toml").write_text(STUDY)
    command("run", "study.toml", "--out", "theirs")
    study = tomllib.loads(STUDY)
    study["dataset"][0]["path"], study["algorithm"][0]["min_rows"] = Path("iris.csv"), np.array([5, 20])
    results = eciton.run_study(Path("study.toml"))
    assert results.equals(
        eciton.run_study(study, "--ours", threads=1, grain="ants", ssh=None)
    ) and capfd.readouterr() == ("", "")
    assert len({Path(folder, "results.csv").read_bytes() for folder in ("theirs", "results/mine", "--ours")}) == 1
    assert set(results["dataset"]) == {"NA", "=1+1", "007"}
    assert results["value"].tolist() == [
        float(line.split(",")[-1]) for line in Path("theirs/results.csv").read_text().splitlines()[1:]
    ]
    eciton.run_study(study, verbose=True)
    shown = capfd.readouterr()
    assert "27 already finished" in shown.err and "Files in results/mine" in shown.out


def test_a_study_takes_a_worker_from_outside():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    with subprocess.Popen([Path(sys.executable).with_name("eciton"), "worker", f"http://{address}"]) as worker:
        try:
            results = eciton.run_study(tomllib.loads(STUDY), "spread", threads=0, listen=address, wait="60s")
        finally:
            worker.terminate()
    assert results.equals(eciton.run_study(tomllib.loads(STUDY), "alone"))


def test_a_studys_faults_are_exceptions_and_its_notices_warnings():
    wine = {"dataset": [{"path": "wine.csv"}], "protocol": {"folds": 2}}
    with pytest.raises(ValueError, match="`ants` cannot be 0"):
        eciton.run_study(wine | {"algorithm": [{"kind": "ant-miner", "ants": 0}]}, "out")
    with pytest.raises(ValueError, match="unexpected argument '--thread' found"):
        eciton.run_study(wine | {"algorithm": [{"kind": "prior"}]}, thread=2)
    with pytest.raises(ValueError, match="absent.toml: No such file"):
        eciton.run_study("absent.toml", "out")
    with pytest.warns(eciton.Notice, match="`patience` does nothing") as caught:
        eciton.run_study(wine | {"algorithm": [{"kind": "ant-miner", "patience": 9}]}, "out")
    assert caught[0].filename == __file__


@pytest.mark.filterwarnings("ignore::eciton.Notice")
def test_compare_gives_the_commands_tests():
    path = ROOT / "studies/published/beyond-uci.csv"
    wide, theirs = pd.read_csv(path), json.loads(command("compare", path, "--json"))
    indexed = wide.set_index(wide.columns[0])
    long = indexed.rename_axis(index="dataset", columns="algorithm").stack().rename("accuracy")
    for form in (
        wide,
        indexed,
        indexed.reset_index(drop=True),
        long.reset_index(),
        long.to_frame(),
        pl.from_pandas(wide),
    ):
        ours = eciton.compare(form)
        assert ours.ranks["rank"].to_dict() == theirs["ranks"] and ours.ranks["rank"].is_monotonic_increasing
        assert (ours.datasets, ours.friedman, ours.pairs.to_dict("records")) == (
            30,
            theirs["friedman"],
            theirs["pairs"],
        )
    reverse = eciton.compare(wide, lower_is_better=True, test="wilcoxon", alpha=0.01)
    assert reverse.ranks.index[0] == ours.ranks.index[-1] and "Pairs by wilcoxon, at 0.01" in repr(reverse)
    with pytest.raises(ValueError, match="at least 2 complete rows"):
        eciton.compare(wide[:1])


@pytest.mark.filterwarnings("ignore::eciton.Notice")
def test_compare_takes_a_studys_results():
    results = eciton.run_study(tomllib.loads(STUDY))
    for metric in (None, "log_loss"):
        theirs = json.loads(command("compare", "results/mine/results.csv", "--json", "--metric", metric or "accuracy"))
        assert eciton.compare(results, metric=metric).ranks["mean"].to_dict() == theirs["means"]


def test_a_study_runs_estimators_in_this_interpreter_only_if_allowed(tmp_path, monkeypatch):
    monkeypatch.delenv("ECITON_PYTHON", raising=False)
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    tree = {
        "kind": "python",
        "estimator": "sklearn.tree.DecisionTreeClassifier",
        "tune": {"params.max_depth": [1, None]},
    }
    tree["params"] = {"class_weight": None}
    study = {"protocol": {"folds": 2}, "dataset": [{"path": ROOT / "studies/data/iris.csv"}], "algorithm": [tree]}
    with pytest.raises(ValueError, match="allow-programs"):
        eciton.run_study(study, tmp_path)
    assert eciton.run_study(study, tmp_path, allow_programs=True).query("metric == 'accuracy'").value.min() > 0.85
    assert "class_weight" in (tmp_path / "summary.csv").read_text()


def test_compare_takes_a_control_and_writes_tables(tmp_path):
    table = pd.DataFrame({"a": [3, 4, 5], "b": [2, 3, 1], "c": [1, 1, 2]}, index=["x", "y", "z"])
    with pytest.warns(eciton.Notice, match="higher scores"):
        assert eciton.compare(table, control="a", out=tmp_path).pairs.a.tolist() == ["a", "a"]
    assert "others from a" in (tmp_path / "pairs.md").read_text()
