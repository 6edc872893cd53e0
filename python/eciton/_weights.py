"""`sample_weight`, `class_weight` and `groups`, as one number for each row."""

import functools
import inspect
import numbers
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._truth import Array, Truth

Weights = NDArray[np.float64]


def _one_a_row(name: str, given: Any, rows: int) -> Array:
    cells = np.asarray(given)
    if cells.shape != (rows,):
        raise ValueError(f"`{name}` must have one value for each of the {rows} rows, and has the shape {cells.shape}")
    if (gaps := pd.isna(cells) | (np.ma.getmaskarray(given) if np.ma.is_masked(given) else False)).any():
        raise ValueError(f"`{name}` is missing in row {gaps.argmax()}")
    return cells


def row_weights(sample_weight: Any, rows: int) -> Weights | None:
    if sample_weight is None:
        return None
    given = np.full(rows, sample_weight) if isinstance(sample_weight, numbers.Real) else sample_weight
    cells = _one_a_row("sample_weight", given, rows)
    if cells.dtype.kind not in "biufO":
        raise ValueError(f"`sample_weight` must hold real numbers, not {cells.dtype}")
    try:
        weights = cells.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"`sample_weight` must hold real numbers ({error})") from error
    if (are_bad := (weights < 0) | ~np.isfinite(weights)).any():
        row = are_bad.argmax()
        raise ValueError(f"`sample_weight` is {weights[row]:g} in row {row}; a weight must be finite and not negative")
    if not weights.any():
        raise ValueError("all weights in `sample_weight` are zero")
    return weights


def row_groups(groups: Any, rows: int) -> NDArray[np.uint32] | None:
    if groups is None:
        return None
    # NumPy would turn a NaN among text into the word "nan".
    cells = np.array(groups, dtype=object) if isinstance(groups, list | tuple) else groups
    codes: Array = pd.factorize(_one_a_row("groups", cells, rows).astype(object))[0]
    return codes.astype(np.uint32)


def with_class_weight(weights: Weights | None, class_weight: Any, truth: Truth, has_one_class: bool) -> Weights | None:
    """Multiplies each row's weight by that of its class."""
    if class_weight is None:
        return weights
    is_balanced = isinstance(class_weight, str) and class_weight == "balanced"
    if not is_balanced and not isinstance(class_weight, Mapping):
        is_number = isinstance(class_weight, numbers.Real)
        advice = ". The weight of a hierarchy's levels is now `level_weight`" if is_number else ""
        raise ValueError(f'`class_weight` cannot be {class_weight!r}; it takes "balanced", a dict or None{advice}')
    if not has_one_class:
        raise ValueError("`class_weight` needs one class a row; for several, give `sample_weight` to `fit`")
    weights = np.ones(len(truth.places)) if weights is None else weights
    if is_balanced:
        totals = np.bincount(truth.places, weights)
        factors = np.divide(totals.sum() / len(totals), totals, out=np.zeros_like(totals), where=totals > 0)
    else:
        factors = _factors(class_weight, truth.labels.tolist())
    products: Weights = weights * factors[truth.places]
    return products


def _factors(given: Mapping[Any, Any], labels: list[Any]) -> Weights:
    """As in scikit-learn, a key that is no class is allowed only if every class has a key: a fold may lack a class."""
    for label, factor in given.items():
        if label not in labels and not all(each in given for each in labels):
            raise ValueError(f"`class_weight` has {label!r}, which is no class; the classes are {labels}")
        if not isinstance(factor, numbers.Real) or not 0 <= float(factor) < np.inf:
            raise ValueError(f"`class_weight` is {factor!r} for {label!r}; a weight must be finite and not negative")
    return np.array([given.get(label, 1) for label in labels], dtype=np.float64)


def hiding_weights(fit: Callable[..., Any]) -> Callable[..., Any]:
    """The `fit` of a kind that cannot learn from weights. It still takes equal ones, and says why it refuses others.

    scikit-learn passes weights to any `fit` whose signature has them. To any other, `BaggingClassifier` gives drawn rows.
    """

    @functools.wraps(fit)
    def unweighted(*args: Any, **kwargs: Any) -> Any:
        return fit(*args, **kwargs)

    own, X, y, _, *rest = inspect.signature(fit).parameters.values()
    keywords = [each.replace(kind=inspect.Parameter.KEYWORD_ONLY) for each in rest]
    unweighted.__signature__ = inspect.Signature([own, X, y, *keywords])  # type: ignore[attr-defined]
    return unweighted
