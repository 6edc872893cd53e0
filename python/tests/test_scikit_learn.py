"""scikit-learn's own checks, and the tools that take an estimator."""

import os

import joblib
import numpy as np
import pandas as pd
import pytest
from conftest import CLASSES, expected_failures, mixed, saved
from distributed import Client, LocalCluster
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.inspection import permutation_importance
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator

import eciton


@pytest.mark.filterwarnings("ignore::eciton.Notice")
@pytest.mark.parametrize("kind", CLASSES)
def test_every_kind_passes_the_estimator_checks(kind):
    expected = expected_failures(kind())
    # The checks fit about a hundred times.
    settings = {eciton.HmNetworkClassifier: {"hidden": 32}, eciton.BlendClassifier: {"preset": "fast"}}.get(kind, {})
    results = check_estimator(kind(**settings), expected_failed_checks=expected, on_skip=None)
    names = {
        status: {each["check_name"] for each in results if each["status"] == status}
        for status in ("passed", "xfail", "skipped")
    }
    assert len(names["passed"]) > 40 and names["xfail"] == set(expected)
    # No class has a `decision_function`, and the array API is checked only where SciPy was started with it.
    assert names["skipped"] <= {"check_classifiers_multilabel_output_format_decision_function", "check_array_api_input"}
    check_dataframe_column_names_consistency(kind.__name__, kind())


def test_a_pipeline_is_cross_validated():
    X, y = mixed()
    encode = make_column_transformer(
        (StandardScaler(), ["size"]), (OneHotEncoder(), ["soil", "is_old"]), sparse_threshold=1
    )
    assert cross_val_score(make_pipeline(encode, eciton.AnnCommitteeClassifier(members=2)), X, y, cv=3).mean() > 0.8
    assert cross_val_score(eciton.ClusHmcClassifier(), X, y, cv=3, scoring="roc_auc_ovr").mean() > 0.9


def test_probabilities_are_calibrated():
    X, y = mixed()
    calibrated = CalibratedClassifierCV(eciton.RuleCommitteeClassifier(members=10), cv=3).fit(X, y)
    assert calibrated.score(*mixed(seed=1)) > 0.8
    np.testing.assert_allclose(calibrated.predict_proba(X).sum(axis=1), 1)


def test_permutation_importance_finds_the_columns_that_matter():
    X, y = mixed(600)
    rises = permutation_importance(eciton.ClusHmcClassifier().fit(X, y), *mixed(seed=1), random_state=0, n_jobs=2)
    assert set(pd.Series(rises.importances_mean, X.columns).nlargest(3).index) == {"size", "soil", "is_old"}


def search(n_jobs, **more):
    grid = {"min_rows": np.array([2, 60]), "quality": ["klosgen", "variance"]}
    return GridSearchCV(
        eciton.AntMinerClassifier(n_jobs=2), grid, cv=3, n_jobs=n_jobs, error_score="raise", **more
    ).fit(*mixed())


def test_a_search_gives_the_same_in_two_processes():
    alone, spread = search(1), search(2)
    assert alone.best_params_["min_rows"] == 2 and saved(alone.best_estimator_) == saved(spread.best_estimator_)
    np.testing.assert_array_equal(alone.cv_results_["mean_test_score"], spread.cv_results_["mean_test_score"])


def test_a_search_gives_the_same_on_dask():
    scoring = {"score": "accuracy", "process": lambda *_: os.getpid()}
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0")
    with cluster, Client(cluster) as client, joblib.parallel_config(backend="dask"):
        workers = set(client.run(os.getpid).values())
        spread = search(-1, scoring=scoring, refit="score").cv_results_
    assert len(workers - {os.getpid()}) == 2 and set(spread["split0_test_process"]) <= workers
    np.testing.assert_array_equal(spread["mean_test_score"], search(1).cv_results_["mean_test_score"])


def test_a_hierarchy_is_cross_validated():
    X, y = eciton.read("generated-hierarchy.arff")
    mined, prior = (
        cross_val_score(kind(), X, y).mean() for kind in (eciton.HmAntMinerClassifier, eciton.PriorClassifier)
    )
    assert mined > prior + 0.1
    assert cross_val_predict(eciton.ClusHmcClassifier(), X, y).shape == y.shape
