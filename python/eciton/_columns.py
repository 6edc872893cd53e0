"""One column of X, of any library and type, as numbers or as the places of some words."""

import datetime
import decimal
import numbers
from dataclasses import dataclass
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd

from ._plain import word

_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
_DATES = {"date", "datetime", "datetime64", "period"}
_TIMES = {"time", "timedelta", "timedelta64"}


class CellError(ValueError, TypeError):
    """Bad input is a `ValueError`, and scikit-learn expects a `TypeError` for this one."""


@dataclass
class Column:
    name: str
    #: A NumPy array, or one of pandas' own. `None` if the table is one matrix.
    cells: Any = None
    #: If it is nominal, its values. The first is empty, which is missing.
    words: list[str] | None = None
    #: Whether its type says that it is nominal, as opposed to its holding text.
    is_declared: bool = False
    #: Whether its numbers are 32-bit floats, which stand for the decimals that they print as.
    is_single: bool = False
    #: `date` or `time` if its numbers are seconds.
    unit: str | None = None

    def numbers(self, rows: slice) -> Any:
        if isinstance(self.cells, pd.arrays.SparseArray):
            return _stretch(self.cells, rows)
        cells = self.cells[rows]
        return cells if isinstance(cells, np.ndarray) else cells.to_numpy(np.float64, na_value=np.nan)


def _stretch(cells: Any, rows: slice) -> Any:
    """Some rows of a sparse column. pandas' own slicing reads the whole column each time."""
    (start, stop, _), listed = rows.indices(len(cells)), cells.sp_index.to_int_index().indices
    within = slice(*listed.searchsorted([start, stop]))
    numbers = np.full(stop - start, np.nan if pd.isna(cells.fill_value) else cells.fill_value, dtype=np.float64)
    numbers[listed[within] - start] = cells.sp_values[within]
    return numbers


def is_single(dtype: Any) -> bool:
    return bool(dtype.kind == "f" and getattr(dtype, "subtype", dtype).itemsize == 4)


def _of_numbers(name: str, cells: Any) -> Column:
    if cells.dtype == object:
        known = np.where(pd.isna(cells), np.nan, cells)
        kinds = {type(cell) for cell in known if cell == cell}  # noqa: PLR0124
        if kinds == {np.float32}:
            return Column(name, known.astype(np.float32), is_single=True)
        return Column(name, (known.astype(str) if kinds & {np.float16, np.float32} else known).astype(np.float64))
    if cells.dtype == np.float16:
        return Column(name, cells.astype(str).astype(np.float64))
    return Column(name, cells, is_single=is_single(cells.dtype))


def _of_times(name: str, cells: Any, sort: str) -> Column:
    """A date counts from 1970 in UTC, and a time of day from midnight."""
    given = pd.Series(cells)
    if sort == "time":
        times = pd.to_timedelta(given.astype(object).map(_since_midnight, na_action="ignore")).to_numpy("m8[us]")
    elif sort in _TIMES:
        times = pd.to_timedelta(given).astype("m8[us]").to_numpy()
    else:
        given = pd.Series(pd.PeriodIndex(given).to_timestamp()) if sort == "period" else given
        times = pd.DatetimeIndex(pd.to_datetime(given, utc=True)).tz_convert(None).to_numpy("M8[us]")
    seconds = np.where(np.isnat(times), np.nan, times.astype(np.int64) / 1e6)
    return Column(name, seconds, unit="time" if sort in _TIMES else "date")


def _since_midnight(time: datetime.time) -> datetime.timedelta:
    return datetime.timedelta(hours=time.hour, minutes=time.minute, seconds=time.second, microseconds=time.microsecond)


def column(name: str, cells: Any, is_nominal: bool | None) -> Column:
    """`is_nominal` is what a model wants, if there is one."""
    if isinstance(cells, nw.Series):
        if cells.dtype in (nw.String, nw.Categorical, nw.Enum):
            return _of_strings(name, cells)
        cells = (cells.cast(nw.Float64) if cells.dtype == nw.Decimal else cells).to_numpy()
    if isinstance(cells, pd.Series):
        cells = cells.to_numpy() if isinstance(cells.dtype, np.dtype) else cells.array
    if isinstance(cells, pd.arrays.SparseArray) and cells.dtype.kind not in "biuf":
        cells = cells.to_dense()
    if cells.dtype == object:
        # pandas would take a column of numbers with one NaT for a mixed one.
        cells = np.where(pd.isna(cells), None, cells)
    sort = _sort(cells)
    if sort in _DATES or sort in _TIMES:
        return _of_times(name, cells, sort)
    if sort == "complex":
        raise CellError(f"the column `{name}` has the type {sort}; turn it into plain numbers or categories")
    if not is_nominal and (sort in _NUMBERS or (sort == "boolean" and is_nominal is False)):
        return _of_numbers(name, cells)
    return _of_values(name, cells, is_declared=sort in ("categorical", "boolean"))


def _sort(cells: Any) -> str:
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return "categorical"
    by_type = {"b": "boolean", "i": "integer", "u": "integer", "f": "floating", "M": "datetime", "m": "timedelta"}
    return by_type.get(cells.dtype.kind) or str(pd.api.types.infer_dtype(cells, skipna=True))


def _of_values(name: str, cells: Any, is_declared: bool) -> Column:
    fault = f"the column `{name}` has a cell of another type; each argument must be a string or a number"
    try:
        places, values = pd.factorize(cells.astype(object) if cells.dtype.kind == "T" else cells)
    except (TypeError, NotImplementedError) as error:
        raise CellError(fault) from error
    if not is_declared and not all(
        isinstance(each, str | bytes | numbers.Real | decimal.Decimal | np.bool_) for each in values
    ):
        raise CellError(fault)
    return Column(name, places + 1, ["", *map(word, values)], is_declared)


def _of_strings(name: str, cells: "nw.Series[Any]") -> Column:
    text = cells.cast(nw.String).fill_null("")
    words = text.unique(maintain_order=True).to_list()
    places = text.replace_strict(words, range(1, len(words) + 1), return_dtype=nw.UInt32)
    return Column(name, places.to_numpy(), ["", *words], is_declared=cells.dtype != nw.String)
