"""What the classifiers of all kinds have in common."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils import Tags

from . import _core
from ._classes import Classes
from ._estimator import Estimator, TrainingRows
from ._hierarchy import Edges, Hierarchy, checked
from ._notices import warn
from ._plain import word
from ._rules import rule_frame
from ._table import Table
from ._top import top_frame
from ._truth import Truth, name_of, refuse_masked, truth_of
from ._unnamed import looks_like_a_hierarchy, named
from ._weights import row_weights, with_class_weight


def _hierarchy_in(table: Any) -> Any:
    return table.attrs.get("hierarchy") if isinstance(table, pd.DataFrame) else None


class Classifier(ClassifierMixin, Estimator):  # type: ignore[misc]
    """The base of each kind's class, such as `AntMinerClassifier`."""

    __module__ = "eciton"
    classes_: NDArray[Any]
    _absent_positive: str | None = None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = self._kind.takes_labels
        tags.classifier_tags.poor_score = self._kind.is_baseline
        return tags

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None, *, hierarchy: Hierarchy | None = None
    ) -> Self:
        """Trains the model that `eciton train` gives for the same rows, names and seed.

        Parameters
        ----------
        X : a NumPy or sparse matrix, or a DataFrame of pandas or Polars
            Categories, text and a DataFrame's booleans are nominal. NaN and None are missing.
        y : a class for each row, an indicator matrix, or a list of labels for each row
        sample_weight : a weight for each row, optional
            Only their ratios count. A row of weight 0 is left out.
        groups : a group for each row, optional
            A group's rows stay together in every inner fold and held-out part.
        hierarchy : edges or a path, optional
            In place of the estimator's own, or of the one that `eciton.read` has left in `y.attrs`.
        """
        algorithm, rows = self._algorithm(), TrainingRows.of(X, sample_weight, groups)
        given = (hierarchy, getattr(self, "hierarchy", None), _hierarchy_in(y))
        known = checked(next((each for each in given if each is not None), None))
        truth, has_one_class = self._truth(y, known, checked(_hierarchy_in(X)))
        self._weigh(rows.table, truth, has_one_class)
        positive = None if (own := getattr(self, "positive", None)) is None else word(own)
        # `cross_val_predict` and `StackingClassifier` number the classes, and want only probabilities. Those depend on
        # the positive class only through `monotone`, so its absence is an error only where it is needed.
        is_numbered = has_one_class and truth.labels.dtype.kind == "i" and truth.labels[0] >= 0
        is_numbered &= not isinstance(getattr(self, "monotone", None), dict)
        self._absent_positive = positive if is_numbered and positive not in truth.words else None
        if self._absent_positive is not None:
            algorithm, positive = self._algorithm(with_threshold=False), None
        model = self._fit(algorithm, rows, truth, name_of(y), positive)
        classes = Classes.of_truth(model.classes, truth, has_one_class)
        if truth.indicator is not None or model.schema.has_one_class:
            # The model lacks a class whose rows all have the weight 0.
            kept = np.flatnonzero((classes.places >= 0) | (truth.indicator is not None))
            if not np.array_equal(classes.places[kept], Classes.of_model(model).places):
                self._model = model.with_label_order([truth.words[place] for place in kept])
        self._adopt_classes(classes, truth.hierarchy)
        return self

    def _truth(self, y: Any, hierarchy: object, of_file: object) -> tuple[Truth, bool]:
        """Also says whether one class is to be predicted for a row. `of_file` is the hierarchy that came with X."""
        truth = truth_of(y, self._kind.takes_labels)
        if truth.indicator is not None and not hasattr(y, "columns"):
            likely = of_file if hierarchy is None else hierarchy
            if (found := named(truth, likely)) is not None:
                truth, hierarchy = found, likely
            elif hierarchy is None and looks_like_a_hierarchy(truth):
                truth.notices.append(
                    "y looks like the classes of a hierarchy, and is learnt as a set of labels; give `hierarchy=`"
                )
        truth.hierarchy, has_one_class = hierarchy, truth.starts is None and hierarchy is None
        if hierarchy is not None or not self._kind.takes_class:
            truth.make_sets()
        if has_one_class and len(truth.labels) == 1:
            raise ValueError("all rows have the same class, and there is nothing to learn from one class")
        return truth, has_one_class

    def _weigh(self, table: Table, truth: Truth, has_one_class: bool) -> None:
        """Puts `class_weight` into the weights of the rows."""
        if has_one_class and len(truth.places) != table.rows:
            raise ValueError(f"the table has {table.rows} rows, and {len(truth.places)} have classes")
        table.weights = with_class_weight(table.weights, getattr(self, "class_weight", None), truth, has_one_class)
        if has_one_class and table.weights is not None and len(np.unique(truth.places[table.weights > 0])) == 1:
            raise ValueError("all rows with a `sample_weight` and `class_weight` above 0 have the same class")

    def _fitted(self, needs_positive: bool = True) -> _core.Model:
        model = super()._fitted()
        if needs_positive and self._absent_positive is not None:
            classes = ", ".join(map(word, self.classes_))
            raise ValueError(f"the `positive` class `{self._absent_positive}` is in no row; the classes are {classes}")
        return model

    def _adopt_classes(self, classes: Classes, hierarchy: object) -> None:
        self._classes, self._hierarchy, self.classes_ = classes, hierarchy, classes.labels

    @property
    def threshold_(self) -> float | None:
        """The probability from which the positive class is predicted, if the model has a threshold."""
        return self._fitted().threshold

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """For each row, a probability for each of `classes_`."""
        outputs = self._outputs(X)
        return self._classes.probabilities(outputs)

    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's class. For a set of labels or a hierarchy, an indicator matrix with a column for each of `classes_`."""
        outputs = self._outputs(X)
        return self._classes.predictions(self._fitted(getattr(self, "threshold", None) is not None), outputs)

    def top(self, X: Any, count: int = 10, known: Any = None) -> pd.DataFrame:
        """The lines of `predict --top`: each row's most useful `class`, with its `name` and `probability`, by X's index.

        With hits, `evidence` names the nearest training protein that has the class, with its `identity` and `bits`.
        `known` is a y of `eciton.read`. The classes that it gives a row are left out.
        """
        model, outputs = self._fitted(), self._outputs(X)
        return top_frame(model, self._classes.by_place(model.classes), X, self._table(X), outputs, count, known)

    def predict_score(self, X: Any) -> NDArray[np.float64]:
        """Each row's total of points, on a scorecard with a `scale`."""
        scores, notices = self._fitted().scores(self._table(X))
        warn(notices)
        return scores[:, 0]

    def explain(self, X: Any, label: Any = None) -> pd.DataFrame:
        """Each row's `base`, and a contribution for each column that the model reads: SHAP values, or a card's points.

        They add up to what the last column, `explained`, names, such as "log-odds of yes". That is about the class
        `label`, or else the positive class, one of two classes, or each row's predicted class.
        """
        self._fitted()
        if label is None:
            return self._contributions(X, None)
        places = {word(own): int(place) for own, place in zip(self.classes_, self._classes.places) if place >= 0}
        if word(label) not in places:
            raise ValueError(f"the model has not learnt the class `{word(label)}`; see `classes_`")
        return self._contributions(X, places[word(label)])

    def _later_truth(self, y: Any) -> Truth:
        """A y to score the model on. The columns of a matrix with no names are `classes_`."""
        truth = truth_of(y, self._kind.takes_labels)
        if truth.indicator is not None and not hasattr(y, "columns"):
            if len(truth.labels) != len(self.classes_):
                raise ValueError(f"y has {len(truth.labels)} columns, and the model {len(self.classes_)} classes")
            truth = Truth(self.classes_, truth.places, truth.starts, truth.indicator)
        # Of an ontology, `read` keeps only the terms of the rows, and later rows have others.
        own = _hierarchy_in(y) if isinstance(self._hierarchy, Edges) else None
        truth.hierarchy = own if isinstance(own, Edges) else self._hierarchy
        if self._classes.indicator is not None or self._classes.is_one_of_set:
            truth.make_sets()
        return truth

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy. For a set of labels, the share of rows that are wholly right; for a hierarchy, AU(PRC)."""
        self._fitted()
        if self._hierarchy is not None:
            return self.evaluate(X, y, sample_weight)["auprc"]
        predicted = self.predict(X)
        weights = row_weights(sample_weight, len(predicted))
        if self._classes.indicator is None:
            refuse_masked(y)
            return float(accuracy_score(y, predicted, sample_weight=weights))
        return float(np.average(self._classes.are_right(predicted, self._later_truth(y)), weights=weights))

    def rules(self) -> pd.DataFrame:
        """A row for each rule or leaf: its `conditions`, `prediction`, `probability` and training `rows`.

        Its `precision` and `lift` on those rows are `for` one class. With several labels a row, `prediction` and
        `probability` are lists. A model of many trees adds their `part`. A scorecard has a column of `points for` each
        class in place of those two, and its row 0 holds the points to start with.
        """
        return rule_frame(self._fitted(), self._classes)
