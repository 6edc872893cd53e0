"""What a model keeps of a data file beyond its rows. `read` leaves it in the DataFrame's `attrs`."""

from collections import Counter
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Self

import pandas as pd


@dataclass
class Origin:
    #: The file's own names of the columns that were renamed because they came twice.
    names: dict[str, str] = field(default_factory=dict)
    missing: list[str] | None = None
    #: Where the rows of a validation file start, among how many.
    valid_from: int | None = None
    rows: int = 0
    #: The columns that were given a type, and so stay even if they are identifiers.
    typed: list[str] = field(default_factory=list)
    #: The order of the file's dates, and the units of its numbers by the names of their columns.
    dates: str | None = None
    units: dict[str, str] = field(default_factory=dict)
    #: Whether the index names genes or proteins, which a model then remembers.
    has_names: bool = False

    def attach(self, X: pd.DataFrame) -> None:
        if self != Origin(rows=self.rows):
            X.attrs["eciton"] = asdict(self)

    @classmethod
    def of(cls, X: Any) -> Self:
        given = X.attrs.get("eciton", {}) if isinstance(X, pd.DataFrame) else {}
        # A DataFrame that another release has read and stored may have other keys.
        origin = cls(**{each.name: given[each.name] for each in fields(cls) if each.name in given})
        if origin.valid_from is not None and not X.index.equals(pd.RangeIndex(origin.rows)):
            origin.valid_from = None
        origin.has_names = cls.has_names_in(X)
        return origin

    @staticmethod
    def has_names_in(X: Any) -> bool:
        is_indexed = isinstance(X, pd.DataFrame) and not isinstance(X.index, pd.RangeIndex)
        return is_indexed and bool(X.attrs.get("eciton", {}).get("has_names"))


def distinct(names: list[str]) -> list[str]:
    """scikit-learn takes no name twice, so a second `a` becomes `a.1`, as in pandas."""
    taken, repeats, result = set(names), Counter[str](), []
    for name in names:
        new = name
        while new in taken and repeats[name]:
            new = f"{name}.{repeats[name]}"
            repeats[name] += new in taken
        repeats[name] += 1
        taken.add(new)
        result.append(new)
    return result
