"""The kinds `python` and `command`, with scikit-learn and Weka."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import ECITON, ROOT
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

OWN = """
import os, sys, time
from sklearn.dummy import DummyClassifier

class Mine(DummyClassifier):
    def __init__(self, fault=None):
        super().__init__()
        self.fault = fault

    def fit(self, X, y):
        print(os.getpid(), file=open("pids", "a"))
        print("chatter", sys.stdin.read())
        if self.fault:
            exec(self.fault)
        return super().fit(X, y)
"""


@pytest.fixture
def study(eciton, tmp_path, monkeypatch):
    """Runs blocks on a dataset, and returns the accuracies or whatever metric is named; or the error."""
    monkeypatch.setenv("ECITON_PYTHON", sys.executable)
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    Path("scratch").mkdir()
    Path("own.py").write_text(OWN)

    def run(data, *blocks, metric="accuracy", status=0):
        text = "".join(f"[[algorithm]]\nname = 'a{number}'\n{block}\n" for number, block in enumerate(blocks))
        head = (
            f"keep = ['predictions']\nmetric = '{metric}'\nprotocol.folds = 3\n[[dataset]]\nname = 'd'\npath = '{data}'"
        )
        Path("study.toml").write_text(f"{head}\n{text}")
        words = [ECITON, "run", "study.toml", "--out", "out", "--allow-programs", "--threads", "1"]
        done = subprocess.run(words, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stderr
        return done.stderr if status else pd.read_csv("out/summary.csv").filter(regex=r"^a\d").iloc[0].tolist()

    return run


def python(estimator, more=""):
    return f"kind = 'python'\nestimator = '{estimator}'\n{more}"


def write_messy():
    """Gaps, words, an empty column, and classes with awkward names. The class follows the colour."""
    random = np.random.default_rng(1)
    colours = random.choice(["red", "it's, green", "blue sky"], 120)
    table = pd.DataFrame({"size": random.normal(-1e4, 100, 120), "the colour": colours, "empty": np.nan})
    table.loc[::7, "size"] = table.loc[::30, "the colour"] = np.nan
    table["class"] = [{"r": 'a "b"', "i": "c, d", "b": "Größe 1"}[colour[0]] for colour in colours]
    table.to_csv("messy.csv", index=False)


def test_an_estimator_predicts_what_it_does_on_the_same_training_rows(study):
    study("wine.csv", python("sklearn.linear_model.LogisticRegression", "params = { C = 0.1 }"))
    table, theirs = pd.read_csv("wine.csv"), pd.read_csv("out/predictions/d/a0/repeat0-fold1.csv")
    labels, is_test = table.pop("cultivar"), table.index.isin(theirs.row)
    model = make_pipeline(StandardScaler(), LogisticRegression(C=0.1)).fit(table[~is_test], labels[~is_test])
    np.testing.assert_allclose(theirs[model.classes_], model.predict_proba(table[is_test]), atol=1e-9)
    assert "sklearn 1." in Path("out/report.html").read_text()


def test_the_defaults_of_any_sort_of_estimator_take_messy_data(study):
    write_messy()
    stump = "{ estimator = 'sklearn.tree.DecisionTreeClassifier', params = { max_depth = 2 } }"
    scores = study(
        "messy.csv",
        python("sklearn.svm.SVC"),
        python("sklearn.linear_model.LogisticRegression", "params.C = inf"),
        python("sklearn.naive_bayes.MultinomialNB"),
        python("sklearn.ensemble.AdaBoostClassifier", f"params.estimator = {stump}"),
        python("sklearn.tree.DecisionTreeClassifier", "params = { max_depth = 'none', class_weight = { 'c, d' = 2 } }"),
        python("sklearn.ensemble.HistGradientBoostingClassifier", "preprocess = false\nparams.min_samples_leaf = 5"),
    )
    assert min(scores) > 0.9
    assert set(pd.read_csv("out/results.csv").query("metric == 'roc_auc'").algorithm) == {"a1", "a2", "a3", "a4", "a5"}


def test_a_forest_learns_a_hierarchy_and_repeats_itself(study):
    forest = python("sklearn.ensemble.RandomForestClassifier", "params.n_estimators = 10")
    blocks = [forest, forest + "\nparams.bootstrap = true", "kind = 'prior'"]
    first, second, prior = study("generated-hierarchy.arff", *blocks, metric="auprc")
    assert first == second > prior + 0.3


def test_parameters_are_tuned_and_keep_their_types(study):
    study("wine.csv", python("sklearn.tree.DecisionTreeClassifier", "tune.params.max_features = [1, 1.0]"))
    scores = pd.read_csv("out/tuning.csv").groupby("candidate").score.mean()
    assert scores["params.max_features=1.0"] > scores["params.max_features=1"]


def test_ants_search_an_estimators_parameters_and_columns(study):
    cells = np.random.default_rng(0).normal(size=(300, 3))
    pd.DataFrame(cells, columns=list("abc")).assign(y=cells[:, 0] * cells[:, 1] > 0).to_csv("xor.csv", index=False)
    search = "search.params.C = { from = 0.1, to = 10, log = true }\nsearch_columns = 'both'\nsearch_evaluations = 12"
    name = "sklearn.linear_model.LogisticRegression"
    plain, searched = study("xor.csv", python(name), python(name, f"{search}\nsearch_ants = 2\ninner_folds = 2"))
    chosen = pd.read_csv("out/search.csv").query("chosen == 1")
    assert plain < 0.7 and searched > 0.9
    assert chosen["constructed"].str.contains("a * b", regex=False).all()


def test_a_worker_keeps_its_interpreter_and_an_edited_module_runs_again(study):
    for interpreters in (1, 2):
        study("iris.csv", python("own.Mine"))
        pids = Path("pids").read_text().split()
        assert (len(pids), len(set(pids))) == (3 * interpreters, interpreters)
        Path("own.py").write_text(OWN + "# edited")


@pytest.mark.parametrize(
    ("block", "says"),
    [
        (python("own.Mine", "params.fault = '1 / 0'"), "ZeroDivisionError: division by zero"),
        (python("own.Mine", "params.fault = 'os.abort()'"), "killed by signal 6"),
        (python("own.Mine", "params.fault = 'sys.exit()'"), "malformed answer"),
        (python("own.Mine", "params.fault = 'time.sleep(999)'\ntimeout = 1"), "ran past its `timeout`"),
        (python("sklearn.svm.SVC", "params.D = 1"), "unexpected keyword argument 'D'"),
        (python("sklearn.svm.SVC", "params.class_weight = { setosaa = 9 }"), "names none of the classes"),
        (python("sklearn.linear_model.Ridge"), "is the estimator a classifier?"),
    ],
)
def test_a_fault_fails_its_runs_and_leaves_nothing(study, block, says):
    Path("pids").touch()
    assert says in study("iris.csv", block, status=1)
    assert not os.listdir("scratch")
    assert not any(Path("/proc", pid).exists() for pid in Path("pids").read_text().split())


def test_a_missing_interpreter_is_named(study, monkeypatch):
    monkeypatch.setenv("ECITON_PYTHON", "no-such-python")
    assert "ECITON_PYTHON names the interpreter" in study("iris.csv", python("sklearn.svm.SVC"), status=1)


def test_the_shipped_script_runs_weka(study):
    write_messy()
    script = ROOT / "studies/paper/weka.sh"
    words = [str(script), "{train}", "{test}", "{out}", "{classes}", "weka.classifiers.rules.JRip", "-S", "{seed}"]
    block = f"kind = 'command'\nformat = 'arff'\ncommand = {words}\nversion_command = ['{script}', '--version']"
    assert study("messy.csv", block)[0] > 0.9
    assert "Weka 3." in Path("out/report.html").read_text()


def test_outside_programs_predict_a_number(study):
    words = [str(ROOT / "studies/paper/weka.sh"), "{train}", "{test}", "{out}", "{classes}"]
    weka = f"kind = 'command'\nformat = 'arff'\ncommand = {[*words, 'weka.classifiers.functions.LinearRegression', '-S', '1', '-C']}"
    linear = "sklearn.linear_model.LinearRegression"
    blend = f"kind = 'blend'\nparts = ['scorecard', {{ kind = 'python', estimator = '{linear}' }}]"
    # The fixture closes the last quote.
    data = "diabetes.csv'\ntask = 'regression"
    errors = study(data, python(linear), weka, blend, metric="rrmse")
    assert errors[0] == pytest.approx(errors[1], abs=1e-5) and max(errors) < 0.75
    said = study(data, python("sklearn.naive_bayes.GaussianNB"), metric="rrmse", status=1)
    assert "it is a classifier, and the target is a number" in said


def test_an_edit_to_the_module_of_a_nested_estimator_runs_it_again(study):
    block = python("sklearn.multiclass.OneVsOneClassifier", "params.estimator = { estimator = 'own.tree' }")
    scores = []
    for depth in (1, 9):
        tree = f"DecisionTreeClassifier(max_depth={depth})"
        Path("own.py").write_text(f"from sklearn.tree import DecisionTreeClassifier\ndef tree(): return {tree}")
        scores += study("breast-cancer.csv", block)
    assert scores[0] != scores[1]


def test_wekas_own_error_is_passed_on(study):
    words = [str(ROOT / "studies/paper/weka.sh"), "{train}", "{test}", "{out}", "{classes}", "weka.classifiers.Nosuch"]
    said = study("iris.csv", f"kind = 'command'\nformat = 'arff'\ncommand = {words}", status=1)
    assert "exit status 1" in said and "Nosuch" in said


TREE = "from sklearn.tree import DecisionTreeClassifier\ndef tree():\n    {}\n    return DecisionTreeClassifier(max_depth=DEPTH)"


@pytest.mark.parametrize(
    ("line", "file"),
    [
        ("from helper import DEPTH", "helper.py"),
        ("from tools.sizes import DEPTH", "tools/sizes.py"),
        ("from far import DEPTH", "elsewhere/far.py"),
        ("import importlib; DEPTH = importlib.import_module('hel' + 'per').DEPTH", "helper.py"),
    ],
)
def test_an_edit_to_a_module_that_the_estimator_imports_runs_it_again(study, monkeypatch, line, file):
    monkeypatch.setenv("PYTHONPATH", str(Path("elsewhere").resolve()))
    Path(file).parent.mkdir(exist_ok=True)
    Path("own.py").write_text(TREE.format(line))
    scores = []
    for depth in (1, 19):
        Path(file).write_text(f"DEPTH = {depth}")
        scores += study("wine.csv", python("own.tree"))
    assert scores[0] < scores[1]


def test_a_new_version_of_a_package_runs_it_again(study, monkeypatch):
    site = Path("site-packages").resolve()
    (about := site / "sizes-0.dist-info").mkdir(parents=True)
    (about / "RECORD").write_text("sizes.py,,\n")
    monkeypatch.setenv("PYTHONPATH", str(site))
    Path("own.py").write_text(TREE.format("from sizes import DEPTH"))
    scores = []
    for version, depth in [(1, 1), (1, 19), (2, 19)]:
        (about / "METADATA").write_text(f"Name: sizes\nVersion: {version}\n")
        (site / "sizes.py").write_text(f"DEPTH = {depth}")
        scores += study("wine.csv", python("own.tree"))
    assert scores[0] == scores[1] < scores[2]


def test_an_edit_to_what_a_commands_script_imports_runs_it_again(study):
    script = "import sys\nfrom helper import NAME\nrows = len(open(sys.argv[1]).readlines()) - 1\n"
    Path("fit.py").write_text(script + "open(sys.argv[2], 'w').write('prediction\\n' + f'{NAME}\\n' * rows)")
    block, scores = f"kind = 'command'\ncommand = {[sys.executable, '-B', 'fit.py', '{test}', '{out}']}", []
    for name in ("malignant", "benign"):
        Path("helper.py").write_text(f"NAME = {name!r}")
        scores += study("breast-cancer.csv", block)
    assert scores[0] < scores[1]


def test_hundreds_of_labels_overflow_nothing(study):
    Path("own.py").write_text(
        OWN.replace("        print(os", "        assert (y.T @ y).max() == y.sum(axis=0).max() > 127\n        print(os")
    )
    assert study("generated-hierarchy.arff", python("own.Mine"), metric="auprc")[0] > 0


def test_an_estimators_own_predict_is_scored(study):
    def cut_at(threshold):
        params = (
            f"params = {{ estimator = {{ estimator = 'sklearn.naive_bayes.GaussianNB' }}, threshold = {threshold} }}"
        )
        return python("sklearn.model_selection.FixedThresholdClassifier", params)

    assert study("breast-cancer.csv", cut_at(0.0), metric="balanced_accuracy") == [0.5]
    assert set(pd.read_csv("out/predictions/d/a0/repeat0-fold0.csv").prediction) == {"malignant"}
    assert study("breast-cancer.csv", cut_at(0.0), metric="roc_auc")[0] > 0.95


def test_an_estimator_of_categories_gets_codes(study):
    scores = study("wine.csv", python("sklearn.naive_bayes.CategoricalNB"))
    write_messy()
    assert min(scores + study("messy.csv", python("sklearn.naive_bayes.CategoricalNB"))) > 0.9


def write_weighted():
    """The rows of `a` are twice as many, and those of `b` have five times the weight. Returns it for `study`."""
    rows = {"x": np.arange(90) % 7, "w": [1, 1, 5] * 30, "class": list("aab") * 30}
    pd.DataFrame(rows).to_csv("weighted.csv", index=False)
    # The fixture closes the last quote.
    return "weighted.csv'\nweight = 'w"


def test_an_estimator_gets_the_weights_or_is_refused(study):
    dummy = "sklearn.dummy.DummyClassifier"
    steps = (
        "[['scale', { estimator = 'sklearn.preprocessing.MinMaxScaler' }], ['last', { estimator = '" + dummy + "' }]]"
    )
    blocks = python(dummy), python("sklearn.pipeline.Pipeline", f"params.steps = {steps}")
    assert study(write_weighted(), *blocks) == pytest.approx([5 / 7] * 2, abs=1e-4)
    said = study(write_weighted(), python("sklearn.neighbors.KNeighborsClassifier"), status=1)
    assert "`KNeighborsClassifier.fit` takes no `sample_weight`" in said


def test_an_estimator_of_a_number_gets_the_weights(study):
    pd.DataFrame({"x": np.arange(90) % 7, "w": [1, 1, 8] * 30, "y": [0, 0, 10] * 30}).to_csv("y.csv", index=False)
    data = "y.csv'\nweight = 'w'\ntask = 'regression"
    assert study(data, python("sklearn.dummy.DummyRegressor"), metric="rmse") == pytest.approx([4])


def test_a_command_gets_the_weights_only_if_it_asks(study):
    script = "import shutil, sys\nfor place, path in enumerate(sys.argv[2:]): shutil.copy(path, f'got{place}')\n"
    Path("copy_files.py").write_text(script + "open(sys.argv[1], 'w').write('prediction\\n' + 'b\\n' * 30)")

    def run(file_format, *more, status=0):
        words = [sys.executable, "copy_files.py", "{out}", "{train}", *more]
        return study(write_weighted(), f"kind = 'command'\nformat = '{file_format}'\ncommand = {words}", status=status)

    assert "a command takes them by `{row_weights}`" in run("arff", status=2) and not Path("got0").exists()
    run("csv", "{row_weights}")
    expected = pd.read_csv("got0")["class"].map({"a": 3 / 7, "b": 15 / 7})
    np.testing.assert_allclose(np.loadtxt("got1"), expected)
    run("arff", "{row_weights}")
    assert "{" not in Path("got0").read_text().split("@data")[1]
    run("weighted-arff")
    lines = Path("got0").read_text().split("@data")[1].split()
    np.testing.assert_allclose([float(line.rpartition(",")[2].strip("{}")) for line in lines], expected)
