"""y as people have it: a class for each row, an indicator matrix, a list of labels for each row, or numbers."""

import itertools
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.exceptions import DataConversionWarning

from . import _core
from ._notices import warn
from ._plain import word
from ._table import as_frame

Array = NDArray[Any]


@dataclass
class Truth:
    #: The distinct labels, in the user's own type.
    labels: Array
    #: The places among those of all rows' labels, one row after another.
    places: Array
    #: Where each row starts among the places, and where the last ends. `None` for one class a row.
    starts: Array | None = None
    #: The type of the indicator matrix, if y is one.
    indicator: np.dtype[Any] | None = None
    name: str = ""
    hierarchy: object = None
    notices: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.words = [word(label) for label in self.labels]
        self.places = self.places.astype(np.uint32)
        self.starts = None if self.starts is None else self.starts.astype(np.uint32)

    def marks(self) -> sparse.csr_array:
        """The indicator matrix of a set of labels."""
        assert self.starts is not None
        cells = np.ones(len(self.places), dtype=np.int64)
        return sparse.csr_array((cells, self.places, self.starts), shape=(len(self.starts) - 1, len(self.labels)))

    def make_sets(self) -> None:
        """One class a row becomes a set with one label."""
        if self.starts is None:
            self.starts = np.arange(len(self.places) + 1, dtype=np.uint32)


@dataclass
class Numbers:
    numbers: NDArray[np.float64]
    name: str = ""
    notices: list[str] = field(default_factory=list)


def name_of(y: Any) -> str | None:
    """The name of a Series or a lone column, or that of a DataFrame's columns together."""
    if (frame := as_frame(y)) is None:
        name = getattr(y, "name", None)
    else:
        name = frame.columns[0] if frame.shape[1] == 1 else getattr(frame.columns, "name", None)
    return name if isinstance(name, str) and name else None


def _require(y: Any) -> None:
    if y is None:
        raise ValueError("fit requires y to be passed, but the target y is None")


def refuse_masked(y: Any) -> None:
    if np.ma.is_masked(y):
        raise ValueError(f"row {np.ma.getmaskarray(y).nonzero()[0][0]} of y is masked; leave such rows out")


def numbers_of(y: Any) -> Numbers:
    _require(y)
    cells = np.asarray(y if (frame := as_frame(y)) is None else frame.to_numpy())
    if cells.ndim == 2 and cells.shape[1] == 1:
        _warn_of_column()
        cells = cells[:, 0]
    if cells.ndim != 1:
        raise ValueError(f"y should be a 1d array with a number for each row, not of the shape {cells.shape}")
    if cells.dtype.kind in "cMm":
        # scikit-learn's checks look for these words.
        words = ". Complex data not supported" if cells.dtype.kind == "c" else ""
        raise ValueError(f"y must hold real numbers, not {cells.dtype}{words}")
    if np.ma.is_masked(y):
        cells = np.where(np.ma.getmaskarray(y).ravel(), np.nan, cells.astype(object))
    try:
        return Numbers(
            np.where(pd.isna(cells), np.nan, cells).astype(np.float64)
            if cells.dtype == object
            else cells.astype(np.float64)
        )
    except (TypeError, ValueError) as error:
        raise ValueError(f"y must hold numbers ({error}); for classes, use the kind's Classifier") from error


def truth_of(y: Any, takes_sets: bool) -> Truth:
    _require(y)
    refuse_masked(y)
    if sparse.issparse(y) and y.ndim == 2:
        return _of_indicator(y.tocsr(), np.arange(y.shape[1]))
    if (frame := as_frame(y)) is not None and frame.shape[1] > 1:
        marks = frame.to_numpy()
        return _of_indicator(
            _narrowed(marks.ravel()).reshape(marks.shape) if marks.dtype == object else marks,
            _narrowed(_objects(frame.columns)),
        )
    is_declared = isinstance(getattr(y, "dtype", None), pd.CategoricalDtype)
    cells = _objects(y) if isinstance(y, list | tuple) else np.asarray(y if frame is None else frame.to_numpy())
    if cells.ndim == 2 and cells.shape[1] == 1:
        _warn_of_column()
        cells = cells[:, 0]
    if cells.ndim == 2:
        return _of_indicator(cells, np.arange(cells.shape[1]))
    if cells.ndim != 1:
        raise ValueError(
            f"y should be a 1d array, an indicator matrix or a list of labels for each row, not of the shape {cells.shape}"
        )
    if cells.dtype == object and len(cells) and pd.api.types.is_list_like(cells[0]):
        return _of_lists(cells, takes_sets)
    return _of_classes(cells, is_declared)


def _warn_of_column() -> None:
    advice = "A column-vector y was passed when a 1d array was expected. Please change the shape of y to (n_samples,)."
    warn([advice], DataConversionWarning)


def _objects(values: Any) -> Array:
    return np.fromiter(values, dtype=object, count=len(values))


def _narrowed(values: Array) -> Array:
    """Python's numbers and booleans get NumPy's types."""
    return (
        np.asarray(pd.Series(values).infer_objects())
        if values.dtype == object and len(values) and not isinstance(values[0], str)
        else values
    )


def _distinct(cells: Array, is_declared: bool = False) -> tuple[Array, Array]:
    """The sorted labels, and each cell's place among them: -1 if it is missing."""
    try:
        places, labels = pd.factorize(cells.astype(object) if cells.dtype.kind in "UT" else cells)
        order = np.argsort(labels)
    except TypeError as error:
        raise ValueError(f"Unknown label type: the labels must be all text or all numbers ({error})") from error
    labels = _narrowed(labels[order]) if cells.dtype == object else labels[order].astype(cells.dtype)
    if (
        labels.dtype.kind in "fc"
        and not is_declared
        and not all(np.isreal(each) and float(each.real).is_integer() for each in labels)
    ):
        raise ValueError(f"Unknown label type: {_continuous(labels, cells)}")
    return labels, np.append(np.argsort(order), -1)[places]


def _continuous(labels: Array, cells: Array) -> str:
    advice = "to predict a number, use a Regressor; if these are classes, give them as text or categories"
    return f"the target looks continuous, with {len(labels)} values in {len(cells)} rows; {advice}"


def _of_classes(cells: Array, is_declared: bool) -> Truth:
    labels, places = _distinct(cells, is_declared)
    if (places < 0).any():
        raise ValueError(f"row {np.argmax(places < 0)} has no class")
    truth = Truth(labels, places)
    spellings: dict[str | None, str] = {}
    for each in truth.words:
        if (twin := spellings.setdefault(_core.spelling(each), each)) is not each:
            raise ValueError(f"the classes `{twin}` and `{each}` would be one in a model file; rename or merge them")
    if labels.dtype.kind in "iuf" and not is_declared and len(labels) > max(20, len(cells) / 4):
        truth.notices.append(_continuous(labels, cells))
    return truth


def _of_indicator(marks: Any, labels: Array) -> Truth:
    cells = marks.data if sparse.issparse(marks) else marks
    if cells.dtype.kind not in "biuf" or not ((cells == 0) | (cells == 1)).all():
        raise ValueError("y has several columns, so it must be an indicator matrix, with 0 or 1 in each cell")
    rows, places = marks.nonzero()
    return Truth(labels, places, np.searchsorted(rows, np.arange(marks.shape[0] + 1)), marks.dtype)


def _of_lists(rows: Array, takes_sets: bool) -> Truth:
    for number, row in enumerate(rows):
        if not pd.api.types.is_list_like(row):
            raise ValueError(f"row {number} has `{row}`, and the first row a list of labels")
    lengths, cells = np.array([len(row) for row in rows]), _objects(list(itertools.chain.from_iterable(rows)))
    # Rows of one length may be those of a matrix. A set is never one.
    if lengths.min() == lengths.max() > 0 and not isinstance(rows[0], set | frozenset):
        is_indicator = all(isinstance(cell, int | float | np.number | np.bool_) and cell in (0, 1) for cell in cells)
        if lengths[0] == 1 and (is_indicator or not takes_sets):
            _warn_of_column()
            return _of_classes(cells, is_declared=False)
        if is_indicator:
            return _of_indicator(np.array(rows.tolist()), np.arange(lengths[0]))
    (labels, places), starts = _distinct(cells), np.append(0, lengths.cumsum())
    if (places < 0).any():
        raise ValueError(f"row {np.searchsorted(starts, np.argmax(places < 0), 'right') - 1} has a missing label")
    return Truth(labels, places, starts)
