"""The training rows that a learner of your own is given."""

from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._plain import whole

_Array = TypeVar("_Array", bound=NDArray[Any])


def read_only(array: _Array) -> _Array:
    """Another process has its own copy, so a change would make the result depend on the workers."""
    array.flags.writeable = False
    return array


class Data:
    """The training rows of one run. They hold no trace of its test rows."""

    __module__ = "eciton"

    def __init__(self, rows: _core.Rows) -> None:
        self._rows, self._schema = rows, rows.schema
        #: It differs by repeat and fold.
        self.seed: int = rows.seed
        #: Each column's name, and its values if it is nominal.
        self.names: list[str] = [name for name, _ in self._schema.attributes]
        self.values: list[list[str] | None] = [values for _, values in self._schema.attributes]
        self.is_nominal: NDArray[np.bool_] = read_only(np.array([values is not None for values in self.values]))
        #: The names of the classes, which are numbered in this order; none for a number.
        self.classes: list[str] = [] if self._schema.is_number else self._schema.classes
        self._folds: dict[int, list[tuple[NDArray[np.intp], NDArray[np.intp]]]] = {}

    def __len__(self) -> int:
        return len(self.y)

    @cached_property
    def X(self) -> NDArray[np.float64]:
        """Rows by columns. A nominal cell is the number of its value, and a missing one is NaN."""
        return read_only(self._rows.cells())

    @cached_property
    def y(self) -> NDArray[Any]:
        """Each row's number, or the number of its class; with several classes a row, an indicator matrix."""
        if self._schema.is_number:
            return read_only(self._rows.numbers())
        labels, counts = self._rows.labels()
        if self._schema.has_one_class:
            return read_only(labels.astype(np.int64))
        marks = np.zeros((len(counts), len(self.classes)), dtype=np.int64)
        marks[np.repeat(np.arange(len(counts)), counts), labels] = 1
        return read_only(marks)

    @cached_property
    def weights(self) -> NDArray[np.float64] | None:
        """Each row's weight, with a mean of 1. `None` if all are equal."""
        return None if (weights := self._rows.weights()) is None else read_only(np.array(weights))

    def folds(self, count: int) -> list[tuple[NDArray[np.intp], NDArray[np.intp]]]:
        """Each fold's training rows and test rows, for scikit-learn's `cv`. They respect classes, groups and times."""
        if count not in self._folds:
            folds = self._rows.folds(whole("count", count, 2, 1000))
            if not all(len(train) and len(test) for train, test in folds):
                raise ValueError(f"there are too few rows, groups or times for {count} folds")
            self._folds[count] = [(read_only(a.astype(np.intp)), read_only(b.astype(np.intp))) for a, b in folds]
        return list(self._folds[count])
