"""What a learner of your own ends with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core


@dataclass(frozen=True)
class Model:
    """Rules, a tree or a network, as `Terms` and `Networks` make them. Eciton predicts with it, shows it and exports it."""

    __module__ = "eciton"
    _form: str
    _json: str = field(repr=False)


@dataclass
class Fitted:
    """A model, with what is known of the search for it."""

    __module__ = "eciton"
    #: A `Model`, or anything with `predict_proba` or `predict` for rows like those of `Data.X`.
    model: Any
    #: For each iteration, the quality of the best so far and the mean of the ants. Higher is better.
    trace: Sequence[tuple[float, float]] = ()
    #: Each becomes a metric. A `Model` has its own already.
    sizes: Mapping[str, float] = field(default_factory=dict)
    evaluations: int | None = None
    #: If the trace is of several searches, how many points are the first's. The report plots those.
    first_search: int | None = None


def outputs(model: Any, X: NDArray[np.float64], schema: _core.Schema) -> tuple[NDArray[np.float64], bool]:
    """For each row, a probability for each class, or its number. Also says whether the model has only named classes."""
    table, has_shares = np.zeros((len(X), len(schema.classes))), hasattr(model, "predict_proba")
    given = model.predict_proba(X) if has_shares and not schema.is_number else model.predict(X)
    if isinstance(given, list) and has_shares and not schema.has_one_class:
        # scikit-learn gives a table for each label, with a column for each of 0 and 1 that it has seen.
        given = np.column_stack([own @ np.asarray(seen) for own, seen in zip(given, model.classes_, strict=True)])
    given = np.asarray(given.toarray() if hasattr(given, "toarray") else given)
    if len(given) != len(X):
        raise ValueError(f"the model has predicted {len(given)} of {len(X)} rows")
    named = getattr(model, "classes_", range(table.shape[1])) if has_shares else given
    if not schema.has_one_class:
        table[:] = given.reshape(table.shape)
    elif not set(np.ravel(named)) <= {*range(table.shape[1])}:
        raise ValueError("the model must know the classes by their numbers; fit it on `data.y`")
    elif has_shares:
        table[:, np.asarray(named, dtype=int)] = given
    else:
        table[np.arange(len(X)), given.ravel().astype(int)] = 1
    are_shares = (abs(table - 0.5) <= 0.5 + 1e-6).all() and (
        not schema.has_one_class or np.allclose(table.sum(axis=1), 1, atol=0.01)
    )
    if not (np.isfinite(table).all() if schema.is_number else are_shares):
        raise ValueError(f"the model has predicted what is no {'finite number' if schema.is_number else 'probability'}")
    return table, not has_shares and not schema.is_number
