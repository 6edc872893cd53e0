"""Tests of the installed package. ECITON_DATA_DIR names the catalog's files; see docs/development.md."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import eciton

ROOT = Path(__file__).resolve().parents[2]
REPORTED = ROOT / "tests/inputs/reported"
#: `auto` takes long, and has only parts of the other kinds. So it is tried in test_search.py alone, and `neighbours`,
#: which needs hits, in test_proteins.py.
APART = ("Auto", "Neighbours")
NAMES = [name for name in eciton.__all__ if name not in ("Classifier", "Regressor") and not name.startswith(APART)]
CLASSES = [getattr(eciton, name) for name in NAMES if name.endswith("Classifier")]
REGRESSORS = [getattr(eciton, name) for name in NAMES if name.endswith("Regressor")]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test runs in a folder that holds the shipped data."""
    shutil.copytree(ROOT / "studies/data", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / ".local/state"))


@pytest.fixture
def data_dir():
    return Path(os.environ.get("ECITON_DATA_DIR", ROOT.parent / "shared/data"))


def command(*words):
    """Runs the command that pip has installed, and returns its standard output."""
    program = Path(sys.executable).with_name("eciton")
    done = subprocess.run([program, *map(str, words)], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def trained(kind, *words):
    """The bytes of the command's model, which is left in `theirs.json`."""
    command("train", *words, "--algorithm", kind, "--out", "theirs.json")
    return Path("theirs.json").read_bytes()


def saved(estimator):
    estimator.save("ours.json")
    return Path("ours.json").read_bytes()


def expected_failures(estimator):
    """Those of scikit-learn's checks that an estimator must fail, each with its reason."""
    kind, failures = estimator._kind, {}
    if kind.takes_weights and not kind.is_baseline and kind.name != "aco-r":
        reason = (
            "The check wants a weight of 2 to act as two copies of the row. Only the ratios of weights count here, so "
            "penalties and `min_rows` go by the real number of rows, and random draws and held-out parts differ too."
        )
        failures |= {f"check_sample_weight_equivalence_on_{form}_data": reason for form in ("dense", "sparse")}
    if not kind.takes_weights and not kind.takes_number:
        failures["check_class_weight_classifiers"] = "The published algorithm has no weights, so it refuses them."
    if isinstance(estimator, eciton.RuleCommitteeClassifier):
        failures["check_class_weight_classifiers"] = (
            "A pure leaf predicts its class however light its rows are. scikit-learn's forests pass only because the "
            "check sets their `min_weight_fraction_leaf`."
        )
    if isinstance(estimator, eciton.AcoRClassifier):
        failures["check_class_weight_classifiers"] = (
            "Once all heavy rows are right, the ants go on to fit the light ones."
        )
    if isinstance(estimator, eciton.ClusHmcClassifier | eciton.HmAntMinerPbClassifier):
        failures["check_classifiers_multilabel_output_format_predict_proba"] = (
            "The check wants each probability strictly between 0 and 1, and a pure leaf or rule gives exactly 0 or 1."
        )
    return failures


def mixed(rows=200, seed=0):
    """Numbers, text, categories and booleans, all with gaps, and a class that depends on them."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "size": random.normal(size=rows),
            "count": random.integers(0, 9, rows),
            "soil": random.choice(["clay", "sand", "löss", "peat, wet"], rows),
            "site": pd.Categorical(random.choice(["north", "south"], rows), ["south", "unused", "north"]),
            "is_old": random.random(rows) < 0.5,
        }
    )
    y = np.where((X["size"] > 0) & X["is_old"], "oak", np.where(X["soil"] == "sand", "pine", "ash"))
    for name in ["size", "soil", "site"]:
        X.loc[random.random(rows) < 0.1, name] = None
    return X, pd.Series(y, name="tree")
