"""`sample_weight`, `class_weight` and `groups`."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from conftest import CLASSES, REGRESSORS, mixed, saved, trained
from sklearn import metrics
from sklearn.ensemble import BaggingClassifier
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.validation import has_fit_parameter

import eciton
from eciton import ScorecardClassifier as Card

X, Y = mixed(120)
WEIGHTS = np.random.default_rng(1).integers(0, 5, len(Y)) / 2


def truth_for(kind):
    return X["count"].rename("height") / 3 + (Y == "pine") if kind in REGRESSORS else Y


@pytest.mark.parametrize("kind", CLASSES + REGRESSORS)
def test_equal_weights_are_none_and_others_are_used_or_refused(kind):
    y = truth_for(kind)
    plain = saved(kind().fit(X, y))
    assert saved(kind().fit(X, y, np.ones(len(y)))) == saved(kind().fit(X, y, sample_weight=2.5)) == plain
    assert has_fit_parameter(kind(), "sample_weight") == kind._kind.takes_weights
    if kind._kind.takes_weights:
        assert saved(kind().fit(X, y, WEIGHTS + 0.5)) != plain
    else:
        with pytest.raises(ValueError, match=f"row weights, which `{kind._kind.name}` cannot learn from; these can: "):
            kind().fit(X, y, WEIGHTS)


@pytest.mark.parametrize("kind", [Card, eciton.MlpClassifier, eciton.RuleListRegressor])
def test_weights_give_the_commands_model(kind):
    y, task = truth_for(kind), "regression" if kind in REGRESSORS else "classification"
    X.assign(w=WEIGHTS, truth=y).to_csv("weighted.csv", index=False)
    theirs = trained(kind._kind.name, "weighted.csv", "--weight", "w", "--task", task)
    for form in (WEIGHTS, WEIGHTS.tolist(), pd.Series(WEIGHTS), pl.Series(WEIGHTS), 4 * WEIGHTS):
        assert saved(kind().fit(X, y.rename("truth"), form)) == theirs
    with pytest.warns(eciton.Notice, match="with a weight of 0"):
        read = eciton.read("weighted.csv", weight="w", task=task, return_weights=True)
    assert saved(kind().fit(*read)) == theirs


def test_the_weights_of_a_file_are_never_dropped_in_silence():
    head = "@relation r\n@attribute x numeric\n@attribute c {a,b}\n@data\n"
    Path("weighted.arff").write_text(head + "1,a,{3}\n2,b\n2,a,{0.5}\n")
    assert eciton.read("weighted.arff", return_weights=True)[2].tolist() == [3, 1, 0.5]
    assert eciton.read("iris.csv", return_weights=True)[2].tolist() == [1] * 150
    with pytest.warns(eciton.Notice, match="return_weights=True"):
        assert len(eciton.read("weighted.arff")) == 2


def test_a_row_of_weight_zero_is_left_out_by_any_kind():
    kept = WEIGHTS > 0
    assert saved(eciton.AntMinerClassifier().fit(X, Y, kept)) == saved(
        eciton.AntMinerClassifier().fit(X[kept], Y[kept])
    )


def test_a_class_of_weight_zero_keeps_its_column():
    y = Y.map({"ash": 1, "oak": 2, "pine": 10})
    model = Card(class_weight={2: 0}).fit(X, y)
    assert model.classes_.tolist() == [1, 2, 10] and not model.predict_proba(X)[:, 1].any()
    assert saved(model) == saved(Card().fit(X[y != 2], y[y != 2]))
    assert eciton.load("ours.json").predict(X).tolist() == model.predict(X).tolist()


@pytest.mark.parametrize("class_weight", ["balanced", {"oak": 4}, {"oak": 2, "ash": 1, "pine": 0.5, "elm": 9}])
def test_class_weight_is_scikit_learns(class_weight):
    weights = compute_sample_weight(class_weight, Y)
    assert (
        saved(Card(class_weight=class_weight).fit(X, Y)) == saved(Card().fit(X, Y, weights)) != saved(Card().fit(X, Y))
    )


def test_class_weight_multiplies_sample_weight():
    shares = eciton.PriorClassifier(class_weight={"oak": 3}).fit(X, Y, WEIGHTS).predict_proba(X)[0]
    totals = pd.Series(WEIGHTS).groupby(Y).sum() * [1, 3, 1]
    np.testing.assert_allclose(shares, totals / totals.sum())
    np.testing.assert_allclose(
        eciton.PriorClassifier(class_weight="balanced").fit(X, Y, WEIGHTS).predict_proba(X), 1 / 3
    )


def test_scores_are_weighted():
    model, numbers = Card().fit(X[:30], Y[:30]), truth_for(REGRESSORS[0])
    expected = metrics.accuracy_score(Y, model.predict(X), sample_weight=WEIGHTS)
    assert model.score(X, Y, WEIGHTS) == expected == pytest.approx(model.evaluate(X, Y, WEIGHTS)["accuracy"])
    assert expected != model.score(X, Y)
    model = eciton.RuleListRegressor().fit(X[:30], numbers[:30])
    expected = metrics.r2_score(numbers, model.predict(X), sample_weight=WEIGHTS)
    assert model.score(X, numbers, WEIGHTS) == expected == pytest.approx(model.evaluate(X, numbers, WEIGHTS)["r2"])


def test_in_the_score_of_a_hierarchy_a_weight_counts_as_copies():
    X, y = eciton.read("generated-hierarchy.arff")
    model, copies = eciton.ClusHmcClassifier().fit(X, y), np.arange(len(X)) % 3
    rows = X.index.repeat(copies)
    expected = model.evaluate(X.loc[rows], y.loc[rows])
    found = model.evaluate(X, y, copies)
    assert all(found[name] == pytest.approx(expected[name]) for name in ("average_precision", "fmax", "hierarchical_f"))
    assert model.score(X, y, copies) == found["auprc"] != model.score(X, y)


def test_importances_are_weighted():
    rows = np.random.default_rng(0).normal(size=(600, 2))
    is_first = np.arange(len(rows)) % 2 == 0
    y = np.where(is_first, rows[:, 0], rows[:, 1]) > 0
    for column, are_heavy in enumerate([is_first, ~is_first]):
        assert Card().fit(rows, y, np.where(are_heavy, 50, 1)).feature_importances_[column] > 0.9


def test_a_group_is_never_held_out_in_part():
    """Each group is six copies of a row with a noisy class, so the first column only helps to memorise."""
    random = np.random.default_rng(0)
    groups = np.repeat(np.arange(100), 6)
    rows, noise = random.normal(size=(100, 2))[groups], random.random(100)[groups]
    y = (rows[:, 1] > 0) ^ (noise < 0.25)
    tree = eciton.ClusHmcClassifier(min_rows=1, f_test=1)
    parted, whole = (tree.fit(rows, y, groups=each).feature_importances_[0] for each in (None, groups))
    assert parted > 0.25 and whole < parted / 2
    assert tree.fit(rows, y, groups=[f"site {-each}" for each in groups]).feature_importances_[0] == whole
    X, y = pd.DataFrame(rows, columns=["a", "b"]), pd.Series(y, name="c")
    X.assign(site=groups, c=y).to_csv("sites.csv", index=False)
    theirs = trained("clus-hmc", "sites.csv", "--group", "site")
    assert saved(eciton.ClusHmcClassifier().fit(X, y, groups=groups)) == theirs


def test_bagging_draws_rows_for_a_kind_that_takes_no_weights():
    rows = X[["size", "count", "is_old"]].to_numpy(float)
    assert BaggingClassifier(eciton.AntMinerClassifier(), 3, random_state=0).fit(rows, Y).score(rows, Y) > 0.6


@pytest.mark.parametrize(
    ("weights", "says"),
    [
        (np.where(Y.index == 3, -1, 1), "`sample_weight` is -1 in row 3"),
        (np.where(Y.index == 3, np.inf, 1), "`sample_weight` is inf in row 3"),
        (np.where(Y.index == 3, np.nan, 1), "`sample_weight` is missing in row 3"),
        (np.ma.masked_equal(Y.index, 3), "`sample_weight` is missing in row 3"),
        ([None] * 120, "`sample_weight` is missing in row 0"),
        (0 * WEIGHTS, "all weights in `sample_weight` are zero"),
        (WEIGHTS[1:], "each of the 120 rows, and has the shape (119,)"),
        (np.ones((120, 1)), "has the shape (120, 1)"),
        ("balanced", "has the shape ()"),
        (Y, "must hold real numbers"),
        (WEIGHTS * 1j, "must hold real numbers"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_weights_are_refused(weights, says):
    model = eciton.PriorClassifier().fit(X, Y)
    for work in (model.fit, model.score, model.evaluate):
        with pytest.raises(ValueError, match=re.escape(says)):
            work(X, Y, weights)


@pytest.mark.parametrize(
    ("estimator", "given", "says"),
    [
        (eciton.HmAntMinerClassifier(class_weight=0.75), {}, "`level_weight`"),
        (Card(class_weight="equal"), {}, 'it takes "balanced", a dict or None'),
        (Card(class_weight={"elm": 2}), {}, "`class_weight` has 'elm', which is no class"),
        (Card(class_weight={"oak": -2}), {}, "`class_weight` is -2 for 'oak'"),
        (Card(class_weight={"oak": 0, "ash": 0, "pine": 0}), {}, "all weights are zero"),
        (Card(class_weight="balanced"), {"y": pd.get_dummies(Y)}, "`class_weight` needs one class a row"),
        (Card(class_weight="balanced"), {"y": Y[1:]}, "the table has 120 rows, and 119 have classes"),
        (eciton.AntMinerClassifier(class_weight="balanced"), {}, "which `ant-miner` cannot learn from"),
        (Card(), {"sample_weight": Y == "oak"}, "above 0 have the same class"),
        (Card(), {"groups": [1, 2]}, "`groups` must have one value for each of the 120 rows"),
        (Card(), {"groups": ["a", np.nan] * 60}, "`groups` is missing in row 1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_class_weights_and_groups_are_refused(estimator, given, says):
    with pytest.raises(ValueError, match=re.escape(says)):
        estimator.fit(**{"X": X, "y": Y} | given)
