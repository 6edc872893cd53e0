"""Contributions and intervals."""

import io

import numpy as np
import pandas as pd
import pytest
from conftest import command, mixed

import eciton


def sums(explained: pd.DataFrame) -> np.ndarray:
    return explained.sum(axis=1, numeric_only=True).to_numpy()


def test_the_command_gives_the_same_contributions_and_bounds():
    X, y = mixed()
    X, y = X.set_axis(X.index + 5), 2 * X["count"] + 9 * (y == "pine") + np.sin(X.index)
    model = eciton.RuleCommitteeRegressor(members=20, n_jobs=2).fit(X, y.to_numpy())
    model.save("model.json")
    X.to_csv("rows.csv", index=False)
    printed = command("predict", "model.json", "rows.csv", "--explain", "--interval", 0.8)
    theirs = pd.read_csv(io.StringIO(printed)).set_axis(X.index)
    pd.testing.assert_frame_equal(model.explain(X), theirs.iloc[:, 3:], rtol=1e-12)
    assert np.allclose(model.predict_interval(X, 0.8), theirs[["lower", "upper"]], rtol=1e-12)
    with pytest.raises(ValueError, match="a `blend` with `prior` as its one part"):
        eciton.PriorRegressor().fit(X, y.to_numpy()).predict_interval(X)


@pytest.mark.parametrize(
    "model",
    [
        eciton.AntMinerClassifier(ants=10),
        eciton.AntTreeMinerClassifier(iterations=2),
        eciton.ClusScClassifier(),
        eciton.MlpClassifier(epochs=10),
    ],
    ids=lambda model: type(model).__name__,
)
def test_contributions_add_up_to_the_probability_of_a_class(model):
    X, y = mixed()
    explained = model.fit(X, y).explain(X, label="oak")
    assert set(explained["explained"]) == {"probability of oak"}
    shares = model._outputs(X)[:, model._model.classes.index("oak")]
    assert np.allclose(sums(explained), shares, atol=1e-6) and explained["base"].nunique() == 1
    with pytest.raises(ValueError, match="has not learnt the class `elm`"):
        model.explain(X, label="elm")


def test_a_cards_contributions_are_its_points():
    X, y = mixed()
    X = X.rename(columns={"size": "base"})
    model = eciton.ScorecardClassifier().fit(X, y == "oak")
    explained = model.explain(X)
    assert explained.columns[:2].tolist() == ["base", "base_"] and explained["explained"][0] == "points for True"
    assert np.allclose(1 / (1 + np.exp(-sums(explained))), model.predict_proba(X)[:, 1])


@pytest.mark.parametrize("classes", [2, 3])
def test_boosted_trees_add_up_to_raw_scores_and_a_blend_of_them_to_probabilities(classes):
    X, y = mixed()
    y = y if classes == 3 else y == "oak"
    model = eciton.BoostClassifier().fit(X, y)
    scores = np.array([sums(model.explain(X, label)) for label in model.classes_]).T
    odds = np.exp(scores if classes == 3 else scores / 2)
    assert np.allclose(odds / odds.sum(axis=1, keepdims=True), model.predict_proba(X), atol=1e-6)
    parts = [{"kind": "boost"}, {"kind": "scorecard"}, {"kind": "mlp", "epochs": 10}]
    blend = eciton.BlendClassifier(parts=parts).fit(X, y)
    explained = blend.explain(X, blend.classes_[1])
    assert np.allclose(sums(explained), blend.predict_proba(X)[:, 1], atol=1e-12)
    noise = explained.filter(["count", "site"]).abs().sum(axis=1).mean()
    assert explained[["size", "is_old"]].abs().mean().min() > 3 * noise
