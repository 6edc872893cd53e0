"""A model's rules as a DataFrame."""

from typing import Any

import numpy as np
import pandas as pd

from . import _core
from ._classes import Classes


def rule_frame(model: _core.Model, known: Classes | None) -> pd.DataFrame:
    """A model of a number has no `known` classes."""
    labels = model.classes if known is None else known.by_place(model.classes)
    parts, clauses, terms, classes, within, rows, merits = zip(*model.rules(), strict=True)
    # A scorecard and a sum of trees have a first row with the points to start with, which is in no part.
    has_points = clauses[0] == ["START"]
    columns: dict[str, Any] = {} if parts[-1] is None else {"part": [0 if own is None else own + 1 for own in parts]}
    columns |= {"conditions": [" AND ".join(each) or "OTHERWISE" for each in clauses], "terms": terms}
    named = [[labels[place] for place, _ in each] for each in classes]
    numbers = [[number for _, number in each] for each in classes]
    if known is None:
        columns["points" if has_points else "prediction"] = [each[0] if each else 0.0 for each in numbers]
    elif has_points:
        points = [dict(each) for each in classes]
        columns |= {f"points for {labels[place]}": [each.get(place, 0.0) for each in points] for place in points[0]}
    elif known.indicator is None:
        columns |= {"prediction": [each[0] for each in named], "probability": [each[0] for each in numbers]}
    else:
        columns |= {"prediction": named, "probability": numbers}
    if model.unit not in (None, 1):
        columns["unit"] = model.unit
    if any(place is not None for place in within):
        columns["within"] = [None if place is None else labels[place] for place in within]
    columns["rows"] = rows
    if any(merits):
        judged = [(labels[merit[0]], *merit[1:]) if merit else (None, np.nan, np.nan) for merit in merits]
        columns |= zip(("for", "precision", "lift"), zip(*judged, strict=True), strict=True)
    first = 0 if has_points else 1
    return pd.DataFrame(columns, index=pd.RangeIndex(first, first + len(rows), name="rule"))
