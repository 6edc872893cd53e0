"""An indicator matrix that has lost its names, as it does in scikit-learn's `cross_val_predict`."""

import dataclasses

import numpy as np

from ._classes import typed
from ._truth import Truth

#: Labels with so many rows, none without a certain other label, look like the children of a hierarchy.
_CHILD_ROWS = 10


def named(truth: Truth, hierarchy: object) -> Truth | None:
    """Gives the columns the hierarchy's classes, in sorted order, if they are as many and each row has its ancestors."""
    if not isinstance(hierarchy, list | tuple):
        return None
    edges = [(parent, child) for parent, child in hierarchy if parent.lower() not in ("", "root")]
    names = list({child for _, child in hierarchy} | {parent for parent, _ in edges})
    if len(names) != len(truth.labels):
        return None
    found = dataclasses.replace(truth, labels=np.sort(typed(names)))
    column, marks = {name: place for place, name in enumerate(found.words)}, truth.marks().tocsc()
    parents, children = (marks[:, [column[edge[side]] for edge in edges]] for side in (0, 1))
    # `cross_val_predict` turns a column of ones into one of zeros.
    orphans = (children > parents).sum(axis=0) * parents.sum(axis=0)
    return None if orphans.any() else found


def looks_like_a_hierarchy(truth: Truth) -> bool:
    """Whether most of the common labels never come without some other label."""
    marks = truth.marks()
    common = marks[:, np.flatnonzero(marks.sum(axis=0) >= _CHILD_ROWS)]
    rows, together = common.sum(axis=0), (common.T @ common).tocoo()
    is_child = (together.data == rows[together.row]) & (rows[together.col] > together.data)
    return 2 * len(set(together.row[is_child])) > len(rows)
