"""Fits scikit-learn estimators for an Eciton worker: one for each line on standard input.

The worker has put `request` (JSON), `train` and `test` (rows of doubles) beside this file. The answer goes to
`probabilities` (rows of doubles), and last of all to `reply` (JSON). An exception ends the interpreter.
"""

from __future__ import annotations

import importlib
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
    from sklearn.compose import ColumnTransformer
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler
except ImportError as error:
    sys.exit(f"{sys.executable} needs scikit-learn ({error}); ECITON_PYTHON names another interpreter")

SCRATCH = Path(__file__).parent
#: What TOML or JSON lacks, and so comes as a word.
WORDS = {"none": None, "inf": np.inf, "-inf": -np.inf, "NaN": np.nan}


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


def takes_negatives(estimator: Any) -> bool:
    try:
        return not estimator.__sklearn_tags__().input_tags.positive_only
    except AttributeError:
        return True


def is_classifier(estimator: Any) -> bool:
    try:
        return bool(estimator.__sklearn_tags__().estimator_type == "classifier")
    except AttributeError:
        return False


def encoder(attributes: list[dict[str, Any]], estimator: Any) -> Any:
    """A gap in a nominal column is a value of its own, if some training row has one."""
    numeric = np.array([attribute["values"] is None for attribute in attributes])
    scaler = StandardScaler() if takes_negatives(estimator) else MinMaxScaler(clip=True)
    numbers = make_pipeline(SimpleImputer(keep_empty_features=True), scaler)
    words = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    return ColumnTransformer([("numeric", numbers, numeric), ("nominal", words, ~numeric)])


def frame(cells: Any, attributes: list[dict[str, Any]]) -> Any:
    import pandas as pd

    table = pd.DataFrame(cells)
    for place, attribute in enumerate(attributes):
        if attribute["values"] is not None:
            table[place] = pd.Categorical.from_codes(table[place].fillna(-1).astype(int), attribute["values"])
    return table.set_axis([attribute["name"] for attribute in attributes], axis=1)


def predict_class(estimator: Any, test: Any, classes: int) -> Any:
    if not hasattr(estimator, "predict_proba"):
        predicted = np.ravel(estimator.predict(test))
        if not np.isin(predicted, range(classes)).all():
            raise ValueError("`predict` gave what is no class; is the estimator a classifier?")
        return np.eye(classes)[predicted.astype(int)]
    shares = np.zeros((len(test), classes))
    shares[:, np.asarray(getattr(estimator, "classes_", range(classes)), dtype=int)] = estimator.predict_proba(test)
    return shares


def predict_labels(estimator: Any, test: Any, truth: Any) -> Any:
    shares = estimator.predict_proba(test) if hasattr(estimator, "predict_proba") else estimator.predict(test)
    if isinstance(shares, list):
        # A table for each label, of one column if all training rows agree on it.
        columns = [own[:, 1] if own.shape[1] > 1 else own[:, 0] * first for own, first in zip(shares, truth[0])]
        return np.column_stack(columns)
    return shares.toarray() if hasattr(shares, "toarray") else shares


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
    start = sum(os.times()[:4])
    train, test = (np.fromfile(SCRATCH / name).reshape(-1, len(attributes)) for name in ("train", "test"))
    # A column that no training row has a value in says nothing, and some estimators refuse it.
    if kept := np.flatnonzero(~np.isnan(train).all(axis=0)).tolist():
        train, test, attributes = train[:, kept], test[:, kept], [attributes[place] for place in kept]
    if settings["preprocess"]:
        encode = encoder(attributes, estimator)
        train, test = encode.fit_transform(train), encode.transform(test)
    else:
        train, test = frame(train, attributes), frame(test, attributes)
    if request["numbers"]:
        if is_classifier(estimator):
            raise ValueError("it is a classifier, and the target is a number")
        estimator.fit(train, np.array(request["numbers"], dtype=np.float64))
        shares = estimator.predict(test)
    elif request["has_one_class"]:
        estimator.fit(train, np.ravel(request["labels"]))
        shares = predict_class(estimator, test, len(classes))
    else:
        truth = np.zeros((len(train), len(classes)), dtype=np.int8)
        for row, labels in zip(truth, request["labels"]):
            row[labels] = 1
        estimator.fit(train, truth)
        shares = predict_labels(estimator, test, truth)
    np.asarray(shares, dtype=np.float64).tofile(SCRATCH / "probabilities")
    reply = {
        "is_crisp": not hasattr(estimator, "predict_proba"),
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
