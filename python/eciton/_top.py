"""Each row's most useful classes, as `eciton predict --top` lists them."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _core
from ._notices import warn
from ._plain import whole, word
from ._table import Table


def _leave_out(outputs: NDArray[np.float64], classes: list[str], rows: "pd.Index[Any]", known: Any) -> None:
    if not isinstance(known, pd.DataFrame):
        raise ValueError("`known` takes a DataFrame of 0 and 1 with the index of X, as `eciton.read` gives y")  # noqa: TRY004
    if not rows.isin(known.index).any():
        warn(["`known` leaves nothing out, as its index has no row of X"])
    marks = known.groupby(level=0).max().rename(columns=word)
    outputs[marks.reindex(index=rows, columns=classes, fill_value=0).to_numpy(bool)] = 0


def top_frame(
    model: _core.Model, labels: list[Any], X: Any, table: Table, outputs: NDArray[np.float64], count: int, known: Any
) -> pd.DataFrame:
    """`labels` has the user's label for each of the model's classes."""
    rows, titles = X.index if isinstance(X, pd.DataFrame) else pd.RangeIndex(table.rows), model.titles
    if known is not None:
        _leave_out(outputs, model.classes, rows, known)
    lines = model.top(table, outputs, whole("count", count, 1))
    frame = pd.DataFrame(
        [(labels[own], titles[own], outputs[row, own], *(hit or (None, np.nan, np.nan))) for row, own, hit in lines],
        index=rows[[line[0] for line in lines]],
        columns=["class", "name", "probability", "evidence", "identity", "bits"],
    )
    return frame if model.has_voters else frame.iloc[:, :3]
