"""From a model's classes, which are text in its own order, back to the user's labels."""

import re
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from . import _core
from ._plain import word
from ._truth import Array, Truth

#: The type of an indicator matrix that Eciton makes. In a narrower one, scikit-learn's sums of labels overflow.
MARKS = np.dtype(np.int64)
_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,17}")


def typed(names: list[str]) -> Array:
    """Whole numbers or booleans if all are spelt as Python spells those, and otherwise text."""
    if all(map(_WHOLE.fullmatch, names)):
        return np.array([int(name) for name in names])
    if set(names) <= {"False", "True"}:
        return np.array([name == "True" for name in names])
    return np.array(names, dtype=object)


def _places(words: list[str], names: list[str]) -> Array:
    known: dict[str | None, int] = {name: place for place, name in enumerate(names)}
    return np.array([known.get(each, known.get(_core.spelling(each), -1)) for each in words])


@dataclass
class Classes:
    labels: Array
    #: Each label's place among the model's classes. It is -1 for a term of an ontology that no training row had.
    places: Array
    #: The type of the indicator matrix that is predicted. `None` for one class a row.
    indicator: np.dtype[Any] | None
    #: Whether one class a row was learned as a set of labels.
    is_one_of_set: bool = False

    @classmethod
    def of_file(cls, names: list[str], has_one_class: bool, are_text: bool = False) -> Self:
        labels = np.array(names, dtype=object) if are_text else typed(names)
        order = np.argsort(labels)
        return cls(labels[order], order, None if has_one_class else MARKS)

    @classmethod
    def of_model(cls, model: _core.Model) -> Self:
        if (order := model.label_order) is None:
            return cls.of_file(model.classes, model.schema.has_one_class)
        if model.schema.has_one_class:
            return cls(np.array(order, dtype=object), _places(order, model.classes), None)
        return cls(typed(order), _places(order, model.classes), MARKS)

    @classmethod
    def of_truth(cls, names: list[str], truth: Truth, has_one_class: bool) -> Self:
        if truth.hierarchy is not None and truth.indicator is None:
            return cls.of_file(names, has_one_class=False, are_text=truth.labels.dtype.kind not in "iuf")
        places = _places(truth.words, names)
        if has_one_class:
            return cls(truth.labels, places, None, is_one_of_set=truth.starts is not None)
        return cls(truth.labels, places, MARKS if truth.indicator is None else truth.indicator)

    def arranged(self, columns: Array) -> Array:
        """A column for each label, from one for each of the model's classes."""
        if np.array_equal(self.places, np.arange(columns.shape[1])):
            return columns
        arranged: Array = columns[:, self.places]
        arranged[:, self.places < 0] = 0
        return arranged

    def probabilities(self, own: Array) -> Array:
        shares = self.arranged(own)
        if self.is_one_of_set:
            shares[shares.sum(axis=1) == 0] = 1
            shares /= shares.sum(axis=1, keepdims=True)
        return shares

    def predictions(self, model: _core.Model, own: Array) -> Array:
        is_likeliest = self.indicator is None and model.threshold is None
        scores = self.probabilities(own) if is_likeliest else self.arranged(model.choose(own))
        return self.labels[scores.argmax(axis=1)] if self.indicator is None else scores.astype(self.indicator)

    def are_right(self, predicted: Array, truth: Truth) -> Array:
        """For each row of an indicator matrix, whether it has just the true labels."""
        assert truth.starts is not None
        if len(predicted) != len(truth.starts) - 1:
            raise ValueError(f"the table has {len(predicted)} rows, and {len(truth.starts) - 1} have classes")
        known = {word(label): column for column, label in enumerate(self.labels)}
        # The last column is for the labels that the model never saw.
        columns = np.array([known.get(each, -1) for each in truth.words], dtype=int)
        marks = np.zeros((len(predicted), len(self.labels) + 1), dtype=bool)
        marks[np.repeat(np.arange(len(predicted)), np.diff(truth.starts)), columns[truth.places]] = True
        are_right: Array = (marks[:, :-1] == predicted).all(axis=1) & ~marks[:, -1]
        return are_right

    def by_place(self, names: list[str]) -> list[Any]:
        """The user's label for each of the model's classes, or failing that its name."""
        labels = dict(zip(self.places.tolist(), self.labels.tolist(), strict=True))
        return [labels.get(place, name) for place, name in enumerate(names)]
