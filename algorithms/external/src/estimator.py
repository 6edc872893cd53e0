"""Fits scikit-learn estimators for an Eciton worker: one for each line on standard input.

The worker has put `request` (JSON), `train` and `test` (rows of doubles) beside this file. The answer goes to
`probabilities` and perhaps `decided` (rows of doubles), and last of all to `reply` (JSON). An exception ends the
interpreter.
"""

from __future__ import annotations

import contextlib
import importlib
import inspect
import json
import os
import platform
import random
import sys
import traceback
from pathlib import Path
from types import TracebackType
from typing import Any

try:
    import numpy as np
    from scipy.special import expit
    from sklearn.compose import ColumnTransformer
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import Pipeline, make_pipeline
    from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler
except ImportError as error:
    sys.exit(f"{sys.executable} needs scikit-learn ({error}); ECITON_PYTHON names another interpreter")

SCRATCH = Path(__file__).parent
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


def versions(estimator: str) -> str:
    names = dict.fromkeys([estimator.partition(".")[0], "sklearn", "numpy", "scipy"])
    found = {name: getattr(sys.modules[name], "__version__", None) for name in names}
    found["Python"] = platform.python_version()
    return ", ".join(f"{name} {version}" for name, version in found.items() if version)


def answer() -> None:
    request = json.loads((SCRATCH / "request").read_bytes())
    settings, attributes, classes = request["settings"], request["attributes"], request["classes"]
    estimator = make(settings, classes)
    sow(estimator, request["seed"])
    weights = {weight_argument(estimator): np.array(request["weights"])} if request["weights"] else {}
    start = sum(os.times()[:4])
    train, test = (np.fromfile(SCRATCH / name).reshape(-1, len(attributes)) for name in ("train", "test"))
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
    dense(marks if shares is None else shares).tofile(SCRATCH / "probabilities")
    if has_decided := shares is not None and marks is not None:
        dense(dense(marks) >= 0.5).tofile(SCRATCH / "decided")
    reply = {
        "is_crisp": shares is None,
        "has_decided": has_decided,
        "versions": versions(settings["estimator"]),
        "cpu_seconds": sum(os.times()[:4]) - start,
    }
    (SCRATCH / "draft").write_text(json.dumps(reply))
    (SCRATCH / "draft").rename(SCRATCH / "reply")


def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Only the end of standard error is kept, so an exception gets one line."""
    last = traceback.extract_tb(trace)[-1]
    print(
        f"{Path(last.filename).name}, line {last.lineno}: {kind.__name__}: {error}"[:580], file=sys.stderr, flush=True
    )
    # A thread that the estimator has left would hold up an ordinary exit.
    os._exit(1)


def main() -> None:
    sys.excepthook = report
    # The user's own modules come from the study's folder, and none of them may read the worker's lines.
    sys.path.insert(0, os.getcwd())
    lines = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for _ in lines:
        answer()


if __name__ == "__main__":
    main()
