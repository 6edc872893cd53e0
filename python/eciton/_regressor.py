"""What the regressors of all kinds have in common."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import RegressorMixin
from sklearn.metrics import r2_score
from sklearn.utils import Tags

from ._estimator import Estimator, TrainingRows
from ._notices import warn
from ._rules import rule_frame
from ._truth import Numbers, name_of, numbers_of, refuse_masked
from ._weights import row_weights


class Regressor(RegressorMixin, Estimator):  # type: ignore[misc]
    """The base of each kind's class for a numeric target, such as `ScorecardRegressor`. Its `score` is R squared."""

    __module__ = "eciton"

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.regressor_tags.poor_score = self._kind.is_baseline
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Trains the model that `eciton train --task regression` gives for the same rows, names and seed.

        Parameters
        ----------
        X : a NumPy or sparse matrix, or a DataFrame of pandas or Polars
            Categories, text and a DataFrame's booleans are nominal. NaN and None are missing.
        y : a finite number for each row
        sample_weight : a weight for each row, optional
            Only their ratios count. A row of weight 0 is left out.
        groups : a group for each row, optional
            A group's rows stay together in every inner fold and held-out part.
        """
        self._fit(self._algorithm(), TrainingRows.of(X, sample_weight, groups), numbers_of(y), name_of(y), None)
        return self

    def predict(self, X: Any) -> NDArray[np.float64]:
        """Each row's number."""
        return self._outputs(X)[:, 0]

    def predict_interval(self, X: Any, level: float = 0.9) -> NDArray[np.float64]:
        """Each row's lower and upper bound. A share `level` of the true numbers lie between them, from 0.5 to 0.99.

        Only some kinds have intervals, and a refusal names them.
        """
        bounds, notices = self._fitted().bounds(self._table(X), level, self._threads())
        warn(notices)
        return bounds

    def explain(self, X: Any) -> pd.DataFrame:
        """Each row's `base`, and a contribution for each column that the model reads: SHAP values, or a card's points.

        They add up to what the last column, `explained`, names: the prediction, its logarithm, or the card's total.
        """
        return self._contributions(X, None)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R squared."""
        refuse_masked(y)
        predicted = self.predict(X)
        return float(r2_score(y, predicted, sample_weight=row_weights(sample_weight, len(predicted))))

    def _later_truth(self, y: Any) -> Numbers:
        return numbers_of(y)

    def rules(self) -> pd.DataFrame:
        """A row for each rule or leaf: its `conditions`, `prediction` and training `rows`.

        A model of many trees adds their `part`. A scorecard or `boost` has `points` in place of a prediction, and its
        row 0 holds the points to start with.
        """
        return rule_frame(self._fitted(), None)
