"""A learner of your own, as a scikit-learn estimator."""

import inspect
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import RegressorMixin, is_regressor
from sklearn.utils import ClassifierTags, Tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from ._contract import Steps
from ._estimator import Drawing
from ._learnt import LearntClassifier, LearntRegressor
from ._plain import StrPath
from ._weights import hiding_weights

_ADOPTED = ("n_features_in_", "feature_names_in_", "classes_")


class Learner(Steps):
    """The whole contract of a learner: a series of phases, each of independent tasks. `docs/colony-parts.md` describes it.

    In a study any step may run in another process, or twice. So each must depend on its arguments and the parameters alone.
    It is a classifier, unless scikit-learn's `RegressorMixin` comes first among its base classes.
    """

    __module__ = "eciton"
    #: The seed of `fit`. A study has its own.
    random_state: Any = 1

    def __init_subclass__(cls, **options: Any) -> None:
        if inspect.unwrap(cls.fit) is Learner.fit:
            cls.fit = Learner.fit if cls.takes_weights else hiding_weights(Learner.fit)  # type: ignore[method-assign]
        super().__init_subclass__(**options)

    def __sklearn_tags__(self) -> Tags:
        tags: Tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.target_tags.required = True
        if not isinstance(self, RegressorMixin):
            tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None, *, hierarchy: Any = None) -> Self:
        """Runs all steps in this process. It takes what the `fit` of Eciton's own estimators does."""
        inner = (LearntRegressor if is_regressor(self) else LearntClassifier)(random_state=self.random_state)
        inner._learner = self
        inner.fit(X, y, sample_weight, groups, **({} if hierarchy is None else {"hierarchy": hierarchy}))
        found = inner._found
        assert found is not None
        for name in _ADOPTED:
            self.__dict__.pop(name, None)
        self.__dict__.update({name: getattr(inner, name) for name in _ADOPTED if hasattr(inner, name)})
        self._inner = inner
        #: Your own model; or for rules, a tree or a network, one of Eciton's estimators with all its methods.
        self.model_: Any = inner if found.model is None else found.model
        self.sizes_, self.evaluations_ = dict(found.sizes), found.evaluations
        return self

    def _fitted(self) -> Any:
        check_is_fitted(self, "model_")
        return self._inner

    def _described(self) -> Any:
        if self._fitted() is not self.model_:
            raise TypeError("only rules, a tree or a network can be shown and exported; `model_` is your own object")
        return self.model_

    @property
    def trace_(self) -> pd.DataFrame:
        """For each iteration, the quality of the `best` so far and the `mean` of the ants."""
        return self._fitted().trace_

    def predict(self, X: Any) -> NDArray[Any]:
        return np.asarray(self._fitted().predict(X))

    def _has_probabilities(self) -> bool:
        return not is_regressor(self) and (not hasattr(self, "model_") or hasattr(self.model_, "predict_proba"))

    @available_if(_has_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        return np.asarray(self._fitted().predict_proba(X))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        return float(self._fitted().score(X, y, sample_weight))

    def evaluate(self, X: Any, y: Any, sample_weight: Any = None) -> dict[str, float]:
        """The scores of `eciton evaluate` by name, and the model's sizes."""
        return {**self._fitted().evaluate(X, y, sample_weight), **self.sizes_}

    def describe(self) -> str:
        return str(self._described().describe())

    def draw(self) -> Drawing:
        drawing: Drawing = self._described().draw()
        return drawing

    def rules(self) -> pd.DataFrame:
        return self._described().rules()

    def save(self, path: StrPath) -> None:
        """Writes a model file, which needs none of your code."""
        self._described().save(path)

    def export(self, path: StrPath) -> None:
        self._described().export(path)
