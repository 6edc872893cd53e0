"""What `validate` returns, and the columns that it parts rows by."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._files import write
from ._notices import warn
from ._plain import StrPath

_SCORE = ["metric", "value", "low", "high"]


@dataclass(frozen=True, eq=False)
class Validation:
    """A model on later rows. `low` and `high` are the ends of 95% intervals."""

    __module__ = "eciton"
    #: By metric.
    scores: pd.DataFrame
    #: Calibration and gains: the rows in tenths, the highest predictions first.
    bands: pd.DataFrame = field(repr=False)
    #: Every score of each subgroup.
    subgroups: pd.DataFrame = field(repr=False)
    #: The population stability index of the prediction and of each attribute. None for a model of an earlier release.
    drift: pd.DataFrame | None = field(repr=False)
    #: The mean prediction at some values of each attribute.
    effects: pd.DataFrame = field(repr=False)
    html: str = field(repr=False)

    @classmethod
    def of(cls, tables: str, html: str) -> Self:
        found = json.loads(tables)
        warn(filter(None, [found["notice"]]))
        return cls(
            pd.DataFrame(found["scores"], columns=_SCORE).set_index("metric"),
            pd.DataFrame(found["bands"]),
            pd.DataFrame(found["subgroups"], columns=["column", "subgroup", "rows", *_SCORE]),
            None if found["drift"] is None else pd.DataFrame(found["drift"]),
            pd.DataFrame(found["effects"], columns=["attribute", "output", "value", "number", "prediction"]),
            html,
        )

    def save(self, folder: StrPath) -> None:
        """Writes `validation.html` there."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        write(Path(folder) / "validation.html", self.html.encode())


def columns_by(
    by: Any, X: Any, rows: int, weights: NDArray[np.float64] | None
) -> list[tuple[str, list[str] | None, list[float]]]:
    """Each column's name, its values unless it is numeric, and its cells. Rows of weight 0 are left out."""
    if by is None:
        return []
    names = [by] if isinstance(by, str) else by
    if isinstance(names, list | tuple) and len(names) != rows:
        if unknown := [name for name in names if name not in getattr(X, "columns", [])]:
            raise ValueError(f"X has no column `{unknown[0]}`; give `by` the column itself")
        by = {name: list(X[name]) for name in names}
    frame = pd.DataFrame(by if np.ndim(by) != 1 else {getattr(by, "name", None) or "by": list(by)})
    if len(frame) != rows:
        raise ValueError(f"the table has {rows} rows, and `by` has {len(frame)}")
    frame = frame if weights is None else frame[weights > 0]
    return [_coded(str(name), column) for name, column in frame.items()]


def _coded(name: str, column: "pd.Series[Any]") -> tuple[str, list[str] | None, list[float]]:
    if column.dtype.kind in "iuf":
        return name, None, column.astype(float).replace([np.inf, -np.inf], np.nan).tolist()
    codes, values = pd.factorize(column.map(str, na_action="ignore").astype(object), sort=True)
    return name, list(values), np.where(codes < 0, np.nan, codes).tolist()
