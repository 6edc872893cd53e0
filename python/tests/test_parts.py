"""`Terms` and `Networks`, against plain NumPy and the built-in kinds."""

import numpy as np
import pytest
from conftest import mixed
from scipy.stats import entropy
from sklearn.dummy import DummyClassifier

import eciton


def data_of(X, y, weights=None):
    class Spy(eciton.Learner):
        takes_weights = True

        def start(self, data, seed):
            seen.append(data)

        def phase(self, state):
            return 0

        def finish(self, data, state):
            return DummyClassifier()

    seen = []
    Spy().fit(X, y, weights)
    return seen[0]


def holds(terms, term):
    """By its words alone."""
    name, sign, value = terms.names[term].split(" ", 2)
    column = terms.data.names.index(name)
    cells, values = terms.data.X[:, column], terms.data.values[column]
    return cells == values.index(value) if values else (cells <= float(value) if sign == "<=" else cells > float(value))


@pytest.mark.parametrize("heaviest", [1, 3])
def test_coverage_and_counts_are_those_of_the_words(heaviest):
    random = np.random.default_rng(1)
    X, y = mixed()
    terms = eciton.Terms(data_of(X.round(2), y, random.integers(1, heaviest + 1, len(y))), bins=8)
    rules, rows = random.integers(-1, len(terms), (4, 25, 3)), random.random(len(y)) < 0.7
    expected = np.array(
        [
            [np.all([rows, *(holds(terms, term) for term in rule if term >= 0)], axis=0) for rule in some]
            for some in rules
        ]
    )
    np.testing.assert_array_equal(terms.covers(rules, rows), expected)
    by_class = np.eye(3)[terms.data.y] * (terms.data.weights[:, None] if heaviest > 1 else 1)
    np.testing.assert_allclose(terms.counts(rules, rows), expected @ by_class)
    np.testing.assert_array_equal(terms.covers([[0], [], [2, 40 % len(terms)]])[1], True)
    for wrong, says in [([len(terms)], "there is no term"), ([0.5], "numbers of its terms")]:
        with pytest.raises(ValueError, match=says):
            terms.counts(wrong)
    with pytest.raises(ValueError, match="a boolean for each"):
        terms.counts([0], rows=[3, 4])
    if heaviest > 1:
        with pytest.raises(ValueError, match="no row weights"):
            terms.prune([0])


def test_a_cut_leaves_the_least_entropy():
    terms = eciton.Terms(data_of(*eciton.read("wine.csv")), bins=0)
    for column, cut in enumerate(terms.cuts()):
        sides = terms.counts(np.flatnonzero(terms.columns == column).reshape(-1, 2, 1))
        spread = (entropy(sides, axis=2) * sides.sum(axis=2)).sum(axis=1)
        assert cut == np.flatnonzero(terms.columns == column)[2 * spread.argmin()]
    assert len(terms.candidates()) == 2 * 13


def test_an_ant_builds_the_same_rule_in_any_batch_and_pruning_helps():
    terms = eciton.Terms(data_of(*eciton.read("wine.csv")))
    weights = np.where(terms.columns == 0, 0, 1)
    rules = terms.build(weights, eciton.Ants(range(50)), min_rows=12)
    for seed, rule in enumerate(rules):
        rule = rule[rule >= 0]
        assert list(rule) == list(terms.build(weights, eciton.Ants([seed]), min_rows=12)[0])
        assert 0 not in terms.columns[rule] and len(set(terms.columns[rule])) == len(rule) > 0
    assert terms.counts(rules).sum(axis=1).min() >= 12
    whole, back, greedy = (terms.prune(rules, quality="laplace", pruner=own) for own in ("none", "backtrack", "greedy"))
    counts = terms.counts(greedy[0])
    np.testing.assert_allclose(greedy[1], (counts.max(axis=1) + 1) / (counts.sum(axis=1) + 3))
    assert (back[1] >= whole[1]).all() and greedy[1].mean() > back[1].mean() > whole[1].mean()
    np.testing.assert_array_equal(terms.prune(rules, None, "(tp + 1) / (rows + classes)", "greedy")[0], greedy[0])


def test_a_network_keeps_its_topology_and_trains_the_same_in_any_batch():
    networks = eciton.Networks(data_of(*eciton.read("iris.csv")), hidden=3, ant_epochs=40)
    assert (networks.inputs, networks.hidden, networks.outputs, len(networks.connections)) == (4, 3, 3, 12 + 3 + 21)
    topologies = eciton.Ants(range(20)).uniform(36) < 0.7
    trained, qualities = networks.train(topologies, eciton.Ants(range(20), shared=5))
    np.testing.assert_array_equal([own.connected for own in trained], topologies)
    alone, (quality,) = networks.train(topologies[7:8], eciton.Ants([7], shared=5))
    assert quality == qualities[7] and alone[0].weights.tobytes() == trained[7].weights.tobytes()
    assert networks.train(topologies[7:8], eciton.Ants([7]), parent=trained[7])[1][0] > quality
    with pytest.raises(TypeError, match="no setting `ants`"):
        eciton.Networks(networks.data, ants=3)
