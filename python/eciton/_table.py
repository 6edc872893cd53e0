"""X as people have it, handed over a block of rows at a time so that no whole copy is made on the way."""

import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import check_array

from . import _core
from ._columns import Column, column, is_single

BLOCK_CELLS = 1 << 20
#: A fit holds the dense cells about so many times: once as they are read, and then as the learner's working copies.
COPIES = 4


def as_frame(value: Any) -> Any:
    """A DataFrame of pandas as it is, and another library's through narwhals. `None` for anything else."""
    if isinstance(value, pd.DataFrame):
        return value
    if (arrow := sys.modules.get("pyarrow")) and isinstance(value, arrow.RecordBatch):
        value = arrow.Table.from_batches([value])
    is_frame = not isinstance(value, np.ndarray | list | pd.Series) and nw.dependencies.is_into_dataframe(value)
    return nw.from_native(value, eager_only=True) if is_frame else None


def numbered(count: int) -> list[str]:
    """The names of the columns of a file with no header."""
    return [f"column{number}" for number in range(1, count + 1)]


def opened(X: Any) -> Any:
    """X as a DataFrame, a sparse matrix of rows, or a NumPy matrix. It has a row and a column."""
    if isinstance(X, np.ndarray) and X.dtype.names:
        X = pd.DataFrame(X)
    if (frame := as_frame(X)) is not None:
        if 0 in frame.shape:
            check_array(np.empty(frame.shape))
        return frame
    if isinstance(X, np.ma.MaskedArray):
        with_gaps = {"f": X.dtype, "b": np.float64, "i": np.float64, "u": np.float64}.get(X.dtype.kind, object)
        X = np.where(np.ma.getmaskarray(X), np.nan, X.data.astype(with_gaps))
    matrix: Any = X if sparse.issparse(X) else np.asarray(X)
    if isinstance(X, list | tuple) and matrix.dtype.kind in "US":
        # NumPy has made text of the numbers too.
        matrix = np.array(X, dtype=object)
    if matrix.ndim != 2 or 0 in matrix.shape or matrix.dtype.kind == "c":
        # It raises the error that scikit-learn's users know.
        check_array(matrix, accept_sparse=True, dtype=None, ensure_all_finite=False)
    return matrix.tocsr() if sparse.issparse(matrix) else matrix


def names_in(X: Any) -> list[Any] | None:
    """The names of an opened X's columns, of any type. A matrix has none."""
    names: list[Any] | None = X.columns.to_list() if isinstance(X, pd.DataFrame) else getattr(X, "columns", None)
    return names


def names_of(X: Any) -> list[str] | None:
    """Those names, if they are text."""
    names = names_in(X) or []
    if not any(isinstance(name, str) for name in names):
        return None
    if not all(isinstance(name, str) for name in names):
        raise ValueError("only some columns' names are text; make them all so by `X.columns = X.columns.astype(str)`")
    [(name, count)] = Counter(names).most_common(1)
    if count > 1:
        raise ValueError(f"{count} columns are named `{name}`")
    return [str(name) for name in names]


@dataclass
class Table:
    rows: int
    columns: list[Column]
    #: For each column of X, whether it is given as words; `None` if it is left out.
    roles: list[bool | None]
    #: All cells, if they are plain numbers in one matrix or DataFrame.
    matrix: Any = None
    #: Whether a dataset of it keeps only the cells that are not 0.
    is_sparse: bool = False
    weights: NDArray[np.float64] | None = None
    groups: NDArray[np.uint32] | None = None
    #: What its rows are known by, and the file of their hits.
    names: list[str] | None = None
    hits: str | None = None

    def name_rows(self, X: Any, has_names: bool) -> Self:
        """A DataFrame's index names its rows if it has come with names, or has `attrs["hits"]`."""
        if isinstance(X, pd.DataFrame) and ((hits := X.attrs.get("hits")) is not None or has_names):
            self.names, self.hits = [str(name) for name in X.index], None if hits is None else os.fspath(hits)
        return self

    def check_room(self) -> None:
        """An allocation that fails in the compiled code would abort the interpreter, so it is tried here first."""
        try:
            np.empty((COPIES, self.rows, len(self.columns)))
        except MemoryError:
            raise MemoryError(f"there is no room for {COPIES} times {self.rows * len(self.columns)} numbers") from None

    def identifiers(self, but: list[str]) -> dict[str, str]:
        """The columns that only name the rows, each with its notice."""
        found = {}
        for place, each in enumerate(self.columns):
            if each.unit is None and _core.is_named_as_identifier(each.name) and each.name not in but:
                own = each if self.matrix is None else Column(each.name, self._of_matrix(place))
                cells = np.asarray(own.numbers(slice(None)), dtype=np.float64)
                if own.words is not None:
                    cells[np.isin(cells, [at for at, word in enumerate(own.words) if not word.strip()])] = np.nan
                found[each.name] = _core.identifier_notice(each.name, own.words is not None, cells)
        return {name: notice for name, notice in found.items() if notice is not None}

    def _of_matrix(self, place: int) -> Any:
        return self.matrix[:, [place]].toarray()[:, 0] if self.is_sparse else self.matrix.iloc[:, place].to_numpy()

    def blocks(self) -> Iterator[NDArray[np.float64]]:
        # Each column of a block costs a call, so a wide table's blocks are larger.
        step = max(BLOCK_CELLS // len(self.columns), 1 if self.matrix is not None else 256)
        for start in range(0, self.rows, step):
            rows = slice(start, min(start + step, self.rows))
            if self.matrix is None:
                block = np.empty((rows.stop - start, len(self.columns)), order="F")
                for place, each in enumerate(self.columns):
                    block[:, place] = each.numbers(rows)
            elif isinstance(self.matrix, pd.DataFrame):
                block = (self.matrix if step >= self.rows else self.matrix.iloc[rows]).to_numpy(np.float64)
            else:
                block = self.matrix[rows].toarray() if sparse.issparse(self.matrix) else self.matrix[rows]
            yield np.require(block, np.float64, "A")


def _plain_types(X: Any) -> list[Any] | None:
    """The type of each column, if all are plain numbers."""
    if isinstance(X, nw.DataFrame):
        return None
    types, kinds = (X.dtypes.to_list(), "iuf") if isinstance(X, pd.DataFrame) else ([X.dtype] * X.shape[1], "biuf")
    if all(isinstance(each, pd.SparseDtype) and each.fill_value == 0 for each in types):
        types = [each.subtype for each in types]
    are_plain = all(isinstance(each, np.dtype) and each.kind in kinds and each != np.float16 for each in set(types))
    return types if are_plain else None


def is_sparse_table(X: Any) -> bool:
    """Of an opened X."""
    is_frame = isinstance(X, pd.DataFrame)
    return any(isinstance(each, pd.SparseDtype) for each in X.dtypes) if is_frame else sparse.issparse(X)


def table_of(X: Any, names: Sequence[str], roles: Sequence[bool | None] | None = None) -> Table:
    """An opened X to learn from, or with the `roles` that it had then, to predict."""
    is_frame, is_sparse = isinstance(X, pd.DataFrame), is_sparse_table(X)
    if (types := _plain_types(X)) and all(role is False for role in roles or []):
        singles = {each for each in set(types) if is_single(each)}
        plain = [Column(name, is_single=each in singles) for name, each in zip(names, types, strict=True)]
        matrix = X.sparse.to_coo().tocsr() if is_frame and is_sparse else X
        return Table(X.shape[0], plain, [False] * len(names), matrix, is_sparse)
    if is_frame:
        cells = (series for _, series in X.items())
    elif isinstance(X, nw.DataFrame):
        cells = (series for series in X.iter_columns())
    elif is_sparse:
        by_column = X.tocsc()
        cells = (pd.arrays.SparseArray(by_column[:, [at]].toarray()[:, 0], fill_value=0) for at in range(len(names)))
    else:
        cells = X.T
    if roles is None:
        columns = [column(name, each, None) for name, each in zip(names, cells, strict=True)]
        roles = [each.words is not None for each in columns]
    else:
        triples = zip(names, cells, roles, strict=True)
        columns = [column(name, each, role) for name, each, role in triples if role is not None]
    return Table(X.shape[0], columns, list(roles), is_sparse=is_sparse)
