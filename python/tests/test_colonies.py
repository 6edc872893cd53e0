"""Colonies and learners of one's own, alone."""

import pickle
import runpy
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, command, mixed
from sklearn.base import RegressorMixin, clone
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import BaggingClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import check_estimator

import eciton

EXAMPLES = ROOT / "examples/colonies"
AntSelection = runpy.run_path(EXAMPLES / "selection.py")["AntSelection"]
PricedAntMiner = runpy.run_path(EXAMPLES / "pruning.py")["PricedAntMiner"]
AnnMiner = runpy.run_path(EXAMPLES / "topologies.py")["AnnMiner"]


class Ones(eciton.Colony):
    """The best of its solutions has all bits set."""

    bits: int = 30
    ants = 8

    def choices(self, data):
        return self.bits, 2

    def build(self, data, pheromone, random):
        return random.random(self.bits) < pheromone[:, 1] / pheromone.sum(axis=1)

    def quality(self, data, solution):
        return solution.mean()

    def model(self, data, best):
        return DummyClassifier().fit(data.X, data.y)


class Stump(eciton.Learner):
    """A task for each term."""

    takes_weights = True

    def prepare(self, data):
        return eciton.Terms(data, bins=8)

    def start(self, terms, seed):
        return {"tasks": len(terms), "best": None}

    def phase(self, state):
        return state["tasks"]

    def task(self, terms, state, task):
        return self.merit(terms.counts([task])) + self.merit(terms.counts([-1]) - terms.counts([task]))

    def merit(self, counts):
        return counts @ counts / max(counts.sum(), 1e-9)

    def merge(self, terms, state, answers):
        return {"tasks": 0, "best": (int(np.argmax(answers)), None, None)}

    def finish(self, terms, state):
        return terms.tree(state["best"])


class NumberStump(RegressorMixin, Stump):
    def merit(self, counts):
        return counts[1] ** 2 / max(counts[0], 1e-9)


def test_the_examples_are_short():
    lines = {name: len((EXAMPLES / f"{name}.py").read_text().splitlines()) for name in ("selection", "pruning")}
    assert lines["selection"] <= 50 and lines["pruning"] <= 80


@pytest.mark.parametrize("policy", ["rank", "ant-system", "max-min"])
def test_each_policy_beats_no_pheromone(policy):
    X, y = eciton.read("iris.csv")
    led, blind = (Ones(policy=policy, evaluations=800, alpha=alpha).fit(X, y).trace_ for alpha in (1, 0))
    assert led["mean"].tail(10).mean() > 0.7 and blind["mean"].tail(10).mean() < 0.55
    assert len(led) == 100 and led["best"].is_monotonic_increasing


@pytest.mark.parametrize("bits", [1, 2, 4])
def test_the_limits_of_max_min_leave_room_on_a_small_graph(bits):
    trace = Ones(bits=bits, policy="max-min", evaluations=800).fit(*eciton.read("iris.csv")).trace_
    assert trace["mean"].tail(50).mean() > 0.65


def test_a_learner_without_weights_is_bagged_by_drawing_rows():
    X, y = eciton.read("wine.csv")
    assert BaggingClassifier(PricedAntMiner(), 3, random_state=1).fit(X, y).score(X, y) > 0.85


@pytest.mark.parametrize("budget", [1, 8, 9, 100])
def test_no_colony_passes_its_budget_by_an_iteration(budget):
    X, y = eciton.read("wine.csv")
    assert budget <= Ones(evaluations=budget, convergence=1).fit(X, y).evaluations_ < budget + 8
    assert 0 < PricedAntMiner(evaluations=budget, ants=8).fit(X, y).evaluations_ < budget + 8


def test_annotated_attributes_are_parameters_and_a_new_default_counts():
    colony = clone(Ones(bits=5, evaporation=0.5))
    assert (colony.bits, colony.ants, colony.evaporation) == (5, 8, 0.5) and "takes_weights" not in Stump().get_params()
    search = GridSearchCV(PricedAntMiner(), {"price": [0.005, 5]}, cv=3).fit(*eciton.read("wine.csv"))
    assert search.best_score_ > 0.8 and search.best_estimator_.sizes_["rules"] > 2


@pytest.mark.filterwarnings("ignore::eciton.Notice")
def test_a_learner_passes_the_estimator_checks():
    class Deeper(Stump):
        takes_weights = False

    weak = "One test cannot tell three classes apart."
    unequal = "Only the ratios of weights count."
    expected = {"check_classifiers_train": weak}
    expected |= {f"check_sample_weight_equivalence_on_{form}_data": unequal for form in ("dense", "sparse")}
    results = check_estimator(Stump(), expected_failed_checks=expected, on_skip=None)
    assert sum(each["status"] == "passed" for each in results) > 40
    with pytest.raises(ValueError, match="takes_weights = True"):
        Deeper().fit([[0], [1], [2]], [0, 1, 1], sample_weight=[1, 2, 3])


@pytest.mark.parametrize(("kind", "word"), [(PricedAntMiner, "IF "), (Stump, "size"), (AnnMiner, "connections")])
def test_rules_trees_and_networks_are_shown_saved_and_exported(kind, word):
    X, y = mixed()
    X = X if kind is not Stump else X[["size"]]
    learner = kind().fit(X, y)
    learner.save("mine.json")
    learner.export("mine.onnx")
    assert word in learner.describe() and learner.describe() == command("show", "mine.json")
    assert learner.score(X, y) > (0.5 if kind is Stump else 0.75)
    for other in (eciton.load("mine.json"), pickle.loads(pickle.dumps(learner.model_))):
        np.testing.assert_array_equal(other.predict_proba(X), learner.predict_proba(X))
    if kind is not AnnMiner:
        learner.export("mine.py")
        rows = X.astype(object).where(X.notna(), None).to_dict("records")
        assert list(map(runpy.run_path("mine.py")["predict"], rows)) == list(learner.predict(X))


def test_any_other_model_predicts_and_is_scored():
    X, y = mixed()
    colony = AntSelection(iterations=3, ants=4).fit(X, y)
    assert colony.score(*mixed(seed=1)) > 0.8 and set(colony.predict(X)) == set(y) and colony.evaluations_ == 12
    scores = colony.evaluate(X, y)
    assert scores["accuracy"] == pytest.approx(colony.score(X, y)) and 3 <= scores["columns"] <= 5
    assert pickle.loads(pickle.dumps(colony._inner)).score(X, y) == pytest.approx(scores["accuracy"])
    with pytest.raises(TypeError, match="only rules, a tree or a network"):
        colony.save("mine.json")


def test_the_references_learner_runs():
    names = {"eciton": eciton}
    exec((ROOT / "docs/colony-parts.md").read_text().split("```python")[1].split("```")[0], names)  # noqa: S102
    X, y = eciton.read("breast-cancer.csv")
    assert names["Stump"]().fit(X, y).score(X, y) > 0.9


def test_a_number_and_a_hierarchy_are_learnt():
    X, y = eciton.read("diabetes.csv", task="regression")
    assert NumberStump().fit(X, y).score(X, y) > 0.25
    X, Y = eciton.read("generated-hierarchy.arff")
    assert Stump().fit(X, Y).score(X, Y) > eciton.PriorClassifier().fit(X, Y).score(X, Y)


@pytest.mark.parametrize(
    ("members", "says"),
    [
        ({"ants": 0}, "`ants` cannot be 0"),
        ({"policy": "best"}, "`policy` is an unknown variant `best`"),
        ({"policy": "max-min", "quality": lambda *_: -1}, "none may be below 0"),
        ({"quality": lambda *_: np.nan}, "`quality` must be one finite number"),
        ({"trail": lambda *_: [1, 2]}, "one of 2 options for each of 30 decisions"),
        ({"build": lambda _, data, pheromone, random: pheromone.fill(2)}, "read-only"),
        ({"update": lambda _, pheromone, iteration: pheromone * 2}, "in place"),
        ({"update": lambda _, pheromone, iteration: pheromone.fill(-1)}, "negative"),
        ({"sizes": lambda *_: {"accuracy": 5}}, "no score's"),
        (
            {"model": lambda _, data, best: DummyClassifier().fit(data.X, np.take(data.classes, data.y))},
            "fit it on `data.y`",
        ),
        ({"model": lambda *_: None}, "must be an `eciton.Model`"),
    ],
)
def test_a_mistake_is_named(members, says):
    X, y = eciton.read("iris.csv")
    with pytest.raises((ValueError, TypeError), match=says):
        type("Wrong", (Ones,), members)().fit(X, y).predict(X)
    assert not list(Path().glob("*.json"))
