"""What y says reaches the model, and comes back as scikit-learn expects it."""

import warnings

import numpy as np
import pandas as pd
import pytest
from conftest import REPORTED, saved, trained
from sklearn.model_selection import KFold, cross_val_predict

import eciton


def test_an_indicator_matrix_can_be_summed():
    X, y = eciton.read("generated-hierarchy.arff")
    saved(eciton.PriorClassifier().fit(X, y))
    for marks in (y.to_numpy(), eciton.load("ours.json").predict(X)):
        assert (marks.T @ marks).max() > 127


def test_cross_val_predict_keeps_the_hierarchy():
    X, y = eciton.read("generated-hierarchy.arff")
    found = cross_val_predict(eciton.ClusHscClassifier(), X, y, cv=KFold(2), method="predict_proba")
    for train, test in KFold(2).split(X):
        model = eciton.ClusHscClassifier().fit(X.iloc[train], y.iloc[train])
        np.testing.assert_array_equal(found[test], model.predict_proba(X.iloc[test]))


def test_cross_val_predict_takes_a_positive_class():
    X, y = eciton.read("breast-cancer.csv")
    plain, model = eciton.ClusHmcClassifier(), eciton.ClusHmcClassifier(positive="malignant", threshold=0.2)
    np.testing.assert_array_equal(*(cross_val_predict(each, X, y, method="predict_proba") for each in (plain, model)))
    with pytest.raises(ValueError, match="`malignant` is in no row"):
        model.fit(X, y.cat.codes).predict(X)


def test_a_masked_class_is_not_learnt():
    with pytest.raises(ValueError, match="row 1 of y is masked"):
        eciton.PriorClassifier().fit([[1], [2], [3]], np.ma.masked_array([0, 1, 1], [False, True, False]))
    with pytest.raises(ValueError, match="row 1"):
        eciton.PriorRegressor().fit([[1], [2], [3]], np.ma.masked_array([0.5, 1, 1], [False, True, False]))
    for kind in (eciton.PriorClassifier, eciton.PriorRegressor):
        with pytest.raises(ValueError, match="row 1 of y is masked"):
            kind().fit([[1], [2]], [0, 1]).score([[1], [2]], np.ma.masked_array([0, 1], [False, True]))


@pytest.mark.parametrize("labels", [[10, 2], ["10", "2"], [-1, -2]])
def test_a_tie_goes_as_argmax_does(labels):
    model = eciton.PriorClassifier().fit([[0], [0]], labels)
    saved(model)
    for each in (model, eciton.load("ours.json")):
        assert each.predict([[0]])[0] == each.classes_[each.predict_proba([[0]]).argmax()] and list(
            each.classes_
        ) == sorted(labels)


def test_an_identifier_is_left_out_as_in_a_file():
    X = pd.read_csv(REPORTED / "identifier.csv")
    y = X.pop("y")
    with pytest.warns(eciton.Notice, match="`patient_no` is an identifier"):
        model = eciton.ClusHmcClassifier().fit(X, y)
    assert saved(model) == trained("clus-hmc", REPORTED / "identifier.csv") and model.score(X, y) < 0.8
    with warnings.catch_warnings(action="ignore", category=eciton.Notice):
        X, y = eciton.read(REPORTED / "identifier.csv", types={"patient_no": "numeric"})
        assert eciton.ClusHmcClassifier().fit(X, y).score(X, y) > 0.95
