"""Scores against scikit-learn, and tests against scipy."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT
from scipy import stats
from sklearn import metrics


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
