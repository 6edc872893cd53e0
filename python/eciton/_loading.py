"""From a model file, or an edited card, to a fitted estimator."""

import json
import tomllib
from pathlib import Path
from typing import Any

from . import _core
from ._classes import Classes
from ._classifier import Classifier
from ._hierarchy import edges_of
from ._importances import Importances
from ._kinds import CLASSES
from ._learnt import LearntClassifier, LearntRegressor
from ._origin import distinct
from ._plain import StrPath
from ._registry import argument, frozen
from ._table import numbered


def load(path: StrPath) -> Any:
    """Opens a model file of `save` or of the command, as a fitted `Classifier` or `Regressor` with its settings and seed.

    The file holds classes as text. They become whole numbers or booleans if all are spelt as such.
    """
    try:
        model = _core.Model(Path(path).read_bytes())
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    schema = model.schema
    estimator = CLASSES.get((model.kind, schema.is_number), LearntRegressor if schema.is_number else LearntClassifier)()
    hierarchy, known = edges_of(schema), estimator.get_params()
    given = {argument(key): frozen(value) for key, value in json.loads(model.settings).items()}
    classes = Classes.of_model(model)
    positive = None if schema.positive is None else classes.by_place(schema.classes)[schema.positive]
    given |= {"random_state": model.seed, "hierarchy": hierarchy, "positive": positive}
    estimator.set_params(**{name: value for name, value in given.items() if name in known})

    names, values = map(list, zip(*schema.attributes, strict=True))
    features = None if names == numbered(len(names)) else distinct(names)
    estimator._adopt(
        model, None, Importances(model.importances), names, [each is not None for each in values], features
    )
    if isinstance(estimator, Classifier):
        estimator._adopt_classes(classes, hierarchy)
    return estimator


def refit(path: StrPath, X: Any, y: Any, sample_weight: Any = None, groups: Any = None, **params: Any) -> Any:
    """What `eciton refit` does: keeps the lines of a card or a list that `export` has written as TOML, and fits them again.

    `params`, such as `class_weight`, are the estimator's, and win over the file's.
    """
    try:
        keys = tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
        estimator = CLASSES.get((keys.pop("kind", None), keys.get("task") == "regression"))
        if estimator is None or "lines" not in keys:
            raise ValueError("it needs a `kind` and [[lines]], as `export` writes them")
        if keys.pop("weighted", False) and sample_weight is None and params.get("class_weight") is None:
            raise ValueError(
                "it was fitted to weighted rows; give `sample_weight` or `class_weight`, or remove `weighted`"
            )
        # The other keys say how a file is read.
        for key in ("target", "labels", "task", "missing", "dates", "types"):
            keys.pop(key, None)
        unfitted = estimator().set_params(**keys | params)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    return unfitted.fit(X, y, sample_weight, groups)
