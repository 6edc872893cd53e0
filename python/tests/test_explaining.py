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
    theirs = pd.read_csv(io.StringIO(printed), float_precision="round_trip").set_axis(X.index)
    pd.testing.assert_frame_equal(model.explain(X), theirs.iloc[:, 3:], check_exact=True)
    assert np.array_equal(model.predict_interval(X, 0.8), theirs[["lower", "upper"]])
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
    assert np.allclose(sums(explained), shares, atol=1e-6) and explained["soil"].abs().max() > 0
    with pytest.raises(ValueError, match="has not learnt the class `elm`"):
        model.explain(X, label="elm")


def test_a_cards_contributions_are_its_points():
    X, y = mixed()
    X = X.rename(columns={"size": "base"})
    model = eciton.ScorecardClassifier().fit(X, y == "oak")
    explained = model.explain(X)
    assert explained.columns[:2].tolist() == ["base", "base_"] and explained["explained"][0] == "points for True"
    assert np.allclose(1 / (1 + np.exp(-sums(explained))), model.predict_proba(X)[:, 1])
