"""Fits a scikit-learn estimator and predicts with it, for `serve.py`."""

from __future__ import annotations

import contextlib
import importlib
import inspect
import random
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler

#: What TOML or JSON lacks, and so comes as a word.
WORDS = {"none": None, "inf": np.inf, "-inf": -np.inf, "NaN": np.nan}
#: Of a numeric column, for an estimator that takes categories.
BINS = 10


def argument(value: Any, classes: list[str], name: str = "") -> Any:
    """A table with an `estimator` is that estimator."""
    if isinstance(value, list):
        return [argument(item, classes) for item in value]
    if isinstance(value, dict) and "estimator" in value:
        return make(value, classes)
    if isinstance(value, dict) and name.endswith("class_weight"):
        # A rare class may be missing from one run's training rows.
        if not (weights := {classes.index(key): weight for key, weight in value.items() if key in classes}):
            raise ValueError(f"`{name}` names none of the classes {classes}")
        return weights
    return WORDS.get(value, value) if isinstance(value, str) else value


def make(settings: dict[str, Any], classes: list[str]) -> Any:
    module, _, name = settings["estimator"].rpartition(".")
    params = {key: argument(value, classes, key) for key, value in settings.get("params", {}).items()}
    nested = {key: params.pop(key) for key in list(params) if "__" in key}
    estimator = getattr(importlib.import_module(module), name)(**params)
    return estimator.set_params(**nested) if nested else estimator


def sow(estimator: Any, seed: int) -> None:
    """Seeds each `random_state` that the study has left open, and the global generators."""
    random.seed(seed)
    np.random.seed(seed)
    params = estimator.get_params() if hasattr(estimator, "get_params") else {}
    if unseeded := [key for key, value in params.items() if key.endswith("random_state") and value is None]:
        estimator.set_params(**dict.fromkeys(unseeded, seed))


def has_input_tag(estimator: Any, tag: str) -> bool:
    """A pipeline or a wrapper may not pass on the tags of the estimator that it hands the cells to."""
    with contextlib.suppress(AttributeError):
        if getattr(estimator.__sklearn_tags__().input_tags, tag):
            return True
    inner = estimator.steps[0][1] if isinstance(estimator, Pipeline) else getattr(estimator, "estimator", None)
    return inner is not None and has_input_tag(inner, tag)


def is_classifier(estimator: Any) -> bool:
    try:
        return bool(estimator.__sklearn_tags__().estimator_type == "classifier")
    except AttributeError:
        return False


def encoder(attributes: list[dict[str, Any]], estimator: Any) -> Any:
    """A gap in a nominal column is a value of its own, if some training row has one."""
    numeric = np.array([attribute["values"] is None for attribute in attributes])
    scaler = MinMaxScaler(clip=True) if has_input_tag(estimator, "positive_only") else StandardScaler()
    numbers = make_pipeline(SimpleImputer(keep_empty_features=True), scaler)
    words = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    return ColumnTransformer([("numeric", numbers, numeric), ("nominal", words, ~numeric)])


def categories(train: Any, test: Any, is_nominal: bool) -> tuple[Any, Any]:
    """One column as codes from 0. Numbers with many values are cut into bins of equally many training rows."""
    known = train[~np.isnan(train)]
    values = np.unique(known)
    are_codes = is_nominal or len(values) <= BINS or (np.all(values % 1 == 0) and len(values) * 4 <= len(known))
    cuts = (values[:-1] + values[1:]) / 2 if are_codes else np.quantile(known, np.arange(1, BINS) / BINS)
    train, test = (np.where(np.isnan(cells), -1, np.searchsorted(cuts, cells)) for cells in (train, test))
    # Such an estimator may refuse a code that it was not trained on, so that becomes the commonest.
    seen, train, counts = np.unique(train, return_inverse=True, return_counts=True)
    return train, np.where(np.isin(test, seen), np.searchsorted(seen, test), counts.argmax())


def preprocessed(train: Any, test: Any, attributes: list[dict[str, Any]], estimator: Any) -> tuple[Any, Any]:
    if not has_input_tag(estimator, "categorical"):
        encode = encoder(attributes, estimator)
        return encode.fit_transform(train), encode.transform(test)
    columns = [categories(train[:, at], test[:, at], each["values"] is not None) for at, each in enumerate(attributes)]
    return np.column_stack([own[0] for own in columns]), np.column_stack([own[1] for own in columns])


def frame(cells: Any, attributes: list[dict[str, Any]]) -> Any:
    import pandas as pd

    table = pd.DataFrame(cells)
    for place, attribute in enumerate(attributes):
        if attribute["values"] is not None:
            table[place] = pd.Categorical.from_codes(table[place].fillna(-1).astype(int), attribute["values"])
    return table.set_axis([attribute["name"] for attribute in attributes], axis=1)


def weight_argument(estimator: Any) -> str:
    """The keyword by which `fit` takes weights. One that takes any keyword might ignore them, so it must name it."""
    if isinstance(estimator, Pipeline):
        name, last = estimator.steps[-1]
        return f"{name}__{weight_argument(last)}"
    if "sample_weight" not in inspect.signature(estimator.fit).parameters:
        raise ValueError(f"the data has row weights, and `{type(estimator).__name__}.fit` takes no `sample_weight`")
    return "sample_weight"


def predict_class(estimator: Any, test: Any, classes: int) -> tuple[Any, Any]:
    """The probabilities, and the marks of the classes that `predict` names. An estimator may lack either."""
    shares = marks = None
    if hasattr(estimator, "predict_proba"):
        shares = np.zeros((len(test), classes))
        shares[:, np.asarray(getattr(estimator, "classes_", range(classes)), dtype=int)] = estimator.predict_proba(test)
    if shares is None or hasattr(estimator, "predict"):
        predicted = np.ravel(estimator.predict(test))
        if not np.isin(predicted, range(classes)).all():
            raise ValueError("`predict` gave what is no class; is the estimator a classifier?")
        marks = np.eye(classes)[predicted.astype(int)]
    return shares, marks


def dense(table: Any) -> Any:
    return np.asarray(table.toarray() if hasattr(table, "toarray") else table, dtype=np.float64)


def predict_labels(estimator: Any, test: Any, truth: Any) -> tuple[Any, Any]:
    """Likewise, where a row has several classes."""
    shares = None
    if hasattr(estimator, "predict_proba"):
        shares = estimator.predict_proba(test)
    elif hasattr(estimator, "decision_function"):
        # The areas under curves need only the order of the scores, which 0 and 1 would lose.
        shares = expit(estimator.decision_function(test))
    if isinstance(shares, list):
        # A table for each label, of one column if all training rows agree on it.
        columns = [own[:, 1] if own.shape[1] > 1 else own[:, 0] * first for own, first in zip(shares, truth[0])]
        shares = np.column_stack(columns)
    marks = estimator.predict(test) if shares is None or hasattr(estimator, "predict") else None
    return shares, marks


def told(estimator: Any, name: str) -> Any:
    """An attribute of the estimator, or of the first step of a pipeline that has it."""
    found = [told(step, name) for _, step in estimator.steps] if isinstance(estimator, Pipeline) else []
    return next((own for own in found if own is not None), getattr(estimator, name, None))


def points(trace: Any) -> list[dict[str, float]]:
    """Without the means of the ants, the best stands in their place."""
    if "best" in getattr(trace, "columns", ()):
        trace = trace[[name for name in ("best", "mean") if name in trace.columns]]
    table = np.asarray_chkfinite(trace, dtype=np.float64)
    table = np.broadcast_to(table[:, None] if table.ndim == 1 else table, (len(table), 2))
    return [{"best": best, "mean": mean} for best, mean in table.tolist()]


def counts(sizes: Any) -> dict[str, float]:
    return {str(name): float(np.asarray_chkfinite(size, dtype=np.float64)) for name, size in sizes.items()}


def course(estimator: Any) -> tuple[dict[str, Any], list[str]]:
    """What it tells of its search, and remarks. Other libraries use these names too, so a misfit fails no run."""
    readers: dict[str, Any] = {
        "trace_": points,
        "sizes_": counts,
        "evaluations_": lambda own: counts({"evaluations": own}),
    }
    found, remarks = {}, []
    for name, read in readers.items():
        try:
            if (given := told(estimator, name)) is not None:
                found[name] = read(given)
        except (AttributeError, TypeError, ValueError):
            remarks.append(f"its `{name}` is not in the usual form, and is left out")
    trace, sizes = found.get("trace_", []), found.get("sizes_", {}) | found.get("evaluations_", {})
    return {"trace": trace, "first_search": len(trace), "counts": sizes}, remarks


def answer(request: dict[str, Any], blocks: list[bytes]) -> tuple[dict[str, Any], list[bytes]]:
    """The blocks are the training rows and the test rows, as doubles."""
    settings, attributes, classes = request["settings"], request["attributes"], request["classes"]
    estimator = make(settings, classes)
    sow(estimator, request["seed"])
    weights = {weight_argument(estimator): np.array(request["weights"])} if request["weights"] else {}
    train, test = (np.frombuffer(block).reshape(-1, len(attributes)).copy() for block in blocks)
    # A column that no training row has a value in says nothing, and some estimators refuse it.
    if kept := np.flatnonzero(~np.isnan(train).all(axis=0)).tolist():
        train, test, attributes = train[:, kept], test[:, kept], [attributes[place] for place in kept]
    if settings["preprocess"]:
        train, test = preprocessed(train, test, attributes, estimator)
    else:
        train, test = frame(train, attributes), frame(test, attributes)
    if request["numbers"]:
        if is_classifier(estimator):
            raise ValueError("it is a classifier, and the target is a number")
        estimator.fit(train, np.array(request["numbers"], dtype=np.float64), **weights)
        shares, marks = estimator.predict(test), None
    elif request["has_one_class"]:
        estimator.fit(train, np.ravel(request["labels"]), **weights)
        shares, marks = predict_class(estimator, test, len(classes))
    else:
        # scikit-learn counts the labels in this type, so a narrow one overflows.
        truth = np.zeros((len(train), len(classes)), dtype=np.int64)
        for row, labels in zip(truth, request["labels"]):
            row[labels] = 1
        estimator.fit(train, truth, **weights)
        shares, marks = predict_labels(estimator, test, truth)
    tables = [dense(marks if shares is None else shares)]
    if shares is not None and marks is not None:
        tables.append(dense(dense(marks) >= 0.5))
    search, remarks = course(estimator)
    if any(own.__module__ == "eciton" and own.__name__ == "Learner" for own in type(estimator).__mro__):
        remarks.append("as an `estimator` it gets preprocessed cells and one worker; name it as the `learner`")
    reply = {"name": settings["estimator"], "remarks": remarks, "is_crisp": shares is None, "course": search}
    return reply, [table.tobytes() for table in tables]
