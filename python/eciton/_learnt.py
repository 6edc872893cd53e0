"""The models of learners of your own, as Eciton's estimators. These read X and y, and spell the classes."""

import json
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._classifier import Classifier
from ._contract import Run, Steps
from ._data import Data
from ._estimator import Course, Estimator
from ._fitted import Fitted, Model, outputs
from ._notices import warn
from ._plain import plain
from ._registry import KINDS
from ._regressor import Regressor

#: It takes any data, and its model holds only the columns and the classes.
_STAND_IN = "prior"
_KINDS = {kind.takes_number: replace(kind, takes_sparse=False) for kind in KINDS if kind.name == _STAND_IN}


class Learnt(Estimator):
    #: It is given for one fit.
    _learner: Steps | None = None
    #: What that has ended with. Only a model that is Python code stays in it.
    _found: Fitted | None = None

    def __init__(self, *, random_state: Any = 1, n_jobs: int | None = None) -> None:
        self.random_state, self.n_jobs = random_state, n_jobs

    def _algorithm(self, with_threshold: bool = True) -> _core.Algorithm:
        if self._learner is None:
            raise TypeError("only its own learner can fit this model again")
        return _core.Algorithm(_STAND_IN, "[]")

    def _train(self, algorithm: _core.Algorithm, dataset: _core.Dataset) -> tuple[_core.Model, Course, None]:
        learner, self._learner, seed = self._learner, None, self._seed()
        assert learner is not None
        params = {name: own for name, own in learner.get_params(deep=False).items() if name != "random_state"}
        # A notebook's class has no module that a study could name.
        module = type(learner).__module__
        name = f"{'notebook' if module == '__main__' or '<' in module else module}.{type(learner).__name__}"
        settings = json.dumps(list(plain({"learner": name, "params": params}).items()))
        rows = _core.Rows.all_of(dataset, settings, seed)
        found = Run(learner, Data(rows)).whole()
        if isinstance(found.model, Model):
            model = _core.Rows.model(dataset, settings, seed, found.model._form, found.model._json)
            found = replace(found, model=None, sizes={**found.sizes, **dict(model.sizes())})
        else:
            model = rows.standing_in(algorithm.fit(dataset, seed, 1, None)[0])
        self._found = found
        return model, (list(found.trace), found.evaluations), None

    def _of_code(self, X: Any) -> tuple[NDArray[np.float64], bool] | None:
        if self._found is None or self._found.model is None:
            return None
        cells, notices = self._fitted().cells(self._table(X))
        warn(notices)
        return outputs(self._found.model, cells, self._fitted().schema)

    def _outputs(self, X: Any) -> NDArray[np.float64]:
        return super()._outputs(X) if (own := self._of_code(X)) is None else own[0]

    def evaluate(self, X: Any, y: Any, sample_weight: Any = None) -> dict[str, float]:
        if (own := self._of_code(X)) is None:
            return super().evaluate(X, y, sample_weight)
        rows = self._later_rows(table := self._table(X), y, sample_weight)
        return rows.score(self._fitted(), own[0] if table.weights is None else own[0][table.weights > 0], own[1])


class LearntClassifier(Learnt, Classifier):
    _kind = _KINDS[False]


class LearntRegressor(Learnt, Regressor):
    _kind = _KINDS[True]
