"""The fast parts of a rule miner, on whole batches of rules."""

from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._ants import Ants
from ._data import Data, read_only
from ._fitted import Model
from ._plain import whole

Rules = NDArray[np.int64]


def _padded(rules: Any) -> Rules:
    """A list of rules of any lengths, or an array whose last axis runs along a rule."""
    if isinstance(rules, list | tuple) and all(np.ndim(rule) == 1 for rule in rules):
        given, rules = rules, np.full((len(rules), max(map(len, rules), default=0)), -1)
        for row, rule in zip(rules, given, strict=True):
            row[: len(rule)] = _padded(np.asarray(rule))
    array = np.asarray(rules)
    if array.ndim == 0 or array.size and array.dtype.kind not in "iu":
        raise ValueError(f"a rule is a list of the numbers of its terms, and not {rules!r:.80}")
    return array.astype(np.int64, copy=False)


def _batch(rules: Any) -> tuple[Rules, tuple[int, ...]]:
    """One rule in each row, and the shape that they came in."""
    *shape, length = (array := _padded(rules)).shape
    return array.reshape(int(np.prod(shape)) if len(shape) != 1 else shape[0], length), tuple(shape)


def _mask(rows: Any) -> NDArray[np.bool_] | None:
    if rows is not None and ((rows := np.asarray(rows)).dtype != bool or rows.ndim != 1):
        raise ValueError("`rows` must have a boolean for each training row")
    return rows  # type: ignore[no-any-return]


class Terms:
    """All terms of some rows, numbered: `=` for each nominal value, and `<=` and then `>` for each cut of a number.

    A number has at most `bins` bins; with 0, one for each value. No term holds for a missing cell.

    A rule is a list of term numbers, in which -1 stands for no term. Each method takes one rule, a list of rules, or an array
    of any shape whose last axis runs along a rule. `rows` marks the training rows to look at, and defaults to all.
    """

    __module__ = "eciton"

    def __init__(self, data: Data, bins: int = 64) -> None:
        if whole("bins", bins, 0, 65_536) == 1:
            raise ValueError("one bin leaves nothing to cut; `bins` is 0, or 2 and more")
        self.data, self._terms = data, _core.Terms(data._rows, bins)
        #: Each term's column.
        self.columns: NDArray[np.int64] = read_only(self._terms.attributes())

    def __len__(self) -> int:
        return len(self.columns)

    @cached_property
    def names(self) -> list[str]:
        """Each term in words."""
        names, values = self.data.names, self.data.values
        return [
            f"{names[column]} {sign} {known[int(value)] if (known := values[column]) else format(value, 'g')}"
            for column, sign, value in self._terms.conditions()
        ]

    def covers(self, rules: Any, rows: Any = None) -> NDArray[np.bool_]:
        """For each rule and training row, whether all its terms hold."""
        batch, shape = _batch(rules)
        return self._terms.covers(batch, _mask(rows)).reshape(*shape, len(self.data))

    def counts(self, rules: Any, rows: Any = None) -> NDArray[np.float64]:
        """For each rule, the weight of each class in its rows. For a number: their weight, and the sums of y and y squared."""
        batch, shape = _batch(rules)
        return (sums := self._terms.counts(batch, _mask(rows))).reshape(*shape, sums.shape[1])

    def cuts(self, rules: Any = (-1,), rows: Any = None, min_rows: int = 1) -> NDArray[np.int64]:
        """For each rule and numeric column, the `<=` term of the cut with the least entropy in its rows; or -1."""
        batch, shape = _batch(rules)
        found = np.array(self._terms.cuts(batch, _mask(rows), whole("min_rows", min_rows, 1)), dtype=np.int64)
        return found.reshape(*shape, np.count_nonzero(~self.data.is_nominal))

    def candidates(self, rows: Any = None, min_rows: int = 1) -> NDArray[np.int64]:
        """The terms of all nominal values, and both sides of each number's best cut in some rows."""
        cuts = (cuts := self.cuts(rows=rows, min_rows=min_rows))[cuts >= 0]
        return np.sort(np.concatenate([np.flatnonzero(self.data.is_nominal[self.columns]), cuts, cuts + 1]))

    def build(
        self, weights: Any, ants: Ants, rows: Any = None, min_rows: int = 1, max_terms: int | None = None
    ) -> Rules:
        """A rule for each ant, which draws terms by their `weights`, such as the pheromone times a heuristic.

        It takes each column once, and only a term that drops a row and keeps `min_rows`. It stops once its rows have one class,
        or after five draws in a row that are of no use.
        """
        longest = len(self) if max_terms is None else whole("max_terms", max_terms, 1)
        weights, fewest = np.asarray(weights, dtype=np.float64), whole("min_rows", min_rows, 1)
        if weights.ndim != 1:
            raise ValueError(f"each of the {len(self)} terms needs one weight")
        return self._terms.build(weights, ants._draw(), _mask(rows), fewest, longest)

    def prune(
        self,
        rules: Any,
        rows: Any = None,
        quality: str = "sensitivity-specificity",
        pruner: Literal["backtrack", "greedy", "none"] = "backtrack",
    ) -> tuple[Rules, NDArray[np.float64]]:
        """The rules as `cant-miner-pb` prunes them, and their qualities. `quality` is one of that kind's, or a formula."""
        batch, shape = _batch(rules)
        pruned, qualities = self._terms.prune(batch, _mask(rows), quality, pruner)
        return pruned.reshape(*shape, pruned.shape[1]), np.reshape(qualities, shape)

    def rule_list(self, rules: Any, smoothing: float = 0) -> Model:
        """The model of these rules in their order, and a default rule. `smoothing` draws each toward the prior by so many rows."""
        if not 0 <= smoothing < np.inf:
            raise ValueError(f"`smoothing` cannot be {smoothing!r}; it takes a number from 0")
        return Model(*self._terms.rule_list(_batch(rules)[0], smoothing))

    def tree(self, root: Any) -> Model:
        """The model of a tree. A node is `(term, yes, no)`, or `None` for a leaf. A missing cell goes to `no`."""
        outline, waiting = [], [root]
        while waiting:
            if (node := waiting.pop()) is not None and (not isinstance(node, tuple | list) or len(node) != 3):
                raise ValueError(f"a node is `(term, yes, no)` or `None`, and not {node!r:.80}")
            outline.append(-1 if node is None else whole("term", node[0], 0, len(self) - 1))
            waiting += [] if node is None else [node[2], node[1]]
        return Model(*self._terms.tree(outline))
