"""`auto`, and the search of any other kind."""

import pickle

import numpy as np
import pandas as pd
import pytest
from conftest import mixed, saved, trained
from sklearn.base import clone

import eciton


def test_auto_gives_the_commands_model():
    X, y = mixed(100)
    X.assign(tree=y).to_csv("mixed.csv", index=False)
    theirs = trained("auto", "mixed.csv", "--set", "evaluations=10", "--inner-folds", 2)
    model = eciton.AutoClassifier(evaluations=10, inner_folds=2, n_jobs=2).fit(X, y)
    loaded = eciton.load("theirs.json")
    assert saved(model) == theirs and loaded.get_params() == clone(model).set_params(n_jobs=None).get_params()
    ants = pickle.loads(pickle.dumps(loaded)).search_
    assert list(ants.index) == list(range(1, 11)) and ants.attrs["metric"] == "log_loss"
    assert ants["best"].equals(ants["score"].cummin().ffill()) and ants["score"].isna().any()


def test_a_constructed_column_counts_for_the_attributes_that_it_is_made_from():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(500, 4)), columns=list("abcd"))
    search = {"search": {"leaves": [2, 3]}, "search_columns": "construct", "search_evaluations": 12, "inner_folds": 2}
    model = eciton.BoostRegressor(members=1, trees=40, **search).fit(X, X["a"] * X["c"])
    (chosen,) = model.search_[model.search_["chosen"]].itertuples()
    assert "a * c" in chosen.constructed and chosen.param_leaves in (2, 3)
    contributions = model.explain(X).drop(columns="explained")
    np.testing.assert_allclose(contributions.sum(axis=1), model.predict(X), atol=1e-4)
    tree = eciton.ClusHmcRegressor(search_columns="construct", search_evaluations=8).fit(X, X["a"] * X["c"])
    assert all(own.feature_importances_[[0, 2]].sum() > 0.9 for own in (model, tree))
    with pytest.raises(AttributeError, match="no search"):
        _ = eciton.PriorRegressor().fit(X, X["a"]).search_
