"""The regressors."""

import io
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from conftest import REGRESSORS, command, expected_failures, mixed, saved, trained
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator

import eciton


def heights():
    X, y = mixed()
    return X, (2 * X["count"] + 9 * (y == "pine")).rename("height") / 3


def test_each_kind_that_takes_a_number_has_one():
    names = "AcoR AnnCommittee AnnMiner AntMinerReg Blend Boost ClusHmc HmNetwork Mlp Prior RuleCommittee"
    names += " RuleList Scorecard"
    assert sorted(each.__name__ for each in REGRESSORS) == [f"{name}Regressor" for name in names.split()]
    assert not hasattr(eciton, "AntMinerRegClassifier") and "positive" not in eciton.ScorecardRegressor().get_params()


@pytest.mark.filterwarnings("ignore::eciton.Notice")
@pytest.mark.parametrize("kind", REGRESSORS)
def test_it_passes_the_estimator_checks(kind):
    expected = expected_failures(kind())
    results = check_estimator(kind(), expected_failed_checks=expected, on_skip=None)
    assert sum(each["status"] == "passed" for each in results) > 40
    others = {each["check_name"] for each in results if each["status"] != "passed"}
    assert others - {"check_array_api_input"} == set(expected)
    check_dataframe_column_names_consistency(kind.__name__, kind())


@pytest.mark.parametrize("kind", REGRESSORS)
def test_a_data_frame_gives_the_model_of_its_csv_file(kind):
    X, y = heights()
    X.assign(height=y).to_csv("heights.csv", index=False)
    theirs = trained(kind._kind.name, "heights.csv", "--task", "regression", "--seed", 7)
    estimator, loaded = kind(random_state=7, n_jobs=2).fit(X, y), eciton.load("theirs.json")
    assert type(loaded) is kind and saved(estimator) == theirs
    assert saved(clone(loaded).fit(*eciton.read("heights.csv", task="regression"))) == theirs
    text = io.StringIO(command("predict", "theirs.json", "heights.csv"))
    expected, scores = (
        pd.read_csv(text).prediction,
        command("evaluate", "theirs.json", "heights.csv", "--json"),
    )
    for model in (estimator, loaded, pickle.loads(pickle.dumps(estimator))):
        np.testing.assert_array_equal(model.predict(X), expected)
        assert model.evaluate(X, y.to_list()) == json.loads(scores)
        assert model.score(X, y) == pytest.approx(json.loads(scores)["r2"], abs=1e-12)
    assert kind._kind.is_baseline or X.columns[estimator.feature_importances_.argmax()] == "count"


def test_rules_have_their_numbers():
    X, y = heights()
    rules = eciton.RuleListRegressor().fit(X, y).rules()
    assert np.average(rules.prediction, weights=rules.rows) == pytest.approx(y.mean())
    card = eciton.ScorecardRegressor().fit(X, y).rules()
    # Each line rises over its own stretch of the counts, which go from 0 to 8.
    ends = card.conditions.str.extract(r"FOR EACH 1 of count .*\((\d) to (\d)\)").astype(float)
    assert (card.points * (ends[1] - ends[0])).sum() / 8 == pytest.approx(2 / 3, abs=0.05)


@pytest.mark.parametrize(
    ("y", "says"),
    [
        ([1.0, None, 2.0], "row 1 has no number"),
        (pd.array([1, 2, pd.NA]), "row 2 has no number"),
        (np.ma.masked_equal([1, -99, 2], -99), "row 1 has no number"),
        ([1.0, 2.0, np.inf], "in row 2, the target has inf"),
        (["oak", "ash", "oak"], "for classes, use the kind's Classifier"),
        (np.ones((3, 2)), "a number for each row"),
        ([1.0, 2.0], "the table has 3 rows, and 2 have numbers"),
    ],
)
def test_a_bad_y_is_named(y, says):
    with pytest.raises(ValueError, match=says):
        eciton.PriorRegressor().fit([[1], [2], [4]], y)


def test_monotone_is_a_dict_of_columns():
    X, y = heights()
    model = eciton.BoostRegressor(monotone={"count": "down"}, trees=20).fit(X, y)
    assert (model.predict(X.assign(count=X["count"] + 1)) <= model.predict(X)).all()
    assert "never rises as count grows" in model.describe()
