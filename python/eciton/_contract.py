"""The steps of a learner of your own, and how they are called."""

import dataclasses
import inspect
import math
import numbers
from typing import Any, ClassVar, dataclass_transform

import numpy as np
from sklearn.base import BaseEstimator, is_regressor

from . import _core
from ._data import Data
from ._fitted import Fitted, Model


@dataclass_transform(kw_only_default=True, eq_default=False)
class WithParameters(BaseEstimator):  # type: ignore[misc]
    """A subclass's annotated attributes are its parameters, unless it has its own `__init__`."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        inherited = {name: Any for name in getattr(cls, "__dataclass_fields__", ()) if name in vars(cls)}
        inherited.pop("takes_weights", None)
        if own := inherited | inspect.get_annotations(cls):
            cls.__annotations__ = own
            dataclasses.dataclass(cls, kw_only=True, eq=False, repr=False)


class Steps(WithParameters):
    #: Whether it learns from `Data.weights`. If not, rows with unequal weights are refused.
    takes_weights: ClassVar[bool] = False

    def prepare(self, data: Data) -> Any:
        """What the other steps get as their `data`. Each process prepares its own."""
        return data

    def start(self, data: Any, seed: int) -> Any:
        """The first state: all that will change, such as the pheromone. It is pickled."""
        raise NotImplementedError(f"{type(self).__name__} needs the method `start`")

    def phase(self, state: Any) -> int:
        """How many tasks the next phase has; 0 once only `finish` is left."""
        raise NotImplementedError(f"{type(self).__name__} needs the method `phase`")

    def task(self, data: Any, state: Any, task: int) -> Any:
        """The answer to one task of the state's phase. They are numbered from 0. It must not change the state."""
        raise NotImplementedError(f"{type(self).__name__} needs the method `task`")

    def tasks(self, data: Any, state: Any, tasks: range) -> list[Any]:
        """Several tasks at once. An answer must not depend on which others are asked for with it."""
        return [self.task(data, state, task) for task in tasks]

    def merge(self, data: Any, state: Any, answers: list[Any]) -> Any:
        """The next state, from the answers to all tasks in their order. `None` says that the state was changed in place."""
        raise NotImplementedError(f"{type(self).__name__} needs the method `merge`")

    def finish(self, data: Any, state: Any) -> Any:
        """The model, or a `Fitted` with it."""
        raise NotImplementedError(f"{type(self).__name__} needs the method `finish`")


class Run:
    """A learner on some rows. It checks what each step gives."""

    def __init__(self, learner: Steps, data: Data) -> None:
        name = type(learner).__name__
        if data.weights is not None and not learner.takes_weights:
            raise ValueError(f"the data has row weights; if {name} learns from them, give it `takes_weights = True`")
        if not data.classes and not is_regressor(learner):
            raise ValueError(f"the target is a number, so {name} must have `RegressorMixin` as its first base class")
        if data.classes and is_regressor(learner):
            raise ValueError(f"{name} is a regressor, and the data has classes")
        self.learner, self.data, self.prepared = learner, data, learner.prepare(data)

    def start(self) -> Any:
        return self.learner.start(self.prepared, self.data.seed)

    def phase(self, state: Any) -> int:
        if not isinstance(tasks := self.learner.phase(state) or 0, int | np.integer) or tasks < 0:
            raise ValueError(f"`phase` must give a number of tasks, and not {tasks!r}")
        return int(tasks)

    def tasks(self, state: Any, tasks: range) -> list[Any]:
        if len(answers := list(self.learner.tasks(self.prepared, state, tasks))) != len(tasks):
            raise ValueError(f"`tasks` gave {len(answers)} answers for {len(tasks)} tasks")
        return answers

    def merge(self, state: Any, answers: list[Any]) -> Any:
        return state if (merged := self.learner.merge(self.prepared, state, answers)) is None else merged

    def finish(self, state: Any) -> Fitted:
        fitted = self.learner.finish(self.prepared, state)
        fitted = fitted if isinstance(fitted, Fitted) else Fitted(fitted)
        if not isinstance(fitted.model, Model) and not any(
            hasattr(fitted.model, own) for own in ("predict", "predict_proba")
        ):
            raise TypeError(
                f"the model must be an `eciton.Model`, or have `predict_proba` or `predict`; it is {fitted.model!r:.80}"
            )
        for name, size in fitted.sizes.items():
            if not isinstance(name, str) or not _core.is_size_name(name):
                raise ValueError(f"`sizes` has {name!r}; a name is made of letters, digits, - and _, and is no score's")
            if not isinstance(size, numbers.Real) or not math.isfinite(size):
                raise ValueError(f"`sizes` must have finite numbers, and `{name}` is {size!r:.80}")
        trace = np.array(fitted.trace, dtype=np.float64)
        if trace.size and trace.shape[1:] != (2,) or not np.isfinite(trace).all():
            raise ValueError("a trace has two finite numbers for each iteration")
        return dataclasses.replace(fitted, trace=[(best, mean) for best, mean in trace.tolist()])

    def whole(self) -> Fitted:
        state = self.start()
        while tasks := self.phase(state):
            state = self.merge(state, self.tasks(state, range(tasks)))
        return self.finish(state)
