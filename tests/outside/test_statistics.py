"""Scores against scikit-learn, and tests against scipy."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT
from scipy import stats
from sklearn import metrics
from sklearn.datasets import make_classification


@pytest.mark.parametrize("seed", range(40))
def test_ranks_and_tests_agree_with_scipy(eciton, seed):
    random = np.random.default_rng(seed)
    datasets, algorithms = random.choice([4, 9, 13, 14, 30, 50, 60]), random.integers(3, 7)
    table = random.normal(size=(datasets, algorithms)) + random.normal(size=algorithms) / 2
    table = pd.DataFrame(np.round(2 * table) if seed % 2 else table).add_prefix("a").rename(index=lambda row: f"d{row}")
    table.to_csv("table.csv")

    found = json.loads(eciton("compare", "table.csv", "--json"))
    ranks = table.rank(axis=1, ascending=False).mean()
    assert found["ranks"] == pytest.approx(ranks.to_dict())
    friedman = stats.friedmanchisquare(*table.to_numpy().T)
    assert (found["friedman"]["statistic"], found["friedman"]["p"]) == pytest.approx(tuple(friedman), rel=1e-8)
    for pair in found["pairs"]:
        z = (ranks[pair["a"]] - ranks[pair["b"]]) / np.sqrt(algorithms * (algorithms + 1) / (6 * datasets))
        assert pair["p"] == pytest.approx(2 * stats.norm.sf(abs(z)), rel=1e-8)

    pairs = json.loads(eciton("compare", "table.csv", "--json", "--test", "wilcoxon"))["pairs"]
    for pair in pairs[:: 4 if datasets == 13 else 1]:
        assert pair["p"] == pytest.approx(stats.wilcoxon(table[pair["a"]], table[pair["b"]]).pvalue, rel=1e-8)
    holm = np.maximum.accumulate([(len(pairs) - step) * pair["p"] for step, pair in enumerate(pairs)])
    assert [pair["significant"] for pair in pairs] == list(holm <= 0.05)


def first_run(eciton, dataset, kind):
    study = f"keep = ['predictions']\n[[dataset]]\nname = 'd'\n{dataset}\n[[algorithm]]\nkind = ['{kind}', 'prior']"
    Path("study.toml").write_text(study)
    eciton("run", "study.toml", "--out", "out", "--data-dir", ROOT / "../shared/data")
    results = pd.read_csv("out/results.csv").query("fold == 0 and algorithm == @kind")
    path = f"out/predictions/d/{kind}/repeat0-fold0.csv"
    predictions = pd.read_csv(path, dtype={"truth": str})
    return dict(zip(results.metric, results.value, strict=True)), predictions.truth, predictions.iloc[:, 2:]


@pytest.mark.parametrize("kind", ["ant-miner", "mlp"])
def test_flat_scores_agree_with_scikit_learn(eciton, kind):
    found, truth, shares = first_run(eciton, "catalog = 'uci/vehicle'", kind)
    guess = shares.idxmax(axis=1)
    expected = {
        "accuracy": metrics.accuracy_score(truth, guess),
        "balanced_accuracy": metrics.balanced_accuracy_score(truth, guess),
        "macro_f1": metrics.f1_score(truth, guess, average="macro"),
        "roc_auc": metrics.roc_auc_score(truth, shares, multi_class="ovr"),
        "log_loss": metrics.log_loss(truth, shares),
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-9)

    values = pd.read_csv("out/results.csv").query("metric == 'accuracy'").groupby("algorithm").value
    effect = stats.mannwhitneyu(values.get_group(kind), values.get_group("prior")).statistic / 100
    assert pd.read_csv("out/tables/vargha-delaney.csv").A[0] == pytest.approx(effect)


@pytest.mark.parametrize("kind", ["ant-miner-reg", "scorecard"])
def test_scores_of_a_number_agree_with_scikit_learn(eciton, kind):
    found, truth, predictions = first_run(eciton, "catalog = 'regression/baseball'", kind)
    rows = truth.astype(float), predictions.prediction
    expected = {
        "rmse": metrics.root_mean_squared_error(*rows),
        "mae": metrics.mean_absolute_error(*rows),
        "r2": metrics.r2_score(*rows),
        "rrmse": (1 - metrics.r2_score(*rows)) ** 0.5,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(("dataset", "positive"), [("transfusion", "1"), ("vehicle", "saab")])
def test_scores_of_a_positive_class_agree_with_scikit_learn(eciton, dataset, positive):
    found, truth, shares = first_run(eciton, f"catalog = 'uci/{dataset}'\npositive = '{positive}'", "rule-list")
    guess = shares.idxmax(axis=1)
    expected = {
        "precision": metrics.precision_score(truth == positive, guess == positive),
        "recall": metrics.recall_score(truth == positive, guess == positive),
        "f1": metrics.f1_score(truth == positive, guess == positive),
        "average_precision": metrics.average_precision_score(truth == positive, shares[positive]),
        "mcc": metrics.matthews_corrcoef(truth, guess),
        "brier": metrics.brier_score_loss(truth, shares, labels=list(shares.columns)),
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("dataset", ["eisen_FUN", "eisen_GO"])
def test_hierarchical_scores_agree_with_scikit_learn(eciton, dataset):
    found, truth, shares = first_run(eciton, f"catalog = 'hmc/{dataset}'", "hm-ant-miner")
    shares = shares.drop(columns=["GO0003674", "GO0005575", "GO0008150"], errors="ignore")
    labels = np.array([shares.columns.isin(classes.split("@")) for classes in truth]).ravel()
    shares = shares.to_numpy().ravel()
    assert found["average_precision"] == pytest.approx(metrics.average_precision_score(labels, shares), abs=1e-9)
    assert found["hierarchical_f"] == pytest.approx(metrics.f1_score(labels, shares >= 0.5), abs=1e-9)


@pytest.mark.parametrize(("dataset", "kind"), [("birds", "rule-committee"), ("emotions", "hm-ant-miner")])
def test_scores_of_label_sets_agree_with_scikit_learn(eciton, dataset, kind):
    files = ROOT / "../shared/data/multi-label" / dataset
    keys = f"path = '{files}-train.arff.gz'\ntest = '{files}-test.arff.gz'\nlabels = '{files}.xml'"
    found, truth, shares = first_run(eciton, keys, kind)
    labels = np.array([shares.columns.isin(classes.split("@")) for classes in truth.fillna("")])
    expected = {
        "hamming_loss": metrics.hamming_loss(labels, shares >= 0.5),
        "subset_accuracy": metrics.accuracy_score(labels, shares >= 0.5),
        "micro_f1": metrics.f1_score(labels, shares >= 0.5, average="micro"),
        "average_precision": metrics.average_precision_score(labels, shares, average="micro"),
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-9)


def weighted_run(eciton, table, keys):
    """Like `first_run`, with random weights. It leaves out the counts, and adds the test rows' `sample_weight`."""
    weights = np.random.default_rng(1).lognormal(size=len(table)).round(3)
    table.assign(w=weights).to_csv("weighted.csv", index=False)
    found, truth, outputs = first_run(eciton, f"path = 'weighted.csv'\nweight = 'w'\n{keys}", "scorecard")
    rows = pd.read_csv("out/predictions/d/scorecard/repeat0-fold0.csv").row
    counts = ("rules", "terms", "iterations", "evaluations")
    scores = {name: value for name, value in found.items() if name not in counts}
    return scores, truth, outputs, {"sample_weight": weights[rows]}


def noisy(classes):
    X, y = make_classification(600, 6, n_informative=4, n_classes=classes, flip_y=0.3, random_state=0)
    return pd.DataFrame(X).add_prefix("x"), y


@pytest.mark.parametrize("classes", [2, 3])
def test_every_weighted_score_of_classes_agrees_with_scikit_learn(eciton, classes):
    X, y = noisy(classes)
    table = X.assign(tree=np.array(["ash", "oak", "pine"])[y])
    found, truth, shares, by = weighted_run(eciton, table, "target = 'tree'\npositive = 'oak'")
    guess, is_oak = shares.idxmax(axis=1), truth == "oak"
    assert found == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(truth, guess, **by),
            "balanced_accuracy": metrics.balanced_accuracy_score(truth, guess, **by),
            "macro_f1": metrics.f1_score(truth, guess, average="macro", **by),
            "log_loss": metrics.log_loss(truth, shares, **by),
            "roc_auc": metrics.roc_auc_score(truth, shares if classes > 2 else shares.oak, multi_class="ovr", **by),
            "mcc": metrics.matthews_corrcoef(truth, guess, **by),
            "kappa": metrics.cohen_kappa_score(truth, guess, **by),
            "brier": metrics.brier_score_loss(truth, shares, labels=list(shares.columns), **by),
            "precision": metrics.precision_score(is_oak, guess == "oak", **by),
            "recall": metrics.recall_score(is_oak, guess == "oak", **by),
            "f1": metrics.f1_score(is_oak, guess == "oak", **by),
            "average_precision": metrics.average_precision_score(is_oak, shares.oak, **by),
        },
        abs=1e-9,
    )


def test_every_weighted_score_of_a_number_agrees_with_scikit_learn(eciton):
    X, _ = noisy(2)
    found, truth, outputs, by = weighted_run(eciton, X, "target = 'x0'\ntask = 'regression'")
    rows = truth.astype(float), outputs.prediction
    expected = {
        "rmse": metrics.root_mean_squared_error(*rows, **by),
        "mae": metrics.mean_absolute_error(*rows, **by),
        "r2": metrics.r2_score(*rows, **by),
        "rrmse": (1 - metrics.r2_score(*rows, **by)) ** 0.5,
    }
    assert found == pytest.approx(expected, rel=1e-9)


def test_every_weighted_score_of_label_sets_agrees_with_scikit_learn(eciton):
    X, y = noisy(4)
    table = X.assign(a=y % 2, b=y // 2, c=(y == 1).astype(int))
    found, truth, shares, by = weighted_run(eciton, table, "labels = ['a', 'b', 'c']")
    labels = np.array([shares.columns.isin(classes.split("@")) for classes in truth.fillna("")])
    expected = {
        "hamming_loss": metrics.hamming_loss(labels, shares >= 0.5, **by),
        "subset_accuracy": metrics.accuracy_score(labels, shares >= 0.5, **by),
        "micro_f1": metrics.f1_score(labels, shares >= 0.5, average="micro", **by),
        "average_precision": metrics.average_precision_score(labels, shares, average="micro", **by),
    }
    # scikit-learn has no interpolated areas.
    assert {name: value for name, value in found.items() if "auprc" not in name} == pytest.approx(expected, abs=1e-9)
