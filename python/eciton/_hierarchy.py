"""The ways to give a hierarchy of classes."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, Self, TypeAlias

import pandas as pd

from . import _core, _upgrade
from ._plain import StrPath, word
from ._table import as_frame

Hierarchy: TypeAlias = StrPath | Iterable[Any]


class Edges(tuple[tuple[str, str], ...]):
    """The parents and children of a data file or a model, with all else that it holds of them, such as titles."""

    stored: str

    def __deepcopy__(self, memo: object) -> Self:
        # pandas and scikit-learn copy it at every step, and it may have thousands of edges.
        return self

    def __setstate__(self, state: dict[str, str]) -> None:
        self.stored = _upgrade.classes(state["stored"])

    def __repr__(self) -> str:
        return f"<a hierarchy of {len(self)} edges>"


def edges_of(schema: _core.Schema) -> Edges | None:
    if (hierarchy := schema.hierarchy) is None:
        return None
    (parents, stored), names = hierarchy, schema.classes
    edges = Edges(
        (parent, child)
        for child, own in zip(names, parents, strict=True)
        for parent in [names[each] for each in own] or ["root"]
    )
    edges.stored = stored
    return edges


def checked(hierarchy: Any) -> Edges | str | list[tuple[str, str]] | None:
    """A hierarchy in a form that the compiled code takes."""
    if hierarchy is None or isinstance(hierarchy, Edges):
        return hierarchy
    if isinstance(hierarchy, str | os.PathLike):
        return os.path.abspath(hierarchy)
    if (frame := as_frame(hierarchy)) is not None:
        columns = {str(name).lower(): name for name in frame.columns}
        names = [columns["parent"], columns["child"]] if {"parent", "child"} <= set(columns) else frame.columns
        hierarchy = zip(*(frame[name].to_list() for name in names), strict=True)
    fault = "`hierarchy` takes pairs of a parent and a child, or the path of a file"
    if isinstance(hierarchy, Mapping) or not isinstance(hierarchy, Iterable):
        raise ValueError(fault)  # noqa: TRY004
    pairs = [tuple(edge) if pd.api.types.is_list_like(edge, allow_sets=False) else () for edge in hierarchy]
    if any(len(pair) != 2 for pair in pairs):
        raise ValueError(fault)
    return [(_name(parent), _name(child)) for parent, child in pairs]


def _name(node: object) -> str:
    return "" if pd.isna(node) is True else word(node)
