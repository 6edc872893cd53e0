"""What is made of X and y, and what is refused."""

import re
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import mixed, saved, trained
from scipy import sparse
from sklearn.exceptions import NotFittedError
from sklearn.metrics import accuracy_score

import eciton
from eciton import ClusHmcClassifier as Tree

STEPS = np.repeat([0.0, 1, 2], 20).reshape(-1, 1)


@pytest.mark.parametrize(
    "labels",
    [
        np.array([2, 10, -1], "i1"),
        np.array([1.0, 20.0, 3.0], "f4"),
        np.array(["b", "10", "9"]),
        np.array([b"x", b"y", b"z"]),
        np.array([True, False, True]),
        np.array([2**63, 1, 2], "u8"),
        np.array(["e\u0301", " padded", "1.0"], object),
    ],
)
def test_labels_keep_their_type(labels):
    y = labels.repeat(20)
    for form in (y, pd.Series(y), y.tolist()):
        model = Tree().fit(STEPS, form)
        np.testing.assert_array_equal(model.classes_, np.unique(y))
        assert (
            model.predict(STEPS).tolist()
            == y.tolist()
            == model.classes_[model.predict_proba(STEPS).argmax(axis=1)].tolist()
        )
        assert set(model.rules()["prediction"]) == set(labels.tolist())
    assert Tree().fit(STEPS, y).predict(STEPS).dtype == y.dtype


@pytest.mark.parametrize(("labels", "kind"), [([2, 10, -1], "i"), ([True, False, True], "b"), (["01", "2", "3"], "O")])
def test_a_loaded_model_has_the_type_that_its_classes_spell(labels, kind):
    y = np.repeat(labels, 20)
    Tree().fit(STEPS, y).save("model.json")
    predictions = eciton.load("model.json").predict(STEPS)
    assert predictions.dtype.kind == kind and predictions.tolist() == y.tolist()


def test_the_columns_of_an_indicator_matrix_keep_their_order():
    X = np.tile(np.arange(12.0), 15).reshape(-1, 1)
    Y = (X == np.arange(12)).astype("u1")
    for form in (Y, Y.tolist(), sparse.csc_array(Y), pd.DataFrame(Y, columns=list("lkjihgfedcba"))):
        model = eciton.ClusScClassifier().fit(X, form)
        np.testing.assert_array_equal(model.predict(X), Y)
        assert model.score(X, form) == 1
    assert list(model.classes_) == list("lkjihgfedcba") and model.predict(X).dtype == "u1"
    eciton.ClusScClassifier().fit(X, Y).save("model.json")
    np.testing.assert_array_equal(eciton.load("model.json").predict(X), Y)


def test_the_score_of_a_set_of_labels_is_scikit_learns():
    X, y = mixed()
    Y, weights = np.column_stack([y == "oak", X["count"] > 4, np.arange(len(y)) % 3 == 0]), np.arange(len(y))
    model = Tree().fit(X, Y)
    assert 0.3 < model.score(X, Y, weights) == accuracy_score(Y, model.predict(X), sample_weight=weights) < 0.9
    lists = [set(np.flatnonzero(row)) for row in Y]
    assert model.score(X, lists) == model.score(X, Y) and model.score(X, [row | {7} for row in lists]) == 0


def test_a_prediction_in_a_hierarchy_has_its_ancestors():
    y = [[11]] * 20 + [[12, 2]] * 20 + [[2]] * 20
    for edges in ([(1, 11), (1, 12), (None, 2)], pd.DataFrame({"child": [11, 12, 2], "parent": [1, 1, None]})):
        model = Tree(hierarchy=edges).fit(STEPS, y)
        assert model.classes_.tolist() == [1, 2, 11, 12]
        assert model.predict(STEPS[::20]).tolist() == [[1, 0, 1, 0], [1, 1, 0, 1], [0, 1, 0, 0]]


def test_later_columns_are_read_as_the_model_has_them():
    Path("codes.csv").write_text("code,flag,x,class\n" + "1,TRUE,0.5,a\n2,FALSE,1.5,b\n2,TRUE,1.5,c\n" * 10)
    trained("clus-hmc", "codes.csv", "--type", "code=nominal")
    X = pd.DataFrame({"code": [1.0, 2.0, 2.0], "flag": [True, False, True], "x": ["0.5", " 1.5", "1.5"]})
    assert eciton.load("theirs.json").predict(X).tolist() == ["a", "b", "c"]


def test_a_masked_cell_and_none_are_missing():
    X, y = mixed()
    numbers = X[["size", "count"]].to_numpy()
    expected = saved(Tree().fit(numbers, y))
    assert saved(Tree().fit(np.ma.masked_equal(np.nan_to_num(numbers, nan=99), 99), y)) == expected
    assert saved(Tree().fit(np.where(np.isnan(numbers), None, numbers).tolist(), y)) == expected


def test_a_list_of_rows_keeps_its_numbers_beside_its_text():
    X, y = mixed()
    rows = X[["count", "soil"]].fillna("none").to_numpy().tolist()
    assert re.search(r"column2 = sand", Tree().fit(rows, y).describe())
    assert b'{"name":"column1","values":null,' in saved(Tree().fit(rows, y))


def notices(work):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        work()
    assert all(each.category is eciton.Notice and each.filename == __file__ for each in caught)
    return "\n".join(str(each.message) for each in caught)


def test_notices_are_warnings_at_the_users_line():
    X, y = mixed()
    model = Tree().fit(X, y)
    for work, says in [
        (lambda: Tree().fit(X.assign(id=range(len(X))), y), "the column `id` is an identifier"),
        (lambda: Tree().fit(X.assign(soil=X["soil"].fillna("?")), y), "the column `soil` has `?` as a value"),
        (lambda: Tree().fit(X.astype({"count": str}), y), "the column `count` has numbers as text"),
        (lambda: Tree().fit(X, np.arange(len(y)) // 2), "the target looks continuous, with 100 values in 200 rows"),
        (lambda: Tree(level_weight=0.5).fit(X, y), "`level_weight` does nothing"),
        (lambda: model.predict(X.assign(soil="chalk")), "read as missing: `soil` (200, such as `chalk`)"),
        (lambda: model.evaluate(X, y.replace("oak", "elm")), "classes never seen in training, such as `elm`"),
    ]:
        assert says in notices(work)
    assert not notices(lambda: Tree().fit(X.astype({"count": "category"}), y).predict(X))
    with pytest.warns(eciton.Notice):
        np.testing.assert_array_equal(
            model.predict_proba(X.assign(soil="chalk")), model.predict_proba(X.assign(soil=None))
        )


X, Y = mixed(60)
PAIRS = [["a", "b"]] * 60


@pytest.mark.parametrize(
    ("estimator", "rows", "truth", "says"),
    [
        (Tree(), X.assign(size=[0] * 59 + [np.inf]), Y, "the column `size` is infinite in row 59"),
        (Tree(), X.assign(size=1j), Y, "the column `size` has the type complex"),
        (Tree(), X.assign(size=PAIRS), Y, "the column `size` has a cell of another type"),
        (Tree(), X.set_axis(list("abcab"), axis=1), Y, "2 columns are named `a`"),
        (Tree(), X.rename(columns={"size": 0}), Y, "only some columns' names are text"),
        (Tree(), sparse.csr_array((60, 10**9)), Y, "past the limit of 100000 columns"),
        (Tree(), sparse.csr_array((10**6, 10**4)), np.arange(10**6) % 2, "and 5000000000 cells"),
        (Tree(), X, Y[:-1], "the table has 60 rows, and 59 have classes"),
        (Tree(), X, Y.where(Y.index != 3), "row 3 has no class"),
        (Tree(), X, Y.where(Y.index != 3, " "), "row 3 has no class"),
        (Tree(), X, Y.where(Y.index != 3, "ash "), "the classes `ash` and `ash ` would be one"),
        (Tree(), X, ["a", 1] * 30, "the labels must be all text or all numbers"),
        (Tree(), X, np.linspace(0, 1, 60), "the target looks continuous"),
        (Tree(), X, ["a"] * 60, "all rows have the same class"),
        (Tree(), X, np.full((60, 2), 2), "it must be an indicator matrix"),
        (Tree(), X, np.zeros((60, 2)), "no row has any label"),
        (Tree(), X, [*PAIRS[1:], "a"], "row 59 has `a`, and the first row a list of labels"),
        (Tree(), X, [[], *PAIRS[2:], [None]], "row 59 has a missing label"),
        (
            eciton.MlpClassifier(),
            X,
            PAIRS,
            "a set of labels, which `mlp` cannot learn; these can: scorecard, auto, blend",
        ),
        (Tree(hierarchy=[("a", "c")]), X, PAIRS, "`b` is not a class of the hierarchy"),
        (Tree(hierarchy=[("a", "b")]), X, [[], *PAIRS[1:]], "row 0 has no class"),
        (Tree(hierarchy=[("a", "b"), ("b", "a")]), X, PAIRS, "the hierarchy has a cycle"),
        (Tree(hierarchy={"b": "a"}), X, PAIRS, "`hierarchy` takes pairs of a parent and a child"),
        (Tree(hierarchy=["ab"]), X, PAIRS, "`hierarchy` takes pairs of a parent and a child"),
        (Tree(hierarchy="absent.obo"), X, PAIRS, "absent.obo: No such file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_data_is_refused_with_its_cause(estimator, rows, truth, says):
    with pytest.raises(ValueError, match=re.escape(says)):
        estimator.fit(rows, truth)
    with pytest.raises(NotFittedError):
        estimator.predict(X)


def test_a_fit_that_fails_leaves_the_last_model_whole():
    model = Tree().fit(X, Y)
    before = model.predict(X)
    with pytest.raises(ValueError, match="infinite"):
        model.fit([[np.inf], [0]], [0, 1])
    np.testing.assert_array_equal(model.predict(X), before)
    with pytest.raises(ValueError, match="the column `size` has `big`, and the model takes it as numeric"):
        model.predict(X.assign(size="big"))
