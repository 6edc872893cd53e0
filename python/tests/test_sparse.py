"""Sparse matrices, and DataFrames with sparse columns."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import saved, trained
from scipy import sparse

import eciton
from eciton import ScorecardClassifier as Card


@pytest.mark.parametrize("kind", [Card, eciton.RuleListRegressor, eciton.MlpClassifier, eciton.BlendClassifier])
def test_a_sparse_matrix_gives_the_model_of_the_dense_one(kind, monkeypatch):
    random = np.random.default_rng(0)
    X = random.normal(size=(200, 6)).round(1) * (random.random((200, 6)) < 0.3)
    y, weights = (X[:, 0] + X[:, 1] > 0).astype(int), random.integers(0, 3, 200)
    X[::17, 2] = np.nan
    dense = kind().fit(X, y, weights)
    monkeypatch.setattr(eciton._table, "BLOCK_CELLS", 400)
    model = kind().fit(sparse.csc_array(X), y, weights)
    assert saved(model) == saved(dense)
    np.testing.assert_array_equal(model.feature_importances_, dense.feature_importances_)
    np.testing.assert_array_equal(model.predict(sparse.coo_matrix(X)), dense.predict(X))
    assert model.evaluate(sparse.csr_array(X), y) == dense.evaluate(X, y)


@pytest.mark.parametrize("second", ["numeric", "{0,1,2}"])
def test_a_sparse_file_is_read_as_sparse_columns_if_asked(second):
    head = f"@relation r\n@attribute a numeric\n@attribute b {second}\n@attribute c {{no,yes}}\n@data\n"
    Path("sparse.arff").write_text(head + "{0 1.5,2 yes}\n{1 2}\n{}\n{0 ?,1 1}\n{0 -2,1 2,2 yes}\n" * 70)
    (dense, y), (X, _) = eciton.read("sparse.arff"), eciton.read("sparse.arff", sparse=True)
    assert dense.a.dtype == float and X.a.dtype == pd.SparseDtype(float, 0) and X.a.sparse.density == 0.6
    model = Card().fit(X, y)
    assert saved(model) == saved(Card().fit(dense, y)) == trained("scorecard", "sparse.arff")
    expected = model.predict_proba(dense)
    np.testing.assert_array_equal(model.predict_proba(X), expected)
    with pytest.warns(UserWarning, match="feature names"):
        np.testing.assert_array_equal(model.predict_proba(sparse.csr_array(dense.to_numpy(float))), expected)


def test_a_sparse_column_may_have_any_usual_value(monkeypatch):
    cells = np.random.default_rng(0).choice([np.nan, 0, 1, 2], (700, 3))
    dense, y = pd.DataFrame(cells, columns=list("abc")), np.nansum(cells, axis=1) > 2
    X = dense.astype({name: pd.SparseDtype(float, usual) for name, usual in zip("abc", [np.nan, 0, 2], strict=True)})
    monkeypatch.setattr(eciton._table, "BLOCK_CELLS", 1)
    assert saved(Card().fit(X, y)) == saved(Card().fit(dense, y))
